// Only the cards on screen play. The rest keep their posters, which load as they come near.
const byId = (id) => document.getElementById(id);
const thousands = (number) => number.toLocaleString("en");
const cards = [...document.querySelectorAll("#cards article")];
const idOf = (card) => card.id.slice("pattern-".length);
const nameOf = (card) => card.querySelector("h2").textContent;
const onScreen = new Set();
const stilled = new Set();  // cards whose animation would not load

function animate(card) {
  const image = card.querySelector("img");
  const plays = image.dataset.gif && onScreen.has(card) && !paused.isOn() && !stilled.has(card);
  const source = image.dataset[plays ? "gif" : "poster"];
  if (image.getAttribute("src") !== source) image.src = source;
}

function reportBroken(image) {
  const card = image.closest("article");
  const isAnimation = image.getAttribute("src") === image.dataset.gif;
  card.querySelector(".trouble")?.remove();
  const note = Object.assign(document.createElement("p"), { className: "trouble", role: "status" });
  note.textContent = `The ${isAnimation ? "animation" : "picture"} could not be loaded.`;
  image.parentElement.after(note);
  if (!isAnimation) return;
  stilled.add(card);
  animate(card);
}

const watcher = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    onScreen[isIntersecting ? "add" : "delete"](target);
    animate(target);
  }
});
cards.forEach((card) => watcher.observe(card));
byId("cards").addEventListener("error", ({ target }) => reportBroken(target), true);
for (const image of byId("cards").querySelectorAll(".picture img")) {  // Some may have failed before anything listened.
  if (image.complete && image.currentSrc && !image.naturalWidth) reportBroken(image);
}

paused.follow((isOn) => {
  byId("pause").textContent = isOn ? "Play" : "Pause";
  onScreen.forEach(animate);
});
dark.follow((isOn) => { byId("scheme").textContent = isOn ? "Light" : "Dark"; });
byId("pause").addEventListener("click", paused.toggle);
byId("scheme").addEventListener("click", dark.toggle);
