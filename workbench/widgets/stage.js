import { add, create, nextFrame } from "./dom.js";
import { drawFlat, hasWebGL } from "./flat_stage.js";
import { about, inverse, multiply, normalised, rotate } from "./quaternions.js";

const X = [1, 0, 0];
const Y = [0, 1, 0];
const Z = [0, 0, 1];
const KEY_AXES = { ArrowLeft: [0, -1, 0], ArrowRight: [0, 1, 0], ArrowUp: [-1, 0, 0], ArrowDown: [1, 0, 0] };
const SHIFT_AXES = { ArrowLeft: [0, 0, 1], ArrowRight: [0, 0, -1] };
const KEY_STEP = Math.PI / 36;
const HINT = "Drag to turn, or to roll at the rim. Arrow keys turn; with Shift they roll.";

function render({ model, el }) {
  const surface = add(el, "div", { className: "wb-grip-surface", tabIndex: 0 });
  surface.setAttribute("role", "application");
  surface.setAttribute("aria-label", `3D stage. ${HINT}`);
  // Without this, JupyterLab takes the arrow keys for itself.
  surface.dataset.lmSuppressShortcuts = "true";
  const canvas = add(surface, "canvas", { className: "wb-flat" });
  const labels = add(surface, "div", { className: "wb-bay-labels" });
  const ring = add(surface, "div", { className: "wb-ring", hidden: true });
  const caption = add(surface, "div", { className: "wb-caption" });
  let drag = null;

  // The pointer in a bay's own units: the largest circle that fits in it has radius 1.
  function place(event, bay) {
    const box = surface.getBoundingClientRect();
    const width = box.width / model.get("labels").length;
    const unit = Math.min(width, box.height) / 2;
    bay ??= Math.floor((event.clientX - box.left) / width);
    const x = (event.clientX - box.left - (bay + 0.5) * width) / unit;
    const y = (box.top + box.height / 2 - event.clientY) / unit;
    return { bay, x, y, unit, width, height: box.height };
  }

  function handleUnder(at) {
    const extent = model.get("extent");
    const reach = Math.max(7 / at.unit, 0.07);
    let nearest = null;
    model.get("handles").forEach((handle, index) => {
      const [x, y, z] = rotate(model.get("quaternion"), handle).map((v) => v / extent);
      const distance = Math.hypot(x - at.x, y - at.y);
      if (at.bay === 0 && distance < (nearest?.distance ?? reach)) nearest = { index, x, y, z, distance };
    });
    return nearest;
  }

  function showRing(at, point) {
    ring.hidden = !point;
    const hand = drag ? "grabbing" : "grab";
    surface.style.cursor = point ? "crosshair" : hand;
    if (!point) return;
    const left = at.width / 2 + point.x * at.unit;
    const top = at.height / 2 - point.y * at.unit;
    ring.style.translate = `${left}px ${top}px`;
  }

  function turn(quaternion) {
    model.set("quaternion", normalised(multiply(quaternion, model.get("quaternion"))));
    model.save_changes();
  }

  // Near the centre of a bay a drag tumbles the object. Towards the rim, motion along it rolls instead,
  // and motion across it goes on tumbling, so that a long straight drag never stalls.
  function turnBetween(from, to) {
    const dx = to.x - from.x;
    const dy = to.y - from.y;
    const radius = Math.hypot(to.x, to.y);
    const roll = Math.min(Math.max((radius - 0.65) / 0.3, 0), 1);
    const tangent = roll ? { x: -to.y / radius, y: to.x / radius } : { x: 0, y: 0 };
    const alongRim = roll * (dx * tangent.x + dy * tangent.y);
    const tumbleX = dx - alongRim * tangent.x;
    const tumbleY = dy - alongRim * tangent.y;
    const axis = [-tumbleY, tumbleX, roll ? alongRim / radius : 0];
    const angle = Math.hypot(...axis);
    if (angle > 0) turn(about(axis, angle));
  }

  function moveHandle(at) {
    const point = { x: at.x + drag.handle.x - drag.start.x, y: at.y + drag.handle.y - drag.start.y };
    const position = [point.x, point.y, drag.handle.z].map((v) => v * drag.extent);
    const inObjectFrame = rotate(inverse(model.get("quaternion")), position);
    model.set("dragged", [drag.handle.index, ...inObjectFrame]);
    model.save_changes();
    showRing(at, point);
  }

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    event.preventDefault();
    surface.focus({ preventScroll: true });
    surface.setPointerCapture(event.pointerId);
    const at = place(event);
    drag = { start: at, last: at, handle: handleUnder(at), extent: model.get("extent") };
    showRing(at, drag.handle);
  });
  surface.addEventListener("pointermove", (event) => {
    const at = place(event, drag?.start.bay);
    if (!drag) return showRing(at, handleUnder(at));
    if (drag.handle) moveHandle(at);
    else turnBetween(drag.last, at);
    drag.last = at;
  });
  for (const type of ["lostpointercapture", "pointerleave"]) {
    surface.addEventListener(type, () => {
      drag = null;
      showRing(null, null);
    });
  }
  surface.addEventListener("keydown", (event) => {
    if (!(event.key in KEY_AXES)) return;
    event.preventDefault();
    event.stopPropagation();
    const rolls = event.shiftKey && event.key in SHIFT_AXES;
    const axes = rolls ? SHIFT_AXES : KEY_AXES;
    turn(about(axes[event.key], KEY_STEP));
  });

  function showLabels() {
    const spans = model.get("labels").map((text) => create("span", { textContent: text }));
    labels.replaceChildren(...spans);
    caption.textContent = model.get("caption");
  }
  model.on("change:labels", showLabels);
  model.on("change:caption", showLabels);
  showLabels();

  let queued = false;
  async function redrawFlat() {
    canvas.hidden = !model.get("flat");
    if (canvas.hidden || queued) return;
    queued = true;
    await nextFrame();
    queued = false;
    const turned = [X, Y, Z].map((axis) => rotate(model.get("quaternion"), axis));
    drawFlat(canvas, model.get("meshes"), turned, model.get("labels").length, model.get("extent"));
  }
  for (const name of ["flat", "meshes", "quaternion", "extent"]) model.on(`change:${name}`, redrawFlat);
  if (!hasWebGL()) {
    model.set("flat", true);
    model.save_changes();
  }
  redrawFlat();

  const resizes = new ResizeObserver(() => {
    if (!surface.clientWidth || !surface.clientHeight) return;
    const pixels = [surface.clientWidth, surface.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    model.set("pixels", pixels);
    model.save_changes();
    redrawFlat();
  });
  resizes.observe(surface);
  return () => resizes.disconnect();
}

export default { render };
