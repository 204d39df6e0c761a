// A plotly figure that follows its box, the page's theme and its type size.

import { add, nextFrame } from "./dom.js";
import { saveUrl } from "./downloads.js";
import { fitLayout, untangle } from "./figure_fit.js";
import { plotlyReady } from "./plotly_library.js";

const BASE_FONT = 13;
const PLOT_CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };

// Figures are written for 13 px type, in INK on PAPER. Sizes grow with the page's type, so that a
// projector gets thicker lines too, and those two colours follow its theme.
const INK = "#222222";
const PAPER = "#ffffff";
const SIZES = new Set(["size", "width", "l", "r", "t", "b", "standoff", "thickness", "xshift", "yshift"]);

function themed(spec, scale, ink, paper) {
  return JSON.parse(spec, (key, value) => {
    if (key === "text" && typeof value === "string") return value.replaceAll(`color:${INK}`, `color:${ink}`);
    if (key.endsWith("color") && value === INK) return ink;
    if (key.endsWith("color") && value === PAPER) return paper;
    if (SIZES.has(key) && typeof value === "number") return value * scale;
    return value;
  });
}

export async function saveFigure(spec, name) {
  const figure = themed(spec, 1, INK, PAPER);
  const width = 720;
  const height = Math.max(480, fitLayout(figure.layout, width, 1));
  const Plotly = await plotlyReady;
  const url = await Plotly.toImage(figure, { format: "svg", width, height });
  saveUrl(`${name}.svg`, url);
}

export function figureView(el, onClick = () => {}) {
  let spec = "";
  let stale = false;
  const plot = add(el, "div", { className: "wb-plot" });
  const strut = add(el, "div");
  let dirty = false;
  let drawing = false;
  let removed = false;
  let listening = false;

  // Only the newest state is drawn, at most once a frame, so there is never a backlog.
  async function draw() {
    dirty = true;
    if (drawing) return;
    drawing = true;
    try {
      const Plotly = await plotlyReady;
      while (dirty && !removed) {
        await nextFrame();
        dirty = false;
        if (!spec || !el.clientWidth || removed) continue;
        const style = getComputedStyle(el);
        const paper = style.getPropertyValue("--wb-paper").trim() || PAPER;
        const scale = parseFloat(style.fontSize) / BASE_FONT;
        const { data, layout } = themed(spec, scale, style.color, paper);
        const isFull = Boolean(el.closest(".wb-full"));
        const leastHeight = fitLayout(layout, el.clientWidth, scale, isFull);
        strut.style.height = `${Math.ceil(leastHeight)}px`;
        layout.height = el.clientHeight;
        await Plotly.react(plot, data, layout, PLOT_CONFIG);
        untangle(plot);
        plot.classList.toggle("wb-draggable", Boolean(layout.meta?.is_draggable));
        if (!listening) {
          plot.on("plotly_click", reportClick);
          listening = true;
        }
        showStale();
      }
    } finally {
      drawing = false;
    }
  }

  function reportClick({ points }) {
    const { x, y, customdata } = points[0];
    onClick({ x, y, customdata });
  }

  // A figure whose `meta` asks for it reports the x under the pointer, at most once a frame, while it is dragged.
  let draggedTo = null;
  async function reportDrag({ clientX, pointerId, type, isPrimary, button }) {
    if (!plot.classList.contains("wb-draggable") || !isPrimary) return;
    if (type === "pointerdown" && button === 0) plot.setPointerCapture(pointerId);
    if (!plot.hasPointerCapture(pointerId)) return;
    const isWaiting = draggedTo !== null;
    draggedTo = clientX;
    if (isWaiting) return;
    await nextFrame();
    const { xaxis } = plot._fullLayout;
    const pixel = draggedTo - plot.getBoundingClientRect().left - xaxis._offset;
    draggedTo = null;
    onClick({ x: xaxis.p2d(Math.min(Math.max(pixel, 0), xaxis._length)) });
  }
  for (const type of ["pointerdown", "pointermove"]) plot.addEventListener(type, reportDrag);

  function showStale() {
    if (stale || !dirty) plot.classList.toggle("wb-stale", stale);
  }

  const resizes = new ResizeObserver(draw);
  resizes.observe(el);
  const themes = new MutationObserver(draw);
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
  const systemTheme = matchMedia("(prefers-color-scheme: dark)");
  systemTheme.addEventListener("change", draw);

  function show(next) {
    if (next === spec) return;
    spec = next;
    draw();
  }

  function setStale(next) {
    stale = next;
    queueMicrotask(showStale);
  }

  function close() {
    removed = true;
    resizes.disconnect();
    themes.disconnect();
    systemTheme.removeEventListener("change", draw);
    plotlyReady.then((Plotly) => Plotly.purge(plot));
  }
  return { show, setStale, close };
}
