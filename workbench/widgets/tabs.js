import { add } from "./dom.js";

function render({ model, el }) {
  el.role = "tablist";
  const tabs = model.get("titles").map((title) => {
    const onclick = () => model.send({ choose: title });
    return add(el, "button", { textContent: title, role: "tab", onclick });
  });
  function show() {
    for (const tab of tabs) {
      tab.ariaSelected = tab.textContent === model.get("chosen");
      tab.classList.toggle("wb-shown", model.get("shown").includes(tab.textContent));
    }
  }
  model.on("change:chosen", show);
  model.on("change:shown", show);
  show();
}

export default { render };
