// Says which cell and object are under the pointer. A click copies the cell, and a drag a box.
// While a part is being tried, the pointer moves that instead.

import * as clock from "./clock.js";
import { byId, copy, drawOutlines, film, on, oneAtATime, requestJson } from "./page.js";
import { carryPartTo, isTryingPart, pickUpPart, putDownPart } from "./parts.js";
import { shown } from "./picture.js";

const LEAST_DRAG = 4; // pixels of the screen

const frame = byId("frame");
let pixel = null; // where the pointer is in the picture
let press = null; // where its button went down
let named = ""; // says which cell the object was last asked for

function pixelOf(event) {
  const { left, top, width, height } = frame.getBoundingClientRect();
  const x = ((event.clientX - left) * film.width) / width;
  return { x, y: ((event.clientY - top) * film.height) / height };
}

function requestCell() {
  const start = press?.isDrag && !isTryingPart() ? { from_x: press.x, from_y: press.y } : {};
  return requestJson("cell", { frame: shown.frame, ...pixel, ...start }).catch(() => null);
}

const showCell = oneAtATime(async () => {
  const answer = pixel && (await requestCell());
  const cell = pixel && answer; // The pointer may have left meanwhile.
  byId("cell").textContent = cell?.text ?? "";
  drawOutlines("cell-mark", cell && !isTryingPart() ? [cell.outline] : []);
  if (cell) carryPartTo(cell);
  showObject(cell);
});

// In play this is left out, as the search would take time from the pictures.
async function showObject(cell) {
  const isWanted = cell && !cell.size && !clock.isPlaying;
  const key = JSON.stringify([isWanted, shown.version, shown.frame, cell?.panel, cell?.text]);
  if (key === named) return;
  named = key;
  const query = isWanted && { frame: shown.frame, panel: cell.panel, cell_x: cell.x, cell_y: cell.y };
  const object = query ? await requestJson("object", query).catch(() => null) : null;
  if (key !== named) return;
  byId("object").textContent = cell?.size ?? object?.text ?? "";
  drawOutlines("object-mark", [object?.outline]);
}

frame.addEventListener("pointerdown", (event) => {
  if (event.button) return;
  frame.setPointerCapture(event.pointerId);
  pixel = pixelOf(event);
  press = { ...pixel, clientX: event.clientX, clientY: event.clientY, isDrag: false };
  if (isTryingPart()) pickUpPart();
  showCell();
});

frame.addEventListener("pointermove", (event) => {
  pixel = pixelOf(event);
  if (press) {
    const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
    press.isDrag ||= distance >= LEAST_DRAG;
  }
  showCell();
});

frame.addEventListener("pointerup", async () => {
  if (!press) return;
  const answer = requestCell();
  press = null;
  const cell = await answer;
  if (isTryingPart()) putDownPart(cell);
  else if (cell) copy(cell.text);
});

frame.addEventListener("pointerleave", () => {
  pixel = press = null;
  showCell();
});

on("picture", () => pixel && showCell());
on("playback", () => pixel && showCell());
