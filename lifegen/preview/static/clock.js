// Keeps the position in the film, and plays its sound.
//
// Time runs by the wall clock, which is kept in step with the sound. The picture follows as well as
// it can, so a slow frame is dropped and the sound never waits.

import { addressOf, announce, byId, film, on } from "./page.js";

const MOST_DRIFT = 0.06; // seconds between the clock and the sound
const SLACK = 1e-6; // seconds, for rounding errors
const MILLISECOND = 0.001; // seconds

const sound = byId("sound");
let anchorTime = 0; // the film's time at `anchorWallTime`
let anchorWallTime = 0;
let loopedScene = null; // an index

export let isPlaying = false;
export let speed = 1;
export let seeks = 0; // how often the time has jumped

// Returns the time by the wall clock. Until the next tick, it may be past the end of what is played.
function runningTime() {
  return anchorTime + speed * (performance.now() - anchorWallTime) * MILLISECOND;
}

// Returns the position in the film, in seconds.
export function now() {
  if (!isPlaying) return anchorTime;
  return Math.min(runningTime(), loopedScene === null ? film.duration : lastPlayedTime());
}

export const timeOf = (frame) => (frame > 0 ? film.firstHold + frame / film.fps : 0);

export function frameAt(time) {
  const frame = Math.floor((time + SLACK - film.firstHold) * film.fps);
  return Math.max(0, Math.min(frame, film.frames - 1));
}

export function sceneAt(time) {
  return Math.max(0, film.scenes.findLastIndex((scene) => scene.start <= time + SLACK));
}

// Returns the stretch that is being played.
export function playedRange() {
  return film.scenes[loopedScene] ?? { start: 0, end: film.duration };
}

// Returns a time in the last frame of that stretch, whose very end belongs to the next scene.
// It is a whole millisecond short, because the address rounds the time up to milliseconds.
const lastPlayedTime = () => playedRange().end - MILLISECOND;

function setTime(time) {
  anchorTime = time;
  anchorWallTime = performance.now();
}

export function seek(time) {
  setTime(Math.max(0, Math.min(time, film.duration)));
  if (loopedScene !== null) loopedScene = sceneAt(anchorTime);
  seeks += 1;
  updateSound();
  announce("time");
}

export function setPlaying(shouldPlay) {
  if (shouldPlay === isPlaying || film.frames === 1) return;
  const isAtEnd = frameAt(now()) === frameAt(lastPlayedTime());
  setTime(shouldPlay && isAtEnd ? playedRange().start : now());
  isPlaying = shouldPlay;
  updateSound();
  announce("playback");
  announce("time");
}

export function setSpeed(factor) {
  setTime(now());
  speed = sound.defaultPlaybackRate = sound.playbackRate = factor;
  announce("time");
}

export const isLooping = () => loopedScene !== null;

export function setLooping(shouldLoop) {
  loopedScene = shouldLoop ? sceneAt(now()) : null;
  announce("time");
}

function updateSound() {
  if (!isPlaying || !film.hasSound) return sound.pause();
  sound.currentTime = now();
  sound.play().catch(() => {}); // With no loudspeaker, the picture plays on.
}

function tick() {
  if (!isPlaying) return;
  const isHeard = !sound.paused && !sound.seeking && sound.readyState > sound.HAVE_CURRENT_DATA;
  if (isHeard && Math.abs(sound.currentTime - now()) > MOST_DRIFT * speed) setTime(sound.currentTime);
  const range = playedRange();
  if (runningTime() < range.end) announce("time");
  else if (loopedScene !== null || film.repeats) seek(range.start);
  else setPlaying(false);
}

// This is a timer, as a hidden tab gets no animation frames but still plays sound.
setInterval(tick, 15);
sound.addEventListener("loadedmetadata", updateSound);

on("film", () => {
  if (film.hasSound) sound.src = addressOf("sound", {});
  if (film.frames === 1) isPlaying = false;
  announce("playback");
  seek(now());
});
