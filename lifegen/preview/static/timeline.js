// Draws the timeline of scenes, texts, labels, subtitles and sounds, and lets it be scrubbed.

import * as clock from "./clock.js";
import { byId, element, film, on } from "./page.js";
import { formatTime } from "./transport.js";

const ROW_NAMES = { scenes: "Scenes", texts: "Text", labels: "Labels", cues: "Subtitles", sounds: "Sound" };
const MOST_LANES = 2; // in a row; further items that overlap are drawn over each other
const MOST_ITEMS = 2000; // in a row; of any more, an even sample is drawn
const TICK_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 36000, 360000];
const LEAST_TICK_GAP = 70; // pixels

const scrubber = byId("scrubber");
const percentOf = (seconds) => `${(100 * seconds) / film.duration}%`;

function makeRow(kind) {
  const row = element("div", "", kind);
  const stride = Math.ceil(film[kind].length / MOST_ITEMS);
  const laneEnds = [];
  for (const { start, end, text } of film[kind].filter((_, index) => index % stride === 0)) {
    const freeLane = laneEnds.findIndex((laneEnd) => laneEnd <= start + 1e-6);
    const lane = freeLane >= 0 ? freeLane : Math.min(laneEnds.length, MOST_LANES - 1);
    laneEnds[lane] = Math.max(end, laneEnds[lane] ?? 0);
    const item = element("span", text);
    item.title = `${text}\n${formatTime(start, 2)} to ${formatTime(end, 2)}`;
    const top = `calc(${lane} * var(--lane))`;
    Object.assign(item.style, { left: percentOf(start), width: percentOf(end - start), top });
    row.append(item);
  }
  const name = element("div", ROW_NAMES[kind]);
  for (const each of [row, name]) each.style.setProperty("--lanes", laneEnds.length);
  return { row, name };
}

function drawRuler() {
  if (!film || !scrubber.clientWidth) return;
  const leastStep = (film.duration * LEAST_TICK_GAP) / scrubber.clientWidth;
  const step = TICK_SECONDS.find((seconds) => seconds >= leastStep) ?? film.duration;
  const ticks = [];
  for (let count = 0; count * step < film.duration - leastStep / 2; count++) {
    const tick = element("span", formatTime(count * step, step < 1 ? 1 : 0));
    tick.style.left = percentOf(count * step);
    ticks.push(tick);
  }
  byId("ruler").replaceChildren(...ticks);
}

function scrubTo(event) {
  const { left, width } = scrubber.getBoundingClientRect();
  clock.seek((film.duration * (event.clientX - left)) / width);
}

scrubber.addEventListener("pointerdown", (event) => {
  if (!film || event.button) return;
  scrubber.setPointerCapture(event.pointerId);
  scrubTo(event);
});
scrubber.addEventListener("pointermove", (event) => {
  if (scrubber.hasPointerCapture(event.pointerId)) scrubTo(event);
});
new ResizeObserver(drawRuler).observe(scrubber);

on("film", () => {
  const made = Object.keys(ROW_NAMES).filter((kind) => film[kind].length).map(makeRow);
  byId("rows").replaceChildren(...made.map(({ row }) => row));
  byId("row-names").replaceChildren(...made.map(({ name }) => name));
  byId("timeline").hidden = film.frames === 1;
  scrubber.setAttribute("aria-valuemax", film.duration);
  drawRuler();
});

on("time", () => {
  const time = clock.now();
  byId("playhead").style.left = percentOf(time);
  const scene = film.scenes.length > 1 && document.querySelectorAll(".scenes span")[clock.sceneAt(time)];
  if (scene && !scene.classList.contains("current")) {
    document.querySelector(".scenes .current")?.classList.remove("current");
    scene.classList.add("current");
  }
  if (!clock.isPlaying) {
    scrubber.setAttribute("aria-valuenow", time.toFixed(2));
    scrubber.setAttribute("aria-valuetext", formatTime(time, 2));
  }
});
