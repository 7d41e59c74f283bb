// The address holds the view, as in #q=gun&sort=period&open=gosper-gun. All else follows from it.
const USUAL = { q: "", kind: "", tag: "", sort: "order", open: "" };
const pageTitle = document.title;
let view = USUAL;
let isTyping = false;  // A search takes one history entry, however many keys it took.

function viewInAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const offered = (key, choices) => [...choices].find(({ value }) => value === given.get(key))?.value ?? USUAL[key];
  return {
    q: given.get("q") ?? "",
    kind: offered("kind", kindButtons),
    tag: offered("tag", byId("tag").options),
    sort: offered("sort", byId("sort").options),
    open: byId(`pattern-${given.get("open")}`) ? given.get("open") : "",
  };
}

function addressOf(wanted) {
  const keys = new URLSearchParams(Object.entries(wanted).filter(([key, value]) => value !== USUAL[key]));
  return location.href.split("#")[0] + (String(keys) && `#${keys}`);
}

function show(wanted) {
  const isNewGrid = addressOf({ ...wanted, open: "" }) !== addressOf({ ...view, open: "" });
  view = wanted;
  byId("missing").hidden = true;
  if (isNewGrid) showGrid(view);
  showViewer(view.open ? byId(`pattern-${view.open}`) : null);
  document.title = opened ? `${nameOf(opened)} · ${pageTitle}` : pageTitle;
}

function go(changes, { replaces = false } = {}) {
  show({ ...view, ...changes });
  history[replaces ? "replaceState" : "pushState"]({ isOurs: true }, "", addressOf(view));
  isTyping = "q" in changes;
}

function filter(changes) {
  if (addressOf({ ...view, ...changes }) === addressOf(view)) return;
  go(changes, { replaces: isTyping && "q" in changes });
  scrollToFirstResult();
}

function followAddress() {
  isTyping = false;
  const wanted = viewInAddress();
  show(wanted);
  const asked = new URLSearchParams(location.hash.slice(1)).get("open");
  if (asked && !wanted.open) {
    byId("missing").textContent = `This gallery has no pattern called “${asked}”. It may have been removed.`;
    byId("missing").hidden = false;
  }
  if (!wanted.open || history.state?.isOurs) return;
  // A link from elsewhere gets the grid beneath it, so that Back closes the pattern.
  history.replaceState({ isOurs: true }, "", addressOf({ ...wanted, open: "" }));
  go({});
}

const openNeighbour = (by) => go({ open: idOf(neighbour(by)) }, { replaces: true });

addEventListener("popstate", followAddress);
viewer.addEventListener("close", () => view.open && !viewer.open && history.back());
byId("previous").addEventListener("click", () => openNeighbour(-1));
byId("next").addEventListener("click", () => openNeighbour(1));
byId("controls").addEventListener("submit", (event) => {
  event.preventDefault();
  isTyping = false;
});
byId("search").addEventListener("blur", () => { isTyping = false; });
byId("search").addEventListener("input", ({ target }) => filter({ q: target.value }));
byId("tag").addEventListener("change", ({ target }) => filter({ tag: target.value }));
byId("sort").addEventListener("change", ({ target }) => filter({ sort: target.value }));
for (const button of kindButtons) {
  button.addEventListener("click", () => filter({ kind: button.value }));
}
byId("cards").addEventListener("click", (event) => {
  const link = event.target.closest(".picture, h2 a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go({ open: idOf(link.closest("article")) });
});
followAddress();
