// Fetches the frame that the clock has reached, and puts it on the canvas.

import * as clock from "./clock.js";
import { showBusy, showDrawingProblems } from "./messages.js";
import { announce, byId, film, on, request, showToast, sleep } from "./page.js";

// After this many milliseconds, a frame that is no longer wanted is given up for the one that is.
// Until then it is awaited, so that a quick scrub still shows pictures.
const PATIENCE = 150;

const canvas = byId("picture");
const context = canvas.getContext("2d");
let pending = null; // the request in hand
let settled = {}; // the version and frame of the last request that was answered or refused

// Says which frame is on the canvas, with the facts that `pictures.py` sent about it.
export let shown = { version: 0, frame: 0, serial: 0, generations: [], populations: [] };

// Returns the frame to ask for, or null. In play, the next one is fetched before it is due.
function chooseFrame() {
  const due = clock.frameAt(clock.now());
  if (settled.version !== film.version || settled.frame !== due) return due;
  const hasNext = due + 1 < film.frames && clock.timeOf(due + 1) < clock.playedRange().end;
  return clock.isPlaying && hasNext && shown.frame === due ? due + 1 : null;
}

function isOutOfDate({ version, frame, seeks, startedAt }) {
  if (version !== film.version) return true;
  const hasMovedOn = seeks !== clock.seeks && frame !== clock.frameAt(clock.now());
  return hasMovedOn && performance.now() - startedAt > PATIENCE;
}

function update() {
  if (pending && !isOutOfDate(pending)) return;
  pending?.controller.abort();
  pending = null;
  const frame = chooseFrame();
  if (frame === null) return showBusy(false);
  const startedAt = performance.now();
  const controller = new AbortController();
  pending = { version: film.version, frame, seeks: clock.seeks, startedAt, controller };
  fetchAndShow(pending);
  setTimeout(update, PATIENCE + 1);
}

async function fetchAndShow(job) {
  const { version, frame } = job;
  const slowTimer = setTimeout(() => showBusy(true), 2 * PATIENCE);
  let patch = null;
  let problems = [];
  try {
    patch = await fetchPatch(job);
  } catch (error) {
    problems = error.problems ?? [];
  }
  clearTimeout(slowTimer);
  const isEarly = () => clock.frameAt(clock.now()) < frame && job.seeks === clock.seeks;
  while (clock.isPlaying && isEarly() && pending === job) await sleep(2);
  if (pending !== job) return;
  pending = null;
  showBusy(false);
  showDrawingProblems(problems);
  if (!isEarly()) {
    settled = { version, frame };
    if (patch) paint(patch, job);
  }
  update();
}

async function fetchPatch({ frame, controller }) {
  const response = await request("picture", { frame, serial: shown.serial }, controller.signal);
  if (!response) return null;
  const pixels = new Uint8ClampedArray(await response.arrayBuffer());
  return { pixels, ...JSON.parse(response.headers.get("X-Facts")) };
}

function paint({ pixels, region, ...facts }, { version, frame }) {
  if (version !== shown.version) resize();
  if (pixels.length) {
    context.putImageData(new ImageData(pixels, region.right - region.left), region.left, region.top);
  }
  shown = { version, frame, ...facts };
  Object.assign(canvas.dataset, { version, frame });
  announce("picture");
}

function resize() {
  const { width, height } = film;
  Object.assign(canvas, { width, height });
  byId("overlay").setAttribute("viewBox", `0 0 ${width} ${height}`);
  byId("stage").style.setProperty("--shape", width / height);
  byId("frame").hidden = false;
  chooseScaling();
}

// A small picture is enlarged with sharp pixels, and any other is scaled smoothly.
function chooseScaling() {
  canvas.classList.toggle("enlarged", canvas.clientWidth * devicePixelRatio >= 2 * canvas.width);
}

export async function saveFrame() {
  const frame = shown.frame;
  const response = await request("png", { frame }).catch(() => null);
  if (!response) return showToast("The frame could not be drawn");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = `${film.name}-${frame}.png`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

new ResizeObserver(chooseScaling).observe(canvas);
byId("save").addEventListener("click", () => film && saveFrame());
on("time", update);
