import { add } from "./dom.js";

// A value stays on one line with its symbol and its unit.
const unbroken = (text) => text.replace(/ (?=cm\b|= )|(?<= =) /g, "\u00a0");

function render({ model, el }) {
  const sentence = add(el, "p", { className: "wb-sentence" });
  const messages = ["error", "notice"].map((name) => {
    const box = add(el, "div", { className: "wb-message" });
    const text = add(box, "p", { className: `wb-${name}`, role: name === "error" ? "alert" : "status" });
    function dismiss() {
      model.set(name, "");
      model.save_changes();
    }
    add(box, "button", { textContent: "×", ariaLabel: "Dismiss", title: "Dismiss", onclick: dismiss });
    return { name, box, text };
  });
  const status = add(el, "div", { className: "wb-progress" });
  const bar = add(status, "progress", { max: 1 });
  const stopped = add(status, "span", { textContent: "Stopped" });
  const button = add(status, "button");
  button.onclick = () => model.send({ action: model.get("stopped") ? "resume" : "cancel" });

  function show() {
    const current = model.get("sentence");
    sentence.textContent = unbroken(current || (model.get("stopped") ? "No result yet." : model.get("waiting")));
    sentence.classList.toggle("wb-stale", model.get("stale") && Boolean(current));
    for (const { name, box, text } of messages) {
      text.textContent = model.get(name);
      box.hidden = !text.textContent;
    }
    status.hidden = model.get("progress") === null && !model.get("stopped");
    bar.hidden = model.get("stopped");
    stopped.hidden = !bar.hidden;
    if (model.get("progress")) bar.value = model.get("progress");
    else bar.removeAttribute("value");
    button.textContent = model.get("stopped") ? "Resume" : "Cancel";
  }
  for (const name of ["sentence", "waiting", "notice", "stale", "error", "progress", "stopped"]) {
    model.on(`change:${name}`, show);
  }
  show();
}

export default { render };
