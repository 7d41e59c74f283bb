// Dark and Pause: the visitor's own choice, or else the system's. This runs before the first paint.
function preference(name, query) {
  const system = matchMedia(query);
  const listeners = [];
  let chosen = null;
  try {
    chosen = JSON.parse(localStorage.getItem(name));
  } catch { /* Where storage is blocked, a choice lasts for the visit. */ }
  const isOn = () => chosen ?? system.matches;
  const tell = () => listeners.forEach((listener) => listener(isOn()));
  system.addEventListener("change", tell);
  return {
    isOn,
    follow(listener) {
      listeners.push(listener);
      listener(isOn());
    },
    toggle() {
      chosen = !isOn();
      tell();
      try {
        localStorage.setItem(name, chosen);
      } catch { /* as above */ }
    },
  };
}
const dark = preference("lifegen-dark", "(prefers-color-scheme: dark)");
const paused = preference("lifegen-paused", "(prefers-reduced-motion: reduce)");
dark.follow((isOn) => { document.documentElement.dataset.scheme = isOn ? "dark" : "light"; });
