// Lets the author try a part from the catalogue: move it, turn it, and see what becomes of it.

import * as clock from "./clock.js";
import { byId, copy, drawOutlines, element, film, on, oneAtATime, requestJson, showToast } from "./page.js";
import { shown } from "./picture.js";

const chooser = byId("part-name");
let place = null; // the part's panel and the cell at its middle, as text
let orientation = { flipped: false, turns: 0 };
let isCarried = false; // whether it follows the pointer
let places = []; // those that the last search found
let judged = ""; // says which trial the fate was last asked for

export const isTryingPart = () => Boolean(chooser.value);

function describeTrial() {
  const { panel, x, y } = place;
  const at_scene_start = byId("joins").value === "start";
  const frame = shown.frame;
  return { name: chooser.value, frame, panel, cell_x: x, cell_y: y, at_scene_start, ...orientation };
}

const showPart = oneAtATime(async () => {
  const query = place && describeTrial();
  const answer = query && (await requestJson("part", query).catch(() => null));
  const part = place && answer; // It may have been put away meanwhile.
  drawOutlines("part-mark", part?.outlines ?? []);
  byId("trial").hidden = !part;
  byId("part-hint").hidden = !isTryingPart() || !isCarried || !shown.generations.length;
  byId("joins").hidden = !part?.canChooseTime;
  byId("joins-hint").hidden = !byId("joins").hidden;
  document.body.classList.toggle("trying", isTryingPart());
  if (part && !clock.isPlaying) judge(part.trial, query);
  else forgetFate("Pause to try it");
});

// A fate and its YAML come from one trial, and so they are shown and taken away together.
function showFate({ text, verdict = "", yaml = "", advice = "" }) {
  byId("fate").textContent = text;
  byId("fate").dataset.verdict = byId("part-mark").dataset.verdict = verdict;
  byId("yaml").textContent = yaml;
  byId("advice").textContent = advice;
  byId("offer").hidden = !yaml;
}

function forgetFate(text) {
  judged = "";
  showFate({ text });
}

async function judge(trial, query) {
  if (trial === judged) return;
  judged = trial;
  showFate({ text: "Running…" });
  const fate = await requestJson("fate", query).catch((error) => ({ text: error.message }));
  if (trial !== judged) return;
  if (fate) showFate(fate);
  else judged = ""; // A search took its turn, so it must be asked for again.
}

function showPlaces(found, text = "") {
  places = found;
  byId("search-result").textContent = text;
  drawOutlines("place-marks", found.map(({ outline }) => outline));
  const buttons = found.map((each) => {
    const button = element("button", each.text);
    button.addEventListener("click", () => moveToPlace(each));
    return button;
  });
  byId("places").replaceChildren(...buttons);
}

function moveToPlace({ x, y, flipped, turns }) {
  place = { ...place, x, y };
  orientation = { flipped, turns };
  isCarried = false;
  showPart();
}

export async function searchPlaces() {
  if (!place) return;
  clock.setPlaying(false);
  isCarried = false;
  showPlaces([], "Searching…");
  const trial = describeTrial();
  const found = await requestJson("places", trial).catch(() => null);
  if (!found || !place || trial.name !== chooser.value) showPlaces([]);
  else if (!found.length) showPlaces([], "No such place was found within 8 cells, however it is turned.");
  else {
    const isTurned = found[0].flipped !== trial.flipped || found[0].turns !== trial.turns;
    showPlaces(found, isTurned ? "It has to be turned. Choose its “at”:" : "Choose its “at”:");
  }
  showPart();
}

export function pickUpPart() {
  isCarried = true;
}

export function carryPartTo({ panel, x, y }) {
  if (!isCarried) return;
  place = { panel, x, y };
  showPart();
}

export function putDownPart(cell) {
  const marked = cell && places.find(({ x, y }) => x === cell.x && y === cell.y);
  if (cell) carryPartTo(cell);
  if (marked) moveToPlace(marked);
  isCarried = !place;
  showPart();
}

export function nudgePart(dx, dy) {
  if (!place) return;
  const add = (text, step) => String(BigInt(text) + BigInt(step));
  moveToPlace({ x: add(place.x, dx), y: add(place.y, dy), ...orientation });
}

function reorient(flipped, turns) {
  orientation = { flipped, turns: (turns + 4) % 4 };
  showPlaces([]);
  showPart();
}

export const turnPart = () => reorient(orientation.flipped, orientation.turns + 1);
// The flip comes before the turns, so those go the other way to mirror the part as it is seen.
export const flipPart = () => reorient(!orientation.flipped, -orientation.turns);

export function copyPart() {
  const yaml = byId("yaml").textContent;
  if (yaml) copy(yaml, "the part's YAML");
  else if (place) showToast("There is no YAML until the part has been tried");
}

// A new part starts in the middle of the picture, so that it can be placed from the keyboard too.
export async function choosePart(name) {
  chooser.value = name;
  isCarried = isTryingPart();
  byId("turn").disabled = byId("flip").disabled = !isTryingPart();
  const middle = { frame: shown.frame, x: film.width / 2, y: film.height / 2 };
  if (!isTryingPart()) place = null;
  else place ??= await requestJson("cell", middle).catch(() => null);
  reorient(false, 0);
}

async function listCatalogue() {
  const classics = await requestJson("catalogue", {});
  if (!classics) return;
  const chosen = chooser.value;
  chooser.replaceChildren(new Option("No part", ""));
  for (const [label, members] of Map.groupBy(classics, ({ family }) => family)) {
    const group = Object.assign(element("optgroup"), { label });
    group.append(...members.map(({ key }) => new Option(key, key)));
    chooser.append(group);
  }
  byId("parts").hidden = !classics.length;
  if (classics.some(({ key }) => key === chosen)) chooser.value = chosen;
  else if (chosen) choosePart("");
}

chooser.addEventListener("change", () => choosePart(chooser.value));
byId("turn").addEventListener("click", turnPart);
byId("flip").addEventListener("click", flipPart);
byId("search").addEventListener("click", searchPlaces);
byId("copy-yaml").addEventListener("click", copyPart);
byId("joins").addEventListener("change", () => reorient(orientation.flipped, orientation.turns));
on("film", listCatalogue);
on("playback", () => place && showPart());
on("picture", () => {
  if (places.length) showPlaces([]); // They were found for another frame.
  if (place) showPart();
});
