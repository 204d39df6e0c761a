// What a student sees when she has finished: her file, her result, and her class's.

import { add } from "./dom.js";
import { saveText } from "./downloads.js";
import { figureView } from "./figure_view.js";

function section(el, heading, comesIntoView = false) {
  const box = add(el, "section", { className: "wb-result" });
  add(box, "h3", { textContent: heading });
  const sentence = add(box, "p");
  const row = add(box, "div", { className: "wb-outcome" });
  const figures = [];

  function show({ sentence: text, figures: specs }) {
    sentence.textContent = text;
    if (comesIntoView && specs.length && !figures.length) {
      requestAnimationFrame(() => box.scrollIntoView({ behavior: "smooth" }));
    }
    while (figures.length < specs.length) {
      const frame = add(row, "div", { className: "wb-figure" });
      figures.push({ frame, view: figureView(frame) });
    }
    for (const { frame, view } of figures.splice(specs.length)) {
      view.close();
      frame.remove();
    }
    specs.forEach((spec, index) => figures[index].view.show(spec));
  }
  return show;
}

export function resultView(el) {
  const files = add(el, "div", { className: "wb-files" });
  const showOwn = section(el, "Your result");
  const showClass = section(el, "The class's result", true);

  function show(reply) {
    if (reply.own) showOwn(reply.own);
    if (reply.class) showClass(reply.class);
  }

  // They are held here, so they can still be saved once the room has closed.
  function offer(finished) {
    files.replaceChildren();
    for (const { name, task, text } of finished) {
      const textContent = finished.length > 1 ? `Download my trials: ${task}` : "Download my trials";
      add(files, "button", { textContent, onclick: () => saveText(name, ["\ufeff", text]) });
    }
  }

  function clear() {
    offer([]);
    showOwn({ sentence: "Working out your result…", figures: [] });
    showClass({ sentence: "", figures: [] });
  }
  clear();
  return { show, offer, clear };
}
