// Shows the preview's status, the config's mistakes, and its notes and warnings.

import { byId, element, film, on } from "./page.js";

let status = { isLoading: true, problems: [] }; // or null once the server has gone
let drawingProblems = [];
let isDrawing = false;

export function showStatus(latest) {
  status = latest;
  showProblems();
}

export function showDrawingProblems(problems) {
  if (!problems.length && !drawingProblems.length) return;
  drawingProblems = problems;
  showProblems();
}

export function showBusy(isBusy) {
  if (isBusy === isDrawing) return;
  isDrawing = isBusy;
  showSummary();
}

const listProblems = () => (status?.problems.length ? status.problems : drawingProblems);

function summarise() {
  const count = listProblems().length;
  if (!status) return ["bad", "The preview has stopped"];
  if (status.isLoading) return ["busy", "Loading…"];
  if (count) return ["bad", count === 1 ? "1 mistake" : `${count} mistakes`];
  return isDrawing ? ["busy", "Drawing…"] : ["good", "Up to date"];
}

function showSummary() {
  [byId("status").dataset.state, byId("status").textContent] = summarise();
}

// An excerpt's second line ends with a caret under the mistake, which a narrow page could hide.
function scrollToCaret(excerpt) {
  const [line, caret] = excerpt.textContent.split("\n");
  excerpt.scrollLeft = (excerpt.scrollWidth * caret.length) / line.length - excerpt.clientWidth / 2;
}

function showProblems() {
  const entries = listProblems().map(({ place, message, excerpt }) => {
    const entry = element("div");
    if (place) entry.append(element("strong", place));
    entry.append(element("p", message));
    if (excerpt) entry.append(element("pre", excerpt));
    return entry;
  });
  byId("problems").replaceChildren(...entries);
  byId("problems").hidden = !entries.length;
  byId("problems").querySelectorAll("pre").forEach(scrollToCaret);
  showSummary();
}

on("film", () => {
  document.title = `${film.name} · lifegen preview`;
  byId("name").textContent = film.name;
  const rate = film.frames > 1 ? ` · ${+film.fps.toFixed(2)} fps` : "";
  byId("format").textContent = `${film.width} × ${film.height}${rate}`;
  const remarks = [
    ...film.warnings.map((text) => element("li", text, "warning")),
    ...film.notes.map((text) => element("li", text)),
  ];
  byId("remark-list").replaceChildren(...remarks);
  byId("remarks").hidden = !remarks.length;
});
