import { add, nextFrame } from "./dom.js";
import { Film } from "./film.js";
import { fullScreenSwitch } from "./full_screen.js";
import { HOW_TO_RESTART, comeIntoView, inApp } from "./host.js";
import { inflate, paint } from "./pictures.js";
import { PAGE, STORE, copyOf, download, keep, lineCount } from "./run_copies.js";
import { DOUBLE_TAP_MS, showStart } from "./start_screen.js";

const BLANK_MS = 250;
const SILENCE_MS = 5000;
const IDLE_MS = 60_000;
// Input is not an answer if it comes sooner than anyone can see.
const SOONEST_MS = 120;
const LARGEST_PIXELATED = 128;

const SILENT =
  "Python is not answering. Your trials are safe in this browser: press Download trials. " +
  `To go on, ${HOW_TO_RESTART} and choose Continue.`;
const TAKEN = "That run has gone on in another tab. To bring it back here, choose Continue.";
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

const toTenths = (ms) => Math.max(0, Math.round(ms * 10) / 10);

function render({ model, el }) {
  const root = add(el, "div", { className: "wb-screen", tabIndex: 0 });
  root.dataset.lmSuppressShortcuts = "true";
  const top = add(root, "div", { className: "wb-screen-top" });
  const owner = add(top, "div", { className: "wb-owner" });
  const who = add(owner, "strong");
  add(owner, "button", { textContent: "Not you?", title: "Leave this run as it is", onclick: () => leave() });
  const progress = add(owner, "progress");
  const count = add(owner, "span");
  const pauseButton = add(top, "button", { textContent: "Pause", title: "Esc", onclick: () => pause() });
  const downloadButton = add(top, "button", { textContent: "Download trials", onclick: () => download(copy) });
  const fullScreenButton = add(top, "button", { textContent: "Full screen", onclick: () => switchFullScreen() });
  const alert = add(root, "p", { className: "wb-screen-alert", role: "alert", hidden: true, onclick: () => say("") });
  const body = add(root, "div", { className: "wb-screen-body" });

  let view;
  let copy = null; // Of the run that this page has open.
  let choices = [];
  let paused = true;
  let answeredAt = -Infinity;
  let tappedAt = -Infinity;
  let showing = 0; // It counts what has been shown, so that a late step of something older can tell.
  let silence, idle, animation;
  let toldUnsaved = false;

  const switchFullScreen = fullScreenSwitch(root, (on) => {
    fullScreenButton.textContent = on ? "Leave full screen" : "Full screen";
    root.focus({ preventScroll: true });
    if (!on) pause();
  });

  function say(text) {
    Object.assign(alert, { textContent: text, hidden: !text });
  }

  function send(action, fields, buffers) {
    choices = [];
    clearTimeout(silence);
    silence = setTimeout(() => say(SILENT), SILENCE_MS);
    try {
      model.send({ action, page: PAGE, number: view.number, ...fields }, undefined, buffers);
    } catch {
      say(SILENT);
    }
  }

  function clear(state) {
    showing++;
    choices = [];
    clearTimeout(idle);
    cancelAnimationFrame(animation);
    root.dataset.state = state;
  }

  // The page lets go at once, so that the next student sees nothing of the run even if Python is slow or gone.
  function leave(message = "") {
    send("leave");
    clearTimeout(silence);
    view = { ...view, holder: null };
    showForm();
    say(message);
  }

  function showForm() {
    const class_code = copy?.class_code ?? model.get("form").class_code;
    copy = null;
    paused = true;
    clear("start");
    owner.hidden = pauseButton.hidden = downloadButton.hidden = true;
    showStart(body, { ...model.get("form"), class_code }, send, say);
  }

  function updateCopy(text) {
    const { run, name, pseudonym, class_code, progress } = view;
    const size = copy?.size ?? copyOf(run)?.size;
    copy = { task: model.get("form").task, name, pseudonym, class_code, progress, text, size };
    keep(run, copy);
  }

  function takeNewRows() {
    const known = view.lines - lineCount(view.added);
    const held = copy?.text ?? "";
    if (known === 0) return updateCopy(view.added);
    if (lineCount(held) === known) return updateCopy(held + view.added);
    updateCopy(held);
    if (lineCount(held) !== view.lines) model.send({ action: "file", page: PAGE });
  }

  // The state is named only once the choices are live. Returns the box for the pictures.
  function layOut(state, { heading, text, choices: offered }, choose, liveAt = 0) {
    clear("showing");
    body.replaceChildren();
    add(body, "h2", { textContent: heading });
    if (text) add(body, "p", { textContent: text });
    const pictures = add(body, "div", { className: "wb-pictures" });
    const row = add(body, "div", { className: "wb-choices" });
    const buttons = offered.map(({ label }, index) => {
      const onclick = (event) => choices[index]?.act(event);
      return add(row, "button", { textContent: label, tabIndex: -1, disabled: true, onclick });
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
    const trialInView = copy && view.kind === "trial" && root.dataset.state !== "waiting";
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
    if (view.one_size) copy.size ??= body.querySelector("figure").getBoundingClientRect().width;
    if (view.kind === "trial") {
      const cells = view.open_row.map(([name, cell]) => answer[name] ?? cell);
      copy.pending = cells.join(",") + "\n";
      keep(view.run, copy);
      for (const canvas of body.querySelectorAll("canvas")) canvas.style.visibility = "hidden";
    }
    paused = false;
    send("respond", answer);
  }

  // Stimuli are decoded and painted first, then revealed together on one frame, whose time is the onset.
  async function showScreen() {
    clear("waiting");
    const mine = showing;
    const { film, canvases } = await paintedCanvases(view, model.get("pixels"));
    root.dataset.readyMs = performance.now() - answeredAt;
    let onset = await nextFrame();
    while (view.kind === "trial" && onset < answeredAt + BLANK_MS) onset = await nextFrame();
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
    if (!copy.size) {
      if (view.kind === "trial") say(ELSEWHERE);
      return;
    }
    pictures.style.setProperty("--wb-studied", `${copy.size}px`);
    const shrunk = pictures.firstChild.getBoundingClientRect().width < 0.95 * copy.size;
    if (shrunk) say(SHRUNK);
    else if (alert.textContent === SHRUNK) say("");
  }

  // The phone was turned, or the app has come back to this page.
  let width = 0;
  const resizes = new ResizeObserver(() => {
    const before = width;
    width = root.clientWidth;
    if (!copy || !width || view.kind === "end") return;
    const pictures = body.querySelector(".wb-one-size");
    if (pictures) holdSize(pictures);
    if (!before && inApp()) root.focus({ preventScroll: true });
    if (width !== before && root.contains(document.activeElement)) root.scrollIntoView({ block: "nearest" });
  });
  resizes.observe(root);

  function show() {
    const before = view;
    view = model.get("view");
    clearTimeout(silence);
    if (!view.run || view.holder !== PAGE) {
      if (copy) say(view.run === before.run ? TAKEN : "");
      if (copy || !before) showForm();
      return;
    }
    if (view.run !== before?.run) copy = null;
    if (!copy && before) {
      root.focus({ preventScroll: true });
      root.scrollIntoView({ block: "nearest" });
    }
    takeNewRows();
    showStatus();
    if (view.kind !== "end") return showScreen();
    switchFullScreen(false);
    const lastPage = { ...view, choices: [{ label: "Another run", keys: [] }] };
    const pictures = layOut("end", lastPage, () => leave());
    pictures.remove();
  }

  function showStatus() {
    const unsaved =
      `The server cannot save your trials (${view.unsaved}). ` +
      "This browser has them all: go on, and press Download trials at the end.";
    const remind = view.unsaved && (!toldUnsaved || view.kind === "end");
    toldUnsaved = Boolean(view.unsaved);
    say(view.error ?? (remind ? unsaved : ""));
    if (view.error || remind) paused = true;
    owner.hidden = downloadButton.hidden = false;
    pauseButton.hidden = view.kind === "end";
    pauseButton.disabled = view.kind !== "trial";
    downloadButton.disabled = view.lines < 2;
    who.textContent = who.title = `${view.pseudonym} · ${view.class_code}`;
    const [done, total] = view.progress;
    Object.assign(progress, { max: total, value: done });
    count.textContent = `${done} of ${total}`;
  }

  model.on("msg:custom", ({ page, text, refusal }) => {
    if (page !== PAGE) return;
    if (text && copy) updateCopy(text);
    if (!refusal) return;
    clearTimeout(silence);
    if (!body.querySelector("form")) showForm();
    say(refusal);
  });

  function onStorage({ key }) {
    if (!copy || key !== STORE + view.run) return;
    const stored = copyOf(view.run);
    if (stored?.page !== PAGE) leave(stored ? TAKEN : "");
  }
  addEventListener("storage", onStorage);

  // No key may reach the notebook, where it would edit or delete cells.
  root.addEventListener("keydown", (event) => {
    event.stopPropagation();
    const inField = event.target.matches("input[type=text]");
    if (inField && event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      return event.target.form.requestSubmit();
    }
    if (!copy || event.key === "Tab" || event.ctrlKey || event.metaKey) return;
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

  model.on("change:view", show);
  show();
  comeIntoView(el);
  return () => {
    clear("closed");
    clearTimeout(silence);
    resizes.disconnect();
    removeEventListener("storage", onStorage);
  };
}

export default { render };
