// What a query matches, and how well.
const PERIOD = /(?<!\S)(?:period ?|p ?)(\d+)(?!\S)/g;
const PLURALS = [[/s$/, ""], [/(s|x|ch|sh)es$/, "$1"], [/ies$/, "y"], [/ves$/, "f"], [/ves$/, "fe"]];

// A lower rank comes first. 0 stands for no match.
const RANK = { typedName: 1, name: 2, nearName: 3, kind: 4, inName: 5, inNameOrKind: 6, anywhere: 7 };

// Case, accents and punctuation are dropped. A slash beside a digit stays, as in c/4 and B3/S23.
const squashed = (text) => text.toLowerCase().normalize("NFKD")
  .replace(/['’]s\b|[\u0300-\u036f'’]|(?<=\d),(?=\d{3})/g, "")
  .replace(/(?<!\d)\/(?!\d)|(?!\/)\p{P}/gu, " ")
  .replace(/\s+/g, " ").trim();

const texts = new Map();
function textsOf(card) {
  if (!texts.has(card)) {
    const parts = card.querySelectorAll(".about > :not(.link)");
    const all = [idOf(card), ...[...parts].map((part) => part.textContent)].join(" ");
    const kind = card.querySelector(".kind").textContent;
    texts.set(card, { name: squashed(nameOf(card)), id: squashed(idOf(card)), kind, all: squashed(all) });
  }
  return texts.get(card);
}

// A little at a time, so that the first key pressed does not wait for them all.
function prepare(from) {
  cards.slice(from, from + 100).forEach(textsOf);
  if (from < cards.length) setTimeout(prepare, 20, from + 100);
}
prepare(0);

function spellings(word) {
  const singulars = word.length > 3 ? PLURALS.map((rule) => word.replace(...rule)) : [];
  const escaped = [word, ...singulars].map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return `(?:${[...new Set(escaped)].join("|")})`;
}

// Letters match anywhere, so that "ship" finds spaceships. Numbers match whole: 3 is not in B3/S23.
function patternFor(word) {
  const before = /^\d/.test(word) ? "(?<![a-z\\d/])" : /\d/.test(word) ? "(?<![a-z\\d])" : "";
  return new RegExp(before + spellings(word) + (/\d$/.test(word) ? "(?!\\d)" : ""));
}

// Gives a function from a card to its RANK, or to 0 if it does not match.
function ranker(typed) {
  const query = squashed(typed);
  const isTypedName = (card) => nameOf(card).toLowerCase() === typed.trim().toLowerCase();
  if (!query) return (card) => typed && isTypedName(card) ? RANK.typedName : RANK.anywhere;
  const periods = [...query.matchAll(PERIOD)].map((found) => found[1]);
  const words = query.replace(PERIOD, " ").split(" ").filter(Boolean).map(patternFor);
  const exact = new RegExp(`^${query.split(" ").map(spellings).join(" ")}$`);
  const holds = (text) => words.every((word) => word.test(text));
  return (card) => {
    const { name, id, kind, all } = textsOf(card);
    if (name === query) return isTypedName(card) ? RANK.typedName : RANK.name;
    if (id === query || exact.test(name)) return RANK.nearName;
    if (!periods.every((period) => period === card.dataset.period) || !holds(all)) return 0;
    if (exact.test(kind)) return RANK.kind;
    if (holds(name)) return RANK.inName;
    return holds(`${name} ${kind}`) ? RANK.inNameOrKind : RANK.anywhere;
  };
}
