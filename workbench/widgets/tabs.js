function render({ model, el }) {
  el.role = "tablist";
  const tabs = model.get("titles").map((title) => {
    const onclick = () => model.send({ choose: title });
    return add(el, "button", { textContent: title, role: "tab", onclick });
  });
  const show = () => tabs.forEach((tab) => (tab.ariaSelected = model.get("shown").includes(tab.textContent)));
  model.on("change:shown", show);
  show();
}

export default { render };
