// Plays the rendered video. Its cues say which generation each frame shows.
const video = document.querySelector("#stage video");
let reel = null;  // the rate, length and stops of the video that is loaded

function reelOf(cues) {
  const [rate, ...stretches] = cues.split(";");
  const stops = [];
  let length = 0;
  for (const [first, step, ticks, count] of stretches.map((stretch) => stretch.split(","))) {
    for (let n = 0n; n < BigInt(count); n++) {
      stops.push({ tick: length, generation: first ? BigInt(first) + n * BigInt(step) : null });
      length += Number(ticks);
    }
  }
  return { rate: Number(rate), length, stops };
}

function remarkOn({ stops }) {
  const generations = stops.map((stop) => stop.generation).filter((number) => number !== null);
  const gaps = generations.slice(1).map((generation, n) => generation - generations[n]);
  const widest = gaps.reduce((a, b) => a > b ? a : b, 0n);
  if (widest <= 1n) return "";
  const steady = gaps.every((gap) => gap === widest);
  return `Frames skip generations: they are ${steady ? "" : "up to "}${thousands(widest)} apart.`;
}

function currentStop() {
  const tick = Math.floor(Math.min(video.currentTime, (video.duration || 1) - 1e-3) * reel.rate + 1e-3);
  return reel.stops.findLastIndex((stop) => stop.tick <= tick % reel.length);
}

function showPosition() {
  if (!reel) return;
  const number = currentStop();
  const { generation } = reel.stops[number];
  const words = generation === null ? "" : `Generation ${thousands(generation)}`;
  byId("scrub").value = number;
  byId("scrub").setAttribute("aria-valuetext", words);
  byId("generation").textContent = words;
  byId("play").textContent = video.paused ? "Play" : "Pause";
}

function seek(number) {
  video.pause();
  video.currentTime = (reel.stops.at(number % reel.stops.length).tick + 0.5) / reel.rate;
  showPosition();
}
const step = (by) => seek(currentStop() + by);
// A refusal to play leaves the button at Play, and a failure to load has its own event.
const play = () => video.play().catch(() => {});

function unload() {
  reel = null;
  URL.revokeObjectURL(video.src);
  video.removeAttribute("src");
  video.load();
}

// A server without range requests cannot be sought in, but a copy in memory can.
async function seekable(address) {
  if (location.protocol === "file:") return address;
  const response = await fetch(address);
  if (!response.ok) throw new Error(response.statusText);
  return URL.createObjectURL(await response.blob());
}

function load(picture) {
  unload();
  const image = picture.querySelector("img");
  const isStill = !picture.dataset.video;
  byId("stage").className = picture.classList.contains("plain") ? "plain" : "";
  byId("stage").style.background = picture.style.background;
  video.hidden = byId("transport").hidden = isStill;
  byId("still").hidden = !isStill;
  byId("remark").textContent = "";
  if (isStill) Object.assign(byId("still"), { src: image.dataset.poster, alt: image.alt });
  else loadVideo(picture, image);
}

async function loadVideo(picture, image) {
  const loading = reel = reelOf(picture.dataset.cues);
  const { kind, period } = picture.parentElement.dataset;
  reel.isOneStepLoop = kind === "spaceship" && period === "1" && reel.stops.length === 1;
  byId("transport").disabled = false;
  byId("scrub").max = reel.stops.length - 1;
  byId("remark").textContent = remarkOn(reel);
  video.poster = image.dataset.poster;
  video.setAttribute("aria-label", image.alt);
  showPosition();
  const source = await seekable(picture.dataset.video).catch(() => null);
  if (reel !== loading) return URL.revokeObjectURL(source);
  if (!source) return reportUnplayable();
  video.src = source;
  if (!paused.isOn()) play();
}

// A ship of period 1 loops in one generation, which would leave nothing to step to. Its video
// repeats that loop, so each repeat is counted as the next generation.
function unrollOneStepLoop() {
  if (!reel?.isOneStepLoop) return;
  const { rate, length, stops: [{ generation }] } = reel;
  const repeats = Math.max(1, Math.round(video.duration * rate / length));
  const stopAt = (n) => ({ tick: n * length, generation: generation + BigInt(n) });
  reel = { rate, length: repeats * length, stops: Array.from({ length: repeats }, (_, n) => stopAt(n)) };
  byId("scrub").max = repeats - 1;
  byId("remark").textContent = "The view follows the ship, so each generation looks the same.";
}

function reportUnplayable() {
  unload();
  byId("transport").disabled = true;
  byId("generation").textContent = "";
  byId("remark").textContent = "The video could not be loaded.";
}

function keepUp() {
  showPosition();
  if (!video.paused) requestAnimationFrame(keepUp);
}
video.addEventListener("loadedmetadata", unrollOneStepLoop);
video.addEventListener("play", keepUp);
video.addEventListener("seeked", showPosition);
video.addEventListener("error", reportUnplayable);
// Until it plays or seeks, a video shows its poster, which may be of another generation.
video.addEventListener("loadeddata", () => video.paused && seek(currentStop()));
byId("play").addEventListener("click", () => video.paused ? play() : seek(currentStop()));
byId("step-back").addEventListener("click", () => step(-1));
byId("step-on").addEventListener("click", () => step(1));
byId("scrub").addEventListener("input", ({ target }) => seek(target.valueAsNumber));
byId("speed").addEventListener("change", ({ target }) => {
  video.playbackRate = video.defaultPlaybackRate = Number(target.value);
});
