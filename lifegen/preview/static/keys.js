// Gives the keyboard its meanings. `index.html` lists them for the user.

import * as clock from "./clock.js";
import { byId, film } from "./page.js";
import * as parts from "./parts.js";
import { saveFrame } from "./picture.js";
import { goToFrame, stepFrames, stepGeneration, stepScene, stepSpeed } from "./transport.js";

const SPELLING_PAUSE = 1000; // milliseconds, after which a browser's list begins a new name
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const countFrames = (event) => (event.shiftKey ? Math.ceil(film.fps) : 1);

const ACTIONS = {
  " ": () => clock.setPlaying(!clock.isPlaying),
  arrowleft: (event) => stepFrames(-countFrames(event)),
  arrowright: (event) => stepFrames(countFrames(event)),
  home: () => goToFrame(0),
  end: () => goToFrame(film.frames - 1),
  ",": () => stepGeneration(false),
  ".": () => stepGeneration(true),
  "[": () => stepScene(false),
  "]": () => stepScene(true),
  "-": () => stepSpeed(-1),
  "+": () => stepSpeed(1),
  "=": () => stepSpeed(1),
  l: () => byId("loop").click(),
  s: saveFrame,
  r: parts.turnPart,
  f: parts.flipPart,
  m: parts.searchPlaces,
  c: parts.copyPart,
  escape: () => parts.choosePart(""),
};

const chooser = byId("part-name");
let spelt = { letters: "", at: 0 }; // what has been typed into the list of parts, and when

// Returns whether a key goes on spelling a name in the list of parts. Once a part is chosen, a key
// that has a meaning of its own does not begin another name.
function spellsPart({ key, timeStamp }) {
  const earlier = timeStamp - spelt.at < SPELLING_PAUSE ? spelt.letters : "";
  if (!earlier && parts.isTryingPart() && key.toLowerCase() in ACTIONS) return false;
  const letters = earlier + key.toLowerCase();
  if (![...chooser.options].some(({ value }) => value.startsWith(letters))) return false;
  spelt = { letters, at: timeStamp };
  return true;
}

// A list keeps the keys that choose from it, and a button the key that presses it.
function belongsToControl(event) {
  const { target, key } = event;
  if (!target.matches("select")) return key === " " && target.matches("button, summary");
  const isCharacter = key.length === 1 && key !== " ";
  return isCharacter ? target === chooser && spellsPart(event) : key !== "Escape";
}

function findAction(event) {
  const nudge = event.altKey && parts.isTryingPart() && NUDGES[event.key];
  if (nudge) return () => parts.nudgePart(...nudge);
  // Some keyboards need Alt or AltGr for a bracket. Any other such key is the browser's.
  const isShortcut = (event.altKey || event.ctrlKey) && !"[]".includes(event.key);
  if (isShortcut || event.metaKey || belongsToControl(event)) return null;
  return ACTIONS[event.key.toLowerCase()];
}

document.addEventListener("keydown", (event) => {
  const action = film && findAction(event);
  if (!action) return;
  event.preventDefault();
  action(event);
});

// A control that was used with the pointer gives the keyboard back, so that Space still plays.
document.addEventListener("click", (event) => {
  if (event.detail) event.target.closest("button, summary")?.blur();
});
byId("frame").addEventListener("pointerenter", () => document.querySelector("select:focus")?.blur());
