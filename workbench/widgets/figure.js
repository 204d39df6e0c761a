const BASE_FONT = 13;
const RETRY_MS = 4000;

// One copy of plotly.js serves the page. Any figure that is still waiting asks again, since the one
// that asked first may have been closed, or its kernel restarted.
const library = (globalThis.workbenchPlotly ??= { asked: -Infinity });
library.ready ??= new Promise((resolve) => (library.resolve = resolve));

function askForLibrary(model) {
  if (library.received || performance.now() - library.asked < RETRY_MS) return;
  library.asked = performance.now();
  model.send({ library: true });
}

async function receiveLibrary(gzipped) {
  if (library.received) return;
  library.received = true;
  const stream = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  const module = {};
  new Function("module", "exports", "define", await new Response(stream).text())(module, {}, undefined);
  library.resolve(module.exports ?? globalThis.Plotly);
}

// Figures are written for 13 px type, in INK on PAPER. Sizes grow with the page's type, so that a
// projector gets thicker lines too, and those two colours follow its theme.
const INK = "#222222";
const PAPER = "#ffffff";
const SIZES = new Set(["size", "width", "l", "r", "t", "b", "standoff", "thickness", "xshift", "yshift"]);

function themed(spec, scale, ink, paper) {
  return JSON.parse(spec, (key, value) => {
    if (key === "text" && typeof value === "string") return value.replaceAll(`color:${INK}`, `color:${ink}`);
    if (key.endsWith("color")) return value === INK ? ink : value === PAPER ? paper : value;
    return SIZES.has(key) && typeof value === "number" ? value * scale : value;
  });
}

async function download(model, name) {
  const figure = themed(model.get("spec"), 1, INK, PAPER);
  const image = { format: "svg", width: 720, height: Math.max(480, fitLayout(figure.layout, 720, 1)) };
  const url = await (await library.ready).toImage(figure, image);
  Object.assign(document.createElement("a"), { href: url, download: `${name}.svg` }).click();
}

function initialize({ model }) {
  model.on("msg:custom", (message, buffers) => {
    if (message.library) receiveLibrary(buffers[0]);
    if (message.download) download(model, message.download);
  });
}

function render({ model, el }) {
  const plot = add(el, "div");
  plot.className = "wb-plot";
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
      const Plotly = await library.ready;
      while (dirty && !removed) {
        await nextFrame();
        dirty = false;
        if (!model.get("spec") || !el.clientWidth || removed) continue;
        const style = getComputedStyle(el);
        const paper = style.getPropertyValue("--wb-paper").trim() || PAPER;
        const scale = parseFloat(style.fontSize) / BASE_FONT;
        const { data, layout } = themed(model.get("spec"), scale, style.color, paper);
        const least = fitLayout(layout, el.clientWidth, scale, Boolean(el.closest(".wb-full")));
        strut.style.height = `${Math.ceil(least)}px`;
        layout.height = el.clientHeight;
        await Plotly.react(plot, data, layout, { displayModeBar: false, doubleClick: false, showTips: false });
        untangle(plot);
        if (!listening) {
          plot.on("plotly_click", ({ points: [{ x, y, customdata }] }) => model.send({ click: { x, y, customdata } }));
          listening = true;
        }
        showStale();
      }
    } finally {
      drawing = false;
    }
  }

  function showStale() {
    if (model.get("stale") || !dirty) plot.classList.toggle("wb-stale", model.get("stale"));
  }

  model.on("change:spec", draw);
  model.on("change:stale", () => queueMicrotask(showStale));
  const resizes = new ResizeObserver(draw);
  resizes.observe(el);
  const themes = new MutationObserver(draw);
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
  const systemTheme = matchMedia("(prefers-color-scheme: dark)");
  systemTheme.addEventListener("change", draw);
  askForLibrary(model);
  const retries = setInterval(() => (library.received ? clearInterval(retries) : askForLibrary(model)), 500);

  return () => {
    removed = true;
    clearInterval(retries);
    resizes.disconnect();
    themes.disconnect();
    systemTheme.removeEventListener("change", draw);
    library.ready.then((Plotly) => Plotly.purge(plot));
  };
}

export default { initialize, render };
