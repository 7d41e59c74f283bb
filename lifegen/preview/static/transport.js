// Runs the buttons that play and step, and shows the time, the generation and the population.

import * as clock from "./clock.js";
import { byId, film, on, requestJson } from "./page.js";
import { shown } from "./picture.js";

const speed = byId("speed");
let steps = Promise.resolve(); // Each step by a generation starts where the one before ended.

export function formatTime(seconds, digits) {
  const rounded = +seconds.toFixed(digits);
  const rest = (rounded % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0");
  return `${Math.floor(rounded / 60)}:${rest}`;
}

export function goToFrame(frame) {
  clock.setPlaying(false);
  clock.seek(clock.timeOf(Math.max(0, Math.min(frame, film.frames - 1))));
}

export const stepFrames = (count) => goToFrame(clock.frameAt(clock.now()) + count);

export function stepGeneration(forward) {
  clock.setPlaying(false);
  steps = steps.then(async () => {
    const next = await requestJson("step", { frame: clock.frameAt(clock.now()), forward });
    if (next) goToFrame(next.frame);
  });
}

// A step back goes first to the start of the scene that is showing.
export function stepScene(forward) {
  const index = clock.sceneAt(clock.now());
  const isAtStart = clock.now() - film.scenes[index].start < (clock.isPlaying ? 0.5 : 1e-3);
  const scene = film.scenes[forward ? index + 1 : index - Number(isAtStart)];
  if (scene) clock.seek(scene.start);
}

export function stepSpeed(places) {
  speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + places, speed.length - 1));
  clock.setSpeed(Number(speed.value));
}

// Takes the value of one of the list's options. Any other is the usual speed.
export function setSpeed(value) {
  speed.value = value;
  speed.value ||= "1";
  clock.setSpeed(Number(speed.value));
}

export function setLooping(shouldLoop) {
  byId("loop").setAttribute("aria-pressed", shouldLoop);
  clock.setLooping(shouldLoop);
}

function toggle(button) {
  const isPressed = button.getAttribute("aria-pressed") !== "true";
  button.setAttribute("aria-pressed", isPressed);
  return isPressed;
}

const actions = {
  play: () => clock.setPlaying(!clock.isPlaying),
  "frame-back": () => stepFrames(-1),
  "frame-on": () => stepFrames(1),
  "generation-back": () => stepGeneration(false),
  "generation-on": () => stepGeneration(true),
  loop: () => setLooping(!clock.isLooping()),
  mute: () => (byId("sound").muted = toggle(byId("mute"))),
};
for (const [id, action] of Object.entries(actions)) {
  byId(id).addEventListener("click", () => film && action());
}
speed.addEventListener("change", () => film && setSpeed(speed.value));

// Panels that agree share one number.
function listValues(values) {
  return new Set(values).size > 1 ? values.join(" · ") : (values[0] ?? "–");
}

on("picture", () => {
  byId("frame-number").textContent = shown.frame.toLocaleString("en");
  byId("generation").textContent = byId("generation").title = listValues(shown.generations);
  byId("population").textContent = byId("population").title = listValues(shown.populations);
});

on("time", () => {
  const time = clock.now();
  byId("time").textContent = `${formatTime(time, 2)} / ${formatTime(film.duration, 2)}`;
  const cues = film.cues.filter(({ start, end }) => start <= time && time < end);
  const words = cues.map((cue) => cue.text).join("\n");
  if (byId("cue").textContent !== words) byId("cue").textContent = words;
});

on("playback", () => (byId("play").textContent = clock.isPlaying ? "Pause" : "Play"));

on("film", () => {
  for (const id of [...Object.keys(actions), "speed"]) byId(id).disabled = film.frames === 1;
  byId("mute").hidden = !film.hasSound;
  // Subtitles that are a track of the video go under the picture, which stays as it is rendered.
  byId("cue").hidden = film.burnsSubtitles || !film.cues.length;
});
