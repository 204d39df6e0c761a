// What several widgets need. It is put in front of their own source, since they cannot import.

const nextFrame = () => new Promise(requestAnimationFrame);

function paint(canvas, grey, size) {
  if (canvas.width !== size) canvas.width = canvas.height = size;
  const image = new ImageData(size, size);
  const pixels = new Uint32Array(image.data.buffer);
  for (let i = 0; i < pixels.length; i++) pixels[i] = 0xff000000 | (grey[i] * 0x010101);
  canvas.getContext("2d").putImageData(image, 0, 0);
}

function inflate(bytes) {
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

const SRGB = Uint8Array.from({ length: 4096 }, (_, i) => {
  const linear = i / 4095;
  return Math.round(255 * (linear > 0.0031308 ? 1.055 * linear ** (1 / 2.4) - 0.055 : 12.92 * linear));
});

// A film is a still background under a moving veil, under a still foreground. See `packed_film`.
class Film {
  static PERIOD_MS = 2400;

  constructor(buffer) {
    const values = new Float32Array(buffer);
    [this.size, this.count, this.gain] = values;
    const [area, run] = [this.size ** 2, this.size * this.count];
    let at = 3;
    [this.back, this.front, this.rows, this.columns] = [area, area, run, run].map((n) => values.subarray(at, (at += n)));
    this.grey = new Uint8Array(area);
  }

  // It goes out and back, easing at the ends.
  frameAt(ms) {
    return Math.round(((1 - Math.cos((2 * Math.PI * ms) / Film.PERIOD_MS)) / 2) * (this.count - 1));
  }

  timeOf(frame) {
    return (Math.acos(1 - (2 * frame) / (this.count - 1)) * Film.PERIOD_MS) / (2 * Math.PI);
  }

  draw(canvas, frame) {
    const { size, back, front, grey } = this;
    const columns = this.columns.subarray(frame * size);
    for (let y = 0, i = 0; y < size; y++) {
      const strength = this.gain * this.rows[frame * size + y];
      for (let x = 0; x < size; x++, i++) {
        grey[i] = SRGB[(Math.min(front[i] || back[i] * (1 + strength * columns[x]), 1) * 4095 + 0.5) | 0];
      }
    }
    paint(canvas, grey, size);
    canvas.dataset.frame = frame;
  }
}

function saveText(name, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const inApp = () => "voila" in document.body.dataset;
const HOW_TO_RESTART = inApp() ? "reload this page" : "run this cell again";

// An element fills the page by its class, so nothing depends on the browser granting a real full screen. As a popover
// it also escapes a notebook's clipping. Returns a function that switches, to the state given or else to the other one.
function fullScreenSwitch(element, changed) {
  const isOn = () => element.classList.contains("wb-full");
  function set(on = !isOn()) {
    if (on === isOn()) return;
    element.classList.toggle("wb-full", on);
    if (on && document.fullscreenEnabled) element.requestFullscreen().catch(lift);
    else if (on) lift();
    else if (document.fullscreenElement === element) document.exitFullscreen();
    if (!on) element.removeAttribute("popover");
    changed(on);
  }
  function lift() {
    if (!isOn() || !element.showPopover) return;
    element.popover = "manual";
    element.showPopover();
  }
  element.addEventListener("fullscreenchange", () => document.fullscreenElement === element || set(false));
  element.addEventListener("keydown", (event) => event.key === "Escape" && set(false), true);
  return set;
}

// One message over about 10 MB is dropped at the websocket without a word. `send` resolves once Python has a piece.
const PIECE = 2_000_000;

async function sendInPieces(files, send, onProgress = () => {}) {
  for (const [index, file] of files.entries()) {
    for (let start = 0; start === 0 || start < file.size; start += PIECE) {
      const piece = await file.slice(start, start + PIECE).arrayBuffer();
      await send({ file: index, name: file.name }, piece.byteLength ? [piece] : []);
      onProgress(piece.byteLength);
    }
  }
}

function acknowledgedSender(model) {
  let received = () => {};
  model.on("msg:custom", (message) => message.received && received());
  return (message, buffers) => new Promise((done) => ((received = done), model.send(message, undefined, buffers)));
}

// Run All leaves a notebook at its last cell. Its first lab is what the reader came for, so go back to it.
async function comeIntoView(el) {
  for (let frames = 0; frames < 300 && !el.closest(".jp-Notebook"); frames++) await nextFrame();
  const lab = el.closest(".wb-lab");
  if (lab && !inApp() && lab === el.closest(".jp-Notebook")?.querySelector(".wb-lab:not(.wb-menu)")) lab.scrollIntoView({ block: "nearest" });
}
