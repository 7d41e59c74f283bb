// One pattern, large.
const viewer = byId("viewer");
let opened = null;

function showViewer(card) {
  if (card === opened && viewer.open) return;
  opened = card;
  if (!card) {
    unload();
    viewer.close();
    return;
  }
  const parts = [...card.querySelectorAll(".about, .files")].map((part) => part.cloneNode(true));
  parts[0].querySelector("h2").remove();
  byId("details").replaceChildren(...parts);
  byId("viewer-name").textContent = nameOf(card);
  byId("previous").disabled = byId("next").disabled = neighbour(1) === card;
  load(card.querySelector(".picture"));
  if (!viewer.open) viewer.showModal();
  viewer.scrollTop = 0;
}

const neighbour = (by) => shown.at((shown.indexOf(opened) + by) % shown.length) ?? opened;

// Only a whole click on the backdrop closes it: not one on its margin, nor the end of a drag.
function isOnBackdrop({ target, clientX, clientY }) {
  const { left, right, top, bottom } = viewer.getBoundingClientRect();
  return target === viewer && (clientX < left || clientX > right || clientY < top || clientY > bottom);
}
let beganOnBackdrop = false;
viewer.addEventListener("pointerdown", (event) => { beganOnBackdrop = isOnBackdrop(event); });
viewer.addEventListener("click", (event) => beganOnBackdrop && isOnBackdrop(event) && viewer.close());
