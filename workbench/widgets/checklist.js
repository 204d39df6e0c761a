import { create } from "./dom.js";

const LONGEST_IN_A_COLUMN = 14;

function render({ model, el }) {
  function tick() {
    for (const box of el.querySelectorAll("input")) box.checked = model.get("ticked").includes(box.value);
  }
  function list() {
    const labels = model.get("names").map((name) => {
      const label = create("label", { title: name });
      label.classList.toggle("wb-long", name.length > LONGEST_IN_A_COLUMN);
      const box = create("input", { type: "checkbox", value: name });
      // The box changes only once the lab has agreed.
      box.onclick = (event) => {
        event.preventDefault();
        model.send({ toggle: name });
      };
      label.append(box, name);
      return label;
    });
    el.replaceChildren(...labels);
    tick();
  }
  model.on("change:names", list);
  model.on("change:ticked", tick);
  list();
}

export default { render };
