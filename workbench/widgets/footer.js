function render({ model, el }) {
  el.innerHTML = `
    <p class="wb-sentence"></p>
    <p class="wb-error" role="alert"></p>
    <div class="wb-progress"><progress max="1"></progress><span>Stopped</span><button></button></div>`;
  const [sentence, error, status] = el.children;
  const [bar, stopped, button] = status.children;
  button.onclick = () => model.send({ action: model.get("stopped") ? "resume" : "cancel" });

  function show() {
    const [notice, current] = [model.get("notice"), model.get("sentence")];
    // A value stays on one line with its symbol and its unit.
    sentence.textContent = (notice || current || model.get("waiting")).replace(/ (?=cm\b|= )|(?<= =) /g, "\u00a0");
    sentence.classList.toggle("wb-stale", model.get("stale") && Boolean(current) && !notice);
    error.textContent = model.get("error");
    error.hidden = !error.textContent;
    sentence.hidden = !error.hidden;
    status.hidden = model.get("progress") === null && !model.get("stopped");
    bar.hidden = model.get("stopped");
    stopped.hidden = !bar.hidden;
    if (model.get("progress")) bar.value = model.get("progress");
    else bar.removeAttribute("value");
    button.textContent = model.get("stopped") ? "Resume" : "Cancel";
  }
  for (const name of ["sentence", "notice", "stale", "error", "progress", "stopped"]) model.on(`change:${name}`, show);
  show();
}

export default { render };
