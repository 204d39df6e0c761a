const SILENCE_MS = 6000;
const ACTIONS = [
  ["reset", "Reset", "Go back to how the lab opened"],
  ["code", "Code", "Show the Python that gives these numbers"],
  ["numbers", "↓ CSV", "Download the numbers behind the plots in view"],
  ["figures", "↓ SVG", "Download the plots in view"],
];

function initialize({ model }) {
  model.on("msg:custom", (message, buffers) => {
    if (message.download) saveText(message.download, buffers);
  });
}

// The lab's layout follows its own width, not the window's, since a notebook may fill any part of it.
function fit(lab, model) {
  const full = document.fullscreenElement === lab;
  const width = lab.clientWidth;
  if (!width) return;
  const font = full ? Math.min(width / 82, lab.clientHeight / 44) : Math.min(width / 88, innerHeight / 52, 17);
  lab.style.setProperty("--wb-font", `${Math.max(13, font).toFixed(1)}px`);
  const roomy = width >= 1150 && (full || innerHeight >= 900);
  lab.dataset.room = width < 700 ? "narrow" : roomy ? "wide" : "normal";
  model.set("panes", roomy ? 2 : 1);
  model.save_changes();
}

function render({ model, el }) {
  const lab = () => el.closest(".wb-lab");
  add(el, "strong", { textContent: model.get("heading") });
  const presets = add(el, "select", { title: "Settings that each make a point", ariaLabel: "Presets" });
  add(presets, "option", { value: "", textContent: "Presets…", hidden: true });
  for (const name of model.get("presets")) add(presets, "option", { value: name, textContent: name });
  presets.onchange = () => model.send({ action: "preset", value: presets.value });
  for (const [action, textContent, title] of ACTIONS) {
    add(el, "button", { textContent, title, onclick: () => model.send({ action }) });
  }
  const fullScreen = () => (document.fullscreenElement ? document.exitFullscreen() : lab().requestFullscreen());
  add(el, "button", { textContent: "Full screen", title: "For a projector. Esc leaves it", onclick: fullScreen });

  const code = add(el, "div", { className: "wb-code" });
  const source = add(code, "textarea", { readOnly: true, wrap: "off", ariaLabel: "Python code" });
  source.dataset.lmSuppressShortcuts = "true";
  const buttons = add(code, "div");
  add(buttons, "button", { textContent: "Copy", onclick: () => (source.select(), document.execCommand("copy")) });
  add(buttons, "button", { textContent: "Close", onclick: () => model.send({ action: "code" }) });

  const silent = add(el, "div", {
    className: "wb-silent",
    role: "alert",
    hidden: true,
    textContent: "Python is not answering. It is busy with another cell or has stopped; if so, run this cell again.",
  });
  let unanswered = null;
  function ping() {
    if (unanswered !== null) return;
    unanswered = setTimeout(() => (silent.hidden = false), SILENCE_MS);
    model.send({ ping: true });
  }
  model.on("msg:custom", (message) => {
    if (!message.pong) return;
    clearTimeout(unanswered);
    unanswered = null;
    silent.hidden = true;
  });

  function show() {
    presets.value = model.get("preset");
    source.value = model.get("code");
    code.hidden = !source.value;
  }
  model.on("change:preset", show);
  model.on("change:code", show);
  show();

  // The toolbar is not inside the lab until it is first laid out.
  const resizes = new ResizeObserver(() => {
    if (!lab()) return;
    fit(lab(), model);
    for (const type of ["pointerdown", "keydown"]) lab().addEventListener(type, ping, true);
  });
  resizes.observe(el);
  comeIntoView(el);
  return () => {
    resizes.disconnect();
    clearTimeout(unanswered);
  };
}

export default { initialize, render };
