// Fetches the frame that the clock has reached, and puts it on the canvas.
//
// A frame arrives as a *patch*: the pixels that differ from the patch before. Each patch has a
// serial number, and a request names the one that its answer must build on, as `base`.
// `clock.seeks` counts jumps in time, so a patch that was asked for before a jump can be told.

import * as clock from "./clock.js";
import { showBusy, showDrawingProblems } from "./messages.js";
import { announce, byId, film, on, Refusal, request, showToast, sleep } from "./page.js";

// After this many milliseconds, a frame that is no longer wanted is given up for the one that is.
// Until then it is awaited, so that a quick scrub still shows pictures.
const PATIENCE = 150;
const RETRY_DELAY = 500; // milliseconds after a request that got no answer
const MOST_FRAMES_AHEAD = 15; // In play, quick frames are fetched early, to make time for slow ones.

const canvas = byId("picture");
const context = canvas.getContext("2d");
let pending = null; // the request in hand
let settled = {}; // the version and frame of the last request that was painted or refused
let ahead = []; // patches that are not yet due. Each changes the picture of the one before it.

// Says which frame is on the canvas, with the facts that `media.py` sent about it.
export let shown = { version: 0, frame: 0, serial: 0, generations: [], populations: [] };

const dueFrame = () => clock.frameAt(clock.now());
const lastPatch = () => ahead.at(-1) ?? shown;

// Returns the frame to ask for, or null. The one that is due comes first, and in play, later ones.
function chooseFrame() {
  const due = dueFrame();
  const isSettled = settled.version === film.version && settled.frame === due;
  if (!isSettled && !ahead.length) return due;
  const next = lastPatch().frame + 1;
  const isPlayed = next < film.frames && clock.timeOf(next) < clock.playedRange().end;
  return clock.isPlaying && isPlayed && next > due && next <= due + MOST_FRAMES_AHEAD ? next : null;
}

function isOutOfDate({ version, frame, seeks, startedAt }) {
  if (version !== film.version) return true;
  const hasMovedOn = seeks !== clock.seeks && frame !== dueFrame();
  return hasMovedOn && performance.now() - startedAt > PATIENCE;
}

function paintDuePatches() {
  const isCurrent = ({ version, seeks }) => version === film.version && seeks === clock.seeks;
  ahead = clock.isPlaying ? ahead.filter(isCurrent) : [];
  while (ahead.length && ahead[0].frame <= dueFrame()) paint(ahead.shift());
}

function update() {
  paintDuePatches();
  if (pending && !isOutOfDate(pending)) return;
  pending?.controller.abort();
  pending = null;
  const frame = chooseFrame();
  if (frame === null) return showBusy(false);
  pending = {
    version: film.version,
    frame,
    seeks: clock.seeks,
    base: lastPatch().serial,
    isEarly: frame > dueFrame(),
    startedAt: performance.now(),
    controller: new AbortController(),
  };
  fetchAndShow(pending);
  setTimeout(update, PATIENCE + 1);
}

async function fetchAndShow(job) {
  const slowTimer = setTimeout(() => showBusy(true), 2 * PATIENCE);
  let patch = null;
  let problems = [];
  try {
    patch = await fetchPatch(job);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    problems = error.problems;
  } finally {
    clearTimeout(slowTimer);
  }
  if (!patch && !problems.length) await sleep(RETRY_DELAY);
  if (pending !== job) return;
  pending = null;
  showBusy(false);
  showDrawingProblems(problems);
  if (problems.length && job.isEarly) return; // The clock's next tick tries again.
  if (problems.length) settled = { version: job.version, frame: job.frame };
  // After a seek, the patches that this one builds on may have been thrown away.
  const fits = patch && job.base === lastPatch().serial;
  if (fits && job.isEarly) ahead.push(patch);
  else if (fits) paint(patch);
  update();
}

async function fetchPatch({ version, frame, seeks, base, controller }) {
  const response = await request("picture", { frame, serial: base }, controller.signal);
  const bytes = await response?.arrayBuffer().catch(() => null);
  if (!bytes) return null;
  const pixels = new Uint8ClampedArray(bytes);
  return { version, frame, seeks, pixels, ...JSON.parse(response.headers.get("X-Facts")) };
}

function paint({ pixels, region, ...facts }) {
  const { version, frame } = facts;
  if (version !== shown.version) resize();
  if (pixels.length) {
    context.putImageData(new ImageData(pixels, region.right - region.left), region.left, region.top);
  }
  shown = facts;
  settled = { version, frame };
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
