// The screen on which a person is tested, in the notebook and on a phone in the classroom. It times her responses.

import { add, nextFrame } from "./dom.js";
import { Film } from "./film.js";
import { fullScreenSwitch } from "./full_screen.js";
import { inApp } from "./host.js";
import { inflate, paint } from "./pictures.js";

export const DOUBLE_TAP_MS = 500;
const BLANK_MS = 250;
const IDLE_MS = 60_000;
// Input is not an answer if it comes sooner than anyone can see.
const SOONEST_MS = 120;
const LARGEST_PIXELATED = 128;

const SHRUNK = "The pictures are smaller than when you studied. Turn the screen back, or go to full screen.";
const ELSEWHERE =
  "You studied on another screen, so the pictures may be larger or smaller. Judge a wire's size by its frame.";

async function paintedCanvases(view, pixels) {
  const buffer = await inflate(pixels);
  if (view.film) {
    const film = new Film(buffer);
    const canvas = document.createElement("canvas");
    film.draw(canvas, 0);
    return { film, canvases: [canvas] };
  }
  let offset = 0;
  const canvases = view.sizes.map((size) => {
    const canvas = document.createElement("canvas");
    paint(canvas, new Uint8Array(buffer, offset, size * size), size);
    offset += size * size;
    canvas.classList.toggle("wb-pixelated", size <= LARGEST_PIXELATED);
    return canvas;
  });
  return { film: null, canvases };
}

// A phone has no keys to name.
function labelOf({ label, keys }) {
  if (!matchMedia("(hover: none) and (pointer: coarse)").matches) return label;
  const hints = keys.map((key) => (key === " " ? " (space)" : ` (${key.toUpperCase()})`));
  return hints.reduce((text, hint) => text.replace(hint, ""), label);
}

const toTenths = (ms) => Math.max(0, Math.round(ms * 10) / 10);

// The host has `respond(answer)` and `leave()`, and `studiedSize()` and `keepStudiedSize(px)` for the run in view.
// With `download()` there is a button for that, and with `again` a button of that name at the end, which leaves.
export function trialView(el, host) {
  const root = add(el, "div", { className: "wb-screen", tabIndex: 0 });
  root.dataset.lmSuppressShortcuts = "true";
  const top = add(root, "div", { className: "wb-screen-top" });
  const owner = add(top, "div", { className: "wb-owner" });
  const who = add(owner, "strong");
  add(owner, "button", { textContent: "Not you?", title: "Leave this run as it is", onclick: () => host.leave() });
  const progress = add(owner, "progress");
  const count = add(owner, "span");
  const pauseButton = add(top, "button", { textContent: "Pause", title: "Esc", onclick: () => pause() });
  const downloadButton = add(top, "button", { textContent: "Download trials", onclick: () => host.download() });
  const fullScreenButton = add(top, "button", { textContent: "Full screen", onclick: () => switchFullScreen() });
  const alert = add(root, "p", { className: "wb-screen-alert", role: "alert", hidden: true, onclick: () => say("") });
  const body = add(root, "div", { className: "wb-screen-body" });

  let view = null; // Of the run that is open.
  let pixels;
  let choices = [];
  let paused = true;
  let answeredAt = -Infinity;
  let tappedAt = -Infinity;
  let showing = 0; // It counts what has been shown, so that a late step of something older can tell.
  let idle, animation;

  const switchFullScreen = fullScreenSwitch(root, (on) => {
    fullScreenButton.textContent = on ? "Leave full screen" : "Full screen";
    root.focus({ preventScroll: true });
    if (!on) pause();
  });

  function say(text) {
    Object.assign(alert, { textContent: text, hidden: !text });
  }

  function unsay(text) {
    if (alert.textContent === text) say("");
  }

  function clear(state) {
    showing++;
    choices = [];
    clearTimeout(idle);
    cancelAnimationFrame(animation);
    root.dataset.state = state;
  }

  // Returns the box for a start form.
  function showNoRun() {
    view = null;
    paused = true;
    clear("start");
    owner.hidden = pauseButton.hidden = downloadButton.hidden = true;
    return body;
  }

  // The state is named only once the choices are live. Returns the box for the pictures.
  function layOut(state, { heading, text, choices: offered }, choose, liveAt = 0) {
    clear("showing");
    body.replaceChildren();
    add(body, "h2", { textContent: heading });
    if (text) add(body, "p", { textContent: text });
    const pictures = add(body, "div", { className: "wb-pictures" });
    const row = add(body, "div", { className: "wb-choices" });
    const buttons = offered.map((choice, index) => {
      const onclick = (event) => choices[index]?.act(event);
      return add(row, "button", { textContent: labelOf(choice), tabIndex: -1, disabled: true, onclick });
    });
    const mine = showing;
    // The second half of a double tap is not an answer.
    const from = Math.max(liveAt, tappedAt + DOUBLE_TAP_MS);
    setTimeout(() => {
      if (mine !== showing) return;
      choices = offered.map((choice) => ({ ...choice, act: (event) => act(choice, event) }));
      for (const button of buttons) button.disabled = false;
      root.dataset.state = state;
    }, from - performance.now());

    function act(choice, event) {
      if (event.type === "click") tappedAt = event.timeStamp;
      answeredAt = event.timeStamp;
      clear("waiting");
      choose(choice, event);
    }
    return pictures;
  }

  function pause() {
    const wasPaused = paused;
    paused = true;
    const trialInView = view?.kind === "trial" && root.dataset.state !== "waiting";
    if (trialInView && !wasPaused) showPaused();
  }

  function showPaused() {
    const page = {
      heading: `Paused: ${view.pseudonym}'s run`,
      text: "The trial is hidden until you go on. If this is not your run, choose “Not you?” above.",
      choices: [{ label: "Go on (space)", keys: [" ", "Enter"] }],
    };
    layOut("paused", page, () => {
      paused = false;
      showScreen();
    });
  }

  function respond(choice, event, onset) {
    const answer = { response: choice.value, rt_ms: toTenths(event.timeStamp - onset), onset_ms: toTenths(onset) };
    if (view.one_size && !host.studiedSize()) {
      host.keepStudiedSize(body.querySelector("figure").getBoundingClientRect().width);
    }
    if (view.kind === "trial") {
      for (const canvas of body.querySelectorAll("canvas")) canvas.style.visibility = "hidden";
    }
    paused = false;
    host.respond(answer);
  }

  // Stimuli are decoded and painted first, then revealed together on one frame, whose time is the onset.
  async function showScreen() {
    clear("waiting");
    const mine = showing;
    const { film, canvases } = await paintedCanvases(view, pixels);
    root.dataset.readyMs = performance.now() - answeredAt;
    let onset = await nextFrame();
    while (view?.kind === "trial" && onset < answeredAt + BLANK_MS) onset = await nextFrame();
    if (mine !== showing) return;
    if (paused && view.kind === "trial") return showPaused();
    const choose = (choice, event) => respond(choice, event, onset);
    const pictures = layOut(view.kind, view, choose, onset + SOONEST_MS);
    canvases.forEach((canvas, index) => {
      const figure = add(pictures, "figure");
      figure.append(canvas);
      add(figure, "figcaption", { textContent: view.captions[index] ?? "" });
      if (canvases.length === view.choices.length) figure.onclick = (event) => choices[index]?.act(event);
    });
    if (view.one_size) holdSize(pictures);
    root.dataset.number = view.number;
    if (view.kind === "trial") idle = setTimeout(pause, IDLE_MS);
    function play(now) {
      film.draw(canvases[0], film.frameAt(now - onset));
      animation = requestAnimationFrame(play);
    }
    if (film) play(onset);
  }

  function holdSize(pictures) {
    pictures.classList.add("wb-one-size");
    const studied = host.studiedSize();
    if (!studied) {
      if (view.kind === "trial") say(ELSEWHERE);
      return;
    }
    pictures.style.setProperty("--wb-studied", `${studied}px`);
    const shrunk = pictures.firstChild.getBoundingClientRect().width < 0.95 * studied;
    if (shrunk) say(SHRUNK);
    else unsay(SHRUNK);
  }

  // The phone was turned, or the app has come back to this page.
  let width = 0;
  const resizes = new ResizeObserver(() => {
    const before = width;
    width = root.clientWidth;
    if (!view || !width || view.kind === "end") return;
    const pictures = body.querySelector(".wb-one-size");
    if (pictures) holdSize(pictures);
    if (!before && inApp()) root.focus({ preventScroll: true });
    if (width !== before && root.contains(document.activeElement)) root.scrollIntoView({ block: "nearest" });
  });
  resizes.observe(root);

  // With `pauseFirst`, a trial stays hidden until she goes on.
  function show(next, nextPixels, { label, canDownload = false, pauseFirst = false, takeFocus = false }) {
    view = next;
    pixels = nextPixels;
    paused ||= pauseFirst;
    if (takeFocus) {
      root.focus({ preventScroll: true });
      root.scrollIntoView({ block: "nearest" });
    }
    showStatus(label, canDownload);
    if (view.kind !== "end") return showScreen();
    switchFullScreen(false);
    const lastPage = { ...view, choices: host.again ? [{ label: host.again, keys: [] }] : [] };
    const pictures = layOut("end", lastPage, () => host.leave());
    pictures.remove();
  }

  function showStatus(label, canDownload) {
    owner.hidden = false;
    pauseButton.hidden = view.kind === "end";
    pauseButton.disabled = view.kind !== "trial";
    downloadButton.hidden = !host.download;
    downloadButton.disabled = !canDownload;
    who.textContent = who.title = label;
    const [done, total] = view.progress;
    Object.assign(progress, { max: total, value: done });
    count.textContent = `${done} of ${total}`;
  }

  // No key may reach the notebook, where it would edit or delete cells.
  root.addEventListener("keydown", (event) => {
    event.stopPropagation();
    const inField = event.target.matches("input[type=text]");
    if (inField && event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      return event.target.form.requestSubmit();
    }
    if (!view || event.key === "Tab" || event.ctrlKey || event.metaKey) return;
    if (event.target.closest(".wb-screen-top") && event.key === "Enter") return;
    event.preventDefault();
    if (event.key === "Escape") return pause();
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const chosen = choices.find(({ keys }) => keys.includes(key));
    if (!event.repeat) chosen?.act(event);
  });
  root.addEventListener("mousedown", (event) => {
    if (event.target.closest("form")) return;
    event.preventDefault();
    event.stopPropagation();
    root.focus({ preventScroll: true });
  });
  root.addEventListener("focusout", (event) => {
    if (!root.contains(event.relatedTarget)) pause();
  });

  function close() {
    clear("closed");
    resizes.disconnect();
  }
  return { body, say, unsay, show, showNoRun, close };
}
