// Starts the page: follows the server's status, and keeps the position, the speed and the loop in
// the address.

import * as clock from "./clock.js";
import "./keys.js";
import { showStatus } from "./messages.js";
import { film, on, requestJson, setFilm, sleep } from "./page.js";
import "./pointer.js";
import "./timeline.js";
import { setLooping, setSpeed } from "./transport.js";

const ADDRESS_DELAY = 250; // milliseconds; browsers limit how often the address may change

let addressTimer = null;

function seekToAddress() {
  if (!film) return;
  const address = new URLSearchParams(location.hash.slice(1));
  const time = Number(address.get("t"));
  if (Number.isFinite(time)) clock.seek(time);
  setSpeed(address.get("speed") ?? "1");
  setLooping(address.has("loop"));
}

function writeAddress() {
  addressTimer = null;
  // Rounded down, the time could fall in the frame before.
  const time = Math.ceil(1000 * clock.now() - 1e-6) / 1000 || 0;
  const speed = clock.speed === 1 ? "" : `&speed=${clock.speed}`;
  history.replaceState(null, "", `#t=${time}${speed}${clock.isLooping() ? "&loop" : ""}`);
}

async function followStatus() {
  let changes = -1;
  for (;;) {
    const status = await requestJson("status", { changes });
    showStatus(status);
    if (!status) break;
    changes = status.changes;
    if (status.film && status.film.version !== film?.version) {
      const isFirst = !film;
      setFilm(status.film);
      if (isFirst) seekToAddress();
    }
  }
  if (film) clock.setPlaying(false);
  // If the preview is started again on this port, the page starts again too.
  while (!(await requestJson("status", {}))) await sleep(2000);
  location.reload();
}

on("time", () => (addressTimer ??= setTimeout(writeAddress, ADDRESS_DELAY)));
addEventListener("hashchange", seekToAddress);
followStatus();
