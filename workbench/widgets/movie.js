import { add } from "./dom.js";
import { Film } from "./film.js";
import { inflate } from "./pictures.js";

const REPORT_MS = 60;

function render({ model, el }) {
  const picture = add(el, "div", { className: "wb-picture" });
  const canvas = add(picture, "canvas");
  const bar = add(el, "div", { className: "wb-slider" });
  const button = add(bar, "button", { onclick: () => play(!model.get("playing")) });
  const scrub = add(bar, "input", { type: "range", ariaLabel: "Moment of the film" });
  bar.dataset.lmSuppressShortcuts = "true";
  let film = null;
  let frame = model.get("frame");
  let drawnFrame = null;
  let startedAt = null;
  let reportedAt = 0;
  let request = 0;

  function report() {
    model.set("frame", frame);
    model.save_changes();
  }

  function play(playing) {
    startedAt = null;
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
    if (model.get("playing")) {
      startedAt ??= now - film.timeOf(frame);
      frame = film.frameAt(now - startedAt);
    }
    if (model.get("follow") && now - reportedAt > REPORT_MS && frame !== model.get("frame")) {
      reportedAt = now;
      report();
    }
    if (drawnFrame === frame) return;
    film.draw(canvas, frame);
    drawnFrame = frame;
    Object.assign(scrub, { max: film.count - 1, value: frame });
    scrub.style.setProperty("--wb-filled", `${(100 * frame) / scrub.max}%`);
  }

  async function load() {
    const bytes = model.get("film");
    const loaded = bytes.byteLength ? new Film(await inflate(bytes)) : null;
    if (bytes !== model.get("film")) return; // A newer one has come meanwhile.
    film = loaded;
    drawnFrame = null;
  }

  function label() {
    button.textContent = model.get("playing") ? "Pause" : "Play";
  }

  model.on("change:film", load);
  model.on("change:playing", label);
  load();
  label();
  request = requestAnimationFrame(tick);
  return () => cancelAnimationFrame(request);
}

export default { render };
