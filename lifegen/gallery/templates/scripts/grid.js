// The cards that a view shows, in its order, and the controls that say so.
// A card does not list its kind among its tags, but the tag `puffer` must find every puffer.
const tags = new Map(cards.map((card) => [card, [card.dataset.kind, ...JSON.parse(card.dataset.tags)]]));
const kindButtons = [...byId("kinds").children];
const collator = new Intl.Collator("en", { numeric: true });
let shown = cards;

function sorted(found, key, ranks) {
  const valueOf = {
    order: (card) => ranks.get(card),
    name: nameOf,
  }[key] ?? ((card) => Number(card.dataset[key] || Number.MAX_VALUE));
  const values = new Map(found.map((card) => [card, valueOf(card)]));
  const compare = key === "name" ? collator.compare : (a, b) => a - b;
  // An exact name comes first in every order.
  const exactness = (card) => Math.min(ranks.get(card), RANK.nearName);
  return found.sort((a, b) => exactness(a) - exactness(b) || compare(values.get(a), values.get(b)));
}

function showGrid(view) {
  const rank = ranker(view.q);
  const ranks = new Map(cards.map((card) => [card, rank(card)]));
  const found = cards.filter((card) => ranks.get(card) && (!view.tag || tags.get(card).includes(view.tag)));
  shown = sorted(found.filter((card) => !view.kind || card.dataset.kind === view.kind), view.sort, ranks);
  arrange();
  showControls(view, found);
}

// Moving a card is slow, so those that are already in order stay.
function arrange() {
  const wanted = new Set(shown);
  for (const card of cards) {
    if (card.hidden === wanted.has(card)) card.hidden = !card.hidden;
  }
  const grid = byId("cards");
  let place = grid.firstElementChild;
  for (const card of shown) {
    while (place?.hidden) place = place.nextElementSibling;
    if (place === card) place = place.nextElementSibling;
    else grid.insertBefore(card, place);
  }
}

function showControls(view, found) {
  if (byId("search").value !== view.q) byId("search").value = view.q;
  byId("tag").value = view.tag;
  byId("sort").value = view.sort;
  for (const button of kindButtons) {
    button.setAttribute("aria-pressed", button.value === view.kind);
    const count = found.filter((card) => card.dataset.kind === button.value).length;
    if (button.value) button.lastElementChild.textContent = thousands(count);
  }
  revealChosenKind();
  const all = `${thousands(cards.length)} pattern${cards.length === 1 ? "" : "s"}`;
  byId("count").textContent = shown.length === cards.length ? all : `${thousands(shown.length)} of ${all}`;
  byId("nothing").hidden = shown.length > 0;
}

// On a small screen the kinds are one row that scrolls sideways.
function revealChosenKind() {
  const row = byId("kinds").getBoundingClientRect();
  const chosen = byId("kinds").querySelector('[aria-pressed="true"]').getBoundingClientRect();
  if (chosen.left >= row.left && chosen.right <= row.right) return;
  byId("kinds").scrollLeft += (chosen.left + chosen.right - row.left - row.right) / 2;
}
new ResizeObserver(revealChosenKind).observe(byId("kinds"));

const narrowScreen = matchMedia("(max-width: 599px)");
const longPlaceholder = byId("search").placeholder;
function fitPlaceholder() {
  byId("search").placeholder = narrowScreen.matches ? "Search" : longPlaceholder;
}
narrowScreen.addEventListener("change", fitPlaceholder);
fitPlaceholder();

function scrollToFirstResult() {
  const top = document.querySelector("header").getBoundingClientRect().bottom + scrollY;
  if (scrollY > top) scrollTo(0, top);
}
