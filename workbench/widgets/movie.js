const REPORT_MS = 60;

function render({ model, el }) {
  const canvas = add(add(el, "div", { className: "wb-picture" }), "canvas");
  const bar = add(el, "div", { className: "wb-slider" });
  const button = add(bar, "button", { onclick: () => play(!model.get("playing")) });
  const scrub = add(bar, "input", { type: "range", ariaLabel: "Moment of the film" });
  bar.dataset.lmSuppressShortcuts = "true";
  let [film, frame, drawn, origin, reported, request] = [null, model.get("frame"), null, null, 0, 0];

  function report() {
    model.set("frame", frame);
    model.save_changes();
  }

  function play(playing) {
    origin = null;
    model.set("playing", playing);
    report();
  }

  scrub.oninput = () => {
    frame = Number(scrub.value);
    play(false);
  };

  function tick(now) {
    request = requestAnimationFrame(tick);
    if (!film || !el.offsetParent) return;
    if (model.get("playing")) frame = film.frameAt(now - (origin ??= now - film.timeOf(frame)));
    if (model.get("follow") && now - reported > REPORT_MS && frame !== model.get("frame")) {
      reported = now;
      report();
    }
    if (drawn === frame) return;
    film.draw(canvas, (drawn = frame));
    Object.assign(scrub, { max: film.count - 1, value: frame });
    scrub.style.setProperty("--wb-filled", `${(100 * frame) / scrub.max}%`);
  }

  async function load() {
    const bytes = model.get("film");
    const loaded = bytes.byteLength ? new Film(await inflate(bytes)) : null;
    if (bytes === model.get("film")) [film, drawn] = [loaded, null];
  }

  const label = () => (button.textContent = model.get("playing") ? "Pause" : "Play");
  model.on("change:film", load);
  model.on("change:playing", label);
  load();
  label();
  request = requestAnimationFrame(tick);
  return () => cancelAnimationFrame(request);
}

export default { render };
