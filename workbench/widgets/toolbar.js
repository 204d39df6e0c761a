import { add } from "./dom.js";
import { saveText } from "./downloads.js";
import { fullScreenSwitch } from "./full_screen.js";
import { SILENT, comeIntoView } from "./host.js";
import { fit } from "./lab_fit.js";

const SILENCE_MS = 6000;
const ACTIONS = [
  ["reset", "Reset", "Go back to how the lab opened"],
  ["code", "Code", "Show the Python that gives these numbers"],
  ["numbers", "↓ CSV", "Download the numbers behind the plots in view"],
  ["figures", "↓ SVG", "Download the plots in view"],
];
const LAYOUTS = [
  {
    panes: 0,
    className: "wb-no-plots",
    textContent: "Stage only",
    title: "Hide the plots, and give the stage their room",
  },
  {
    panes: 2,
    className: "wb-two-tabs",
    textContent: "Two tabs",
    title: "Show the last two side by side. The sentence, Code and downloads follow the underlined one",
  },
];

function initialize({ model }) {
  model.on("msg:custom", (message, buffers) => {
    if (message.download) saveText(message.download, buffers);
  });
}

// JupyterLab cancels Enter in a cell's text boxes, so they would report only once the focus had left them.
function commitOnEnter({ key, target, isComposing }) {
  if (key !== "Enter" || isComposing || !target.matches("input[type=text]")) return;
  target.dispatchEvent(new Event("change", { bubbles: true }));
}

function render({ model, el }) {
  const lab = () => el.closest(".wb-lab");
  add(el, "strong", { textContent: model.get("heading") });
  const presets = add(el, "select", { title: "Settings that each make a point", ariaLabel: "Presets" });
  add(presets, "option", { value: "", textContent: "Presets…", hidden: true });
  for (const name of model.get("presets")) add(presets, "option", { value: name, textContent: name });
  presets.onchange = () => model.send({ action: "preset", value: presets.value });
  const actions = new Map();
  for (const [action, textContent, title] of ACTIONS) {
    const onclick = () => model.send({ action });
    actions.set(action, add(el, "button", { textContent, title, onclick }));
  }

  function setPanes(panes) {
    model.set("panes", panes);
    model.save_changes();
  }
  const layouts = new Map();
  for (const { panes, ...look } of LAYOUTS) {
    const onclick = () => setPanes(model.get("panes") === panes ? 1 : panes);
    layouts.set(panes, add(el, "button", { ...look, onclick }));
  }
  const fullScreen = add(el, "button", { textContent: "Full screen", title: "For a projector. Esc leaves it" });

  const code = add(el, "div", { className: "wb-code" });
  const source = add(code, "textarea", { readOnly: true, wrap: "off", ariaLabel: "Python code" });
  source.dataset.lmSuppressShortcuts = "true";
  const buttons = add(code, "div");
  function copyCode() {
    source.select();
    document.execCommand("copy");
  }
  add(buttons, "button", { textContent: "Copy", onclick: copyCode });
  add(buttons, "button", { textContent: "Close", onclick: () => model.send({ action: "code" }) });

  const silent = add(el, "div", {
    className: "wb-silent",
    role: "alert",
    hidden: true,
    textContent: SILENT,
    onclick: () => (silent.hidden = true),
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
    for (const [panes, button] of layouts) button.ariaPressed = model.get("panes") === panes;
    for (const [action, button] of actions) button.disabled = model.get("unavailable").includes(action);
  }
  for (const name of ["preset", "code", "panes", "unavailable"]) model.on(`change:${name}`, show);
  // The list goes back to what the lab holds, in case the preset is refused.
  presets.addEventListener("change", show);
  show();

  function attach() {
    for (const type of ["pointerdown", "keydown"]) lab().addEventListener(type, ping, true);
    lab().addEventListener("keydown", commitOnEnter, true);
    const switchFullScreen = fullScreenSwitch(lab(), (on) => {
      fullScreen.textContent = on ? "Leave full screen" : "Full screen";
      fit(lab());
    });
    fullScreen.onclick = () => switchFullScreen();
  }

  // The toolbar is not inside the lab until it is first laid out.
  const resizes = new ResizeObserver(() => {
    if (!lab()?.clientWidth) return;
    if (!fullScreen.onclick) attach();
    fit(lab());
    if (lab().dataset.room !== "wide") setPanes(1);
  });
  resizes.observe(el);
  comeIntoView(el);
  return () => {
    resizes.disconnect();
    clearTimeout(unanswered);
  };
}

export default { initialize, render };
