import { add } from "./dom.js";

const part = (parent, tag, className, textContent = "") => add(parent, tag, { className, textContent });

function render({ model, el }) {
  const board = part(el, "div", "wb-board");
  board.title = model.get("hint");
  function show() {
    const rows = model.get("rows");
    board.replaceChildren();
    board.classList.toggle("wb-several", rows.length > 1);
    if (!rows.length) part(board, "p", "wb-waiting", model.get("waiting"));
    for (const [index, row] of rows.entries()) {
      const head = part(board, "div", "wb-contestant");
      head.classList.toggle("wb-chosen", index === model.get("chosen"));
      head.onpointerdown = () => model.send({ choose: index });
      add(head, "span", { className: "wb-name", textContent: row.name, title: row.name });
      part(head, "span", "wb-decision", row.decision);
      row.cells.forEach((cell, bay) => {
        const box = part(board, "div", cell.picked ? "wb-cell wb-picked" : "wb-cell");
        box.style.setProperty("--wb-colour", model.get("colours")[bay]);
        box.style.setProperty("--wb-bar", `${100 * cell.bar}%`);
        part(box, "span", "wb-unit", row.unit);
        add(box, "span", { className: "wb-score", textContent: cell.text, title: cell.exact });
      });
    }
  }
  const showStale = () => board.classList.toggle("wb-stale", model.get("stale") && model.get("rows").length > 0);
  model.on("change:rows", show);
  model.on("change:chosen", show);
  model.on("change:waiting", show);
  model.on("change:stale", showStale);
  show();
  showStale();
}

export default { render };
