// The buttons that copy a pattern or a config.
async function copied(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
    return true;
  } catch {  // Pages served without TLS have only the old way.
    const field = Object.assign(document.createElement("textarea"), { value: button.dataset.copy });
    button.after(field);
    field.select();
    const isDone = document.execCommand("copy");
    field.remove();
    button.focus();
    return isDone;
  }
}

addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const label = button.dataset.label ??= button.textContent;
  const isDone = await copied(button);
  button.ariaLive = "polite";
  button.textContent = isDone ? "Copied" : "Copy failed";
  setTimeout(() => { button.textContent = label; }, isDone ? 1500 : 4000);
});
