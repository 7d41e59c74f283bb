// The keyboard.
const KEYS_IN_GRID = { "/": () => byId("search").focus() };
const KEYS_IN_VIEWER = {
  "ArrowLeft": () => openNeighbour(-1),
  "ArrowRight": () => openNeighbour(1),
  ",": () => byId("step-back").click(),
  ".": () => byId("step-on").click(),
};

addEventListener("keydown", (event) => {
  const action = (viewer.open ? KEYS_IN_VIEWER : KEYS_IN_GRID)[event.key];
  const isTaken = event.target.matches("input, select") || event.altKey || event.ctrlKey || event.metaKey;
  if (!action || isTaken) return;
  event.preventDefault();
  action();
});
