"use strict";
const byId = (id) => document.getElementById(id);
const cards = [...document.querySelectorAll("#cards article")];
const squashed = (text) => text.toLowerCase().normalize("NFKD").replace(/[\u0300-\u036f,'’]/g, "").replace(/[\s-]+/g, " ");
const words = new Map(cards.map((card) => {
  const period = card.dataset.period ? `p${card.dataset.period}` : "";
  return [card, squashed(`${card.querySelector(".about").textContent} ${card.id.slice(8)} ${card.dataset.tags} ${period}`)];
}));

// Search, filters and sorting.
let kind = "";
function filter() {
  const wanted = squashed(byId("search").value).split(" ");
  const tag = byId("tag")?.value;
  let shown = 0;
  for (const card of cards) {
    const matches = (!kind || card.dataset.kind === kind)
      && (!tag || JSON.parse(card.dataset.tags).includes(tag))
      && wanted.every((word) => words.get(card).includes(word));
    if (card.hidden === matches) card.hidden = !matches;
    shown += matches;
  }
  const all = `${cards.length.toLocaleString("en")} pattern${cards.length === 1 ? "" : "s"}`;
  byId("count").textContent = shown === cards.length ? all : `${shown.toLocaleString("en")} of ${all}`;
  byId("nothing").hidden = shown > 0;
}
function sort() {
  const key = byId("sort").value;
  const collator = new Intl.Collator("en", { numeric: true });
  const name = (card) => card.querySelector("h2").textContent;
  const number = (card) => Number(card.dataset[key] || Number.MAX_VALUE);
  const order = key === "name" ? (a, b) => collator.compare(name(a), name(b)) : (a, b) => number(a) - number(b);
  byId("cards").append(...[...cards].sort(order));
}
byId("controls").addEventListener("submit", (event) => event.preventDefault());
byId("search").addEventListener("input", filter);
byId("tag")?.addEventListener("change", filter);
byId("sort").addEventListener("change", sort);
byId("kinds").addEventListener("click", ({ target }) => {
  const chosen = target.closest("button");
  if (!chosen) return;
  kind = chosen.value;
  for (const button of byId("kinds").children) button.setAttribute("aria-pressed", button === chosen);
  filter();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("search")) return;
  event.preventDefault();
  byId("search").focus();
});

// Only the cards on screen play. The rest keep their posters, which load as they come near.
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const onScreen = new Set();
let paused;
function play(card) {
  const image = card.querySelector("img");
  const source = image.dataset[onScreen.has(card) && !paused ? "gif" : "poster"];
  if (image.getAttribute("src") !== source) image.src = source;
}
function pause(wanted) {
  paused = wanted;
  byId("pause").textContent = paused ? "Play" : "Pause";
  onScreen.forEach(play);
}
const watcher = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    onScreen[isIntersecting ? "add" : "delete"](target);
    play(target);
  }
});
cards.forEach((card) => watcher.observe(card));
byId("pause").addEventListener("click", () => pause(!paused));
calm.addEventListener("change", () => pause(calm.matches));
pause(calm.matches);

// Light and dark.
const night = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (document.documentElement.dataset.scheme ?? (night.matches ? "dark" : "")) === "dark";
const labelScheme = () => { byId("scheme").textContent = isDark() ? "Light" : "Dark"; };
byId("scheme").addEventListener("click", () => {
  document.documentElement.dataset.scheme = isDark() ? "light" : "dark";
  labelScheme();
});
night.addEventListener("change", labelScheme);
labelScheme();

// Copying, and the video viewer.
async function copy(button) {
  const label = button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
  } catch {  // Pages served without TLS have only the old way.
    const field = Object.assign(document.createElement("textarea"), { value: button.dataset.copy });
    button.after(field);
    field.select();
    document.execCommand("copy");
    field.remove();
    button.focus();
  }
  button.textContent = "Copied";
  setTimeout(() => { button.textContent = label; }, 1500);
}
const viewer = byId("viewer");
const video = viewer.querySelector("video");
function view(link) {
  const card = link.closest("article");
  const image = link.querySelector("img");
  byId("viewer-name").textContent = card.querySelector("h2").textContent;
  viewer.querySelector("p").textContent = card.querySelector(".description")?.textContent ?? "";
  video.setAttribute("aria-label", image.alt);
  Object.assign(video, { autoplay: !paused, poster: image.dataset.poster, src: link.dataset.video });
  viewer.showModal();
}
byId("cards").addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  const link = event.target.closest("[data-video]");
  if (button) copy(button);
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    view(link);
  }
});
viewer.addEventListener("close", () => video.pause());
viewer.addEventListener("click", ({ target }) => target === viewer && viewer.close());
