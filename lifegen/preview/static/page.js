// Holds what all the page's modules share: the film, events, requests, and small helpers.

export const byId = (id) => document.getElementById(id);

// The latest good version of the config, as `outline.py` describes it. It is null at first.
export let film = null;

const events = new EventTarget();

// The events are "film", for a new version; "time", whenever the position may have changed;
// "playback", when playing starts or stops; and "picture", once a frame is on the canvas.
export const on = (name, listener) => events.addEventListener(name, () => listener());
export const announce = (name) => events.dispatchEvent(new Event(name));

export function setFilm(next) {
  film = next;
  announce("film");
}

// Carries the list of problems with which the server refused a request.
export class Refusal extends Error {
  constructor(problems) {
    super(problems.map((problem) => problem.message).join("; "));
    this.problems = problems;
  }
}

const pageId = crypto.randomUUID();

export function addressOf(route, query) {
  return `${route}?${new URLSearchParams({ page: pageId, version: film?.version ?? 0, ...query })}`;
}

// Returns the server's response, or null if the request is out of date or the server has gone.
export async function request(route, query, signal) {
  const response = await fetch(addressOf(route, query), { signal }).catch(() => null);
  if (!response || response.status === 204) return null;
  if (response.status === 422) throw new Refusal(await response.json());
  if (!response.ok) throw new Refusal([{ message: `lifegen failed; its terminal says why` }]);
  return response;
}

export async function requestJson(route, query) {
  const response = await request(route, query);
  return response ? response.json().catch(() => null) : null;
}

// Returns a function that runs a task, and then runs it once more if it was called meanwhile.
export function oneAtATime(task) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await task();
      }
    } finally {
      isRunning = false;
    }
  };
}

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

// Users' text goes into the page only through `textContent`, so it is never taken for markup.
export function element(tag, text = "", className = "") {
  const made = document.createElement(tag);
  made.textContent = text;
  if (className) made.className = className;
  return made;
}

// Replaces the contents of one group of the overlay with polygons, given in the picture's pixels.
export function drawOutlines(id, outlines) {
  const shapes = outlines.filter(Boolean).map((corners) => {
    const shape = document.createElementNS("http://www.w3.org/2000/svg", "polygon");
    shape.setAttribute("points", corners.join(" "));
    return shape;
  });
  byId(id).replaceChildren(...shapes);
}

let toastTimer;

export function showToast(text) {
  Object.assign(byId("toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), 2500);
}

export async function copy(text, what = text) {
  const isCopied = await navigator.clipboard.writeText(text).then(() => true, () => false);
  showToast(isCopied ? `Copied ${what}` : `The browser would not copy ${what}`);
}
