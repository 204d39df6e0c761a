import { add } from "./dom.js";
import { paint } from "./pictures.js";

function render({ model, el }) {
  const grid = add(el, "div", { className: "wb-tiles" });
  let queued = false;

  function draw() {
    queued = false;
    const tiles = model.get("tiles");
    const { buffer, byteOffset } = model.get("pixels");
    grid.classList.toggle("wb-stale", model.get("stale"));
    grid.classList.toggle("wb-sheet", model.get("columns") > 0);
    grid.style.setProperty("--wb-columns", model.get("columns") || tiles.length);
    if (grid.children.length !== tiles.length) {
      grid.innerHTML = "<figure><figcaption></figcaption><canvas></canvas></figure>".repeat(tiles.length);
    }
    let offset = byteOffset;
    tiles.forEach(({ image: size, caption, bar, picked }, index) => {
      const figure = grid.children[index];
      figure.firstChild.textContent = figure.title = caption;
      figure.classList.toggle("wb-picked", picked);
      figure.classList.toggle("wb-barred", bar !== null);
      figure.style.setProperty("--wb-bar", `${100 * bar}%`);
      paint(figure.lastChild, new Uint8Array(buffer, offset, size * size), size);
      offset += size * size;
    });
  }

  function queue() {
    if (!queued) requestAnimationFrame(draw);
    queued = true;
  }
  for (const name of ["tiles", "pixels", "stale"]) model.on(`change:${name}`, queue);
  queue();
}

export default { render };
