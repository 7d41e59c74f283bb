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
  // The viewer's scrubber and speed menu need the arrows, but have no use for other keys.
  const isForControl = event.target.matches("input, select") && (!viewer.open || event.key.startsWith("Arrow"));
  const isTaken = isForControl || event.altKey || event.ctrlKey || event.metaKey;
  if (!action || isTaken) return;
  event.preventDefault();
  action();
});
