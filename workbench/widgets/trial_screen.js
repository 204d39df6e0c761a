const BLANK_MS = 250;
const SILENCE_MS = 5000;
const STORE = "workbench-run:";

// The browser's copy of each run: { task, name, pseudonym, progress, text, pending }. "pending" is the row of an answer
// that the kernel has not acknowledged. Storage may be full or forbidden, and then the copy lasts as long as the page.
const copies = (globalThis.workbenchRuns ??= new Map());

function keep(run, copy) {
  copies.set(run, copy);
  try {
    localStorage.setItem(STORE + run, JSON.stringify(copy));
  } catch {}
}

function recall() {
  try {
    for (const key of Object.keys(localStorage).filter((each) => each.startsWith(STORE))) {
      const run = key.slice(STORE.length);
      if (!copies.has(run)) copies.set(run, JSON.parse(localStorage.getItem(key)));
    }
  } catch {}
}

const wholeText = (copy) => copy.text + (copy.pending ?? "");
const lineCount = (text) => text.split("\n").length - 1;

function render({ model, el }) {
  const root = add(el, "div", { className: "wb-screen", tabIndex: 0 });
  root.dataset.lmSuppressShortcuts = "true";
  const top = add(root, "div", { className: "wb-screen-top" });
  const progress = add(top, "progress");
  const count = add(top, "span");
  const pauseButton = add(top, "button", { textContent: "Pause (Esc)", onclick: () => pause() });
  const downloadButton = add(top, "button", { textContent: "Download trials", onclick: () => download(view.run) });
  add(top, "button", {
    textContent: "Full screen",
    onclick: () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen(), root.focus()),
  });
  const alert = add(root, "p", { className: "wb-screen-alert", role: "alert", hidden: true });
  const body = add(root, "div", { className: "wb-screen-body" });

  let view, choices, silence, animation;
  let [paused, answeredAt, showing] = [true, -Infinity, 0];
  recall();

  function say(text) {
    Object.assign(alert, { textContent: text, hidden: !text });
  }

  function download(run) {
    const copy = copies.get(run);
    if (copy) saveText(copy.name, ["\ufeff", wholeText(copy)]);
  }

  function send(action, more) {
    choices = [];
    const silent = () =>
      say(
        "Python is not answering. Your trials are safe in this browser: press Download trials. " +
          "To go on, run this cell again and choose Continue.",
      );
    clearTimeout(silence);
    silence = setTimeout(silent, SILENCE_MS);
    try {
      model.send({ action, number: view.number, ...more });
    } catch {
      silent();
    }
  }

  function updateCopy() {
    if (!view.run) return;
    const lines = view.lines - lineCount(view.added);
    const known = copies.get(view.run)?.text ?? "";
    const { task, name, pseudonym, progress } = view;
    if (lines === 0 || lineCount(known) === lines) {
      keep(view.run, { task, name, pseudonym, progress, text: (lines ? known : "") + view.added });
    } else if (lineCount(known) !== view.lines) {
      model.send({ action: "file" });
    }
  }

  model.on("msg:custom", ({ run, text }) => {
    const { task, name, pseudonym, progress } = view;
    if (run === view.run) keep(run, { task, name, pseudonym, progress, text });
  });

  function layOut(heading, text, offered, choose) {
    cancelAnimationFrame(animation);
    body.replaceChildren();
    add(body, "h2", { textContent: heading });
    if (text) add(body, "p", { textContent: text });
    const pictures = add(body, "div", { className: "wb-pictures" });
    const buttons = add(body, "div", { className: "wb-choices" });
    choices = offered.map((choice) => ({ ...choice, act: (event) => choices.length && choose(choice, event) }));
    for (const { label, act } of choices) add(buttons, "button", { textContent: label, onclick: act, tabIndex: -1 });
    return pictures;
  }

  function pause() {
    if (view.kind !== "trial" || root.dataset.state === "waiting") return void (paused = true);
    showing++;
    paused = true;
    root.dataset.state = "paused";
    const resume = { label: "Go on (space)", keys: [" ", "Enter"] };
    layOut("Paused", "The trial is hidden until you go on.", [resume], () => ((paused = false), showScreen()));
  }

  function respond(choice, event, onset) {
    const [rt, at] = [event.timeStamp - onset, onset].map((ms) => Math.max(0, Math.round(ms * 10) / 10));
    if (view.kind === "trial") {
      const filled = { response: choice.value, rt_ms: rt, onset_ms: at };
      const pending = view.open_row.map(([name, cell]) => filled[name] ?? cell).join(",") + "\n";
      keep(view.run, { ...copies.get(view.run), pending });
      for (const canvas of body.querySelectorAll("canvas")) canvas.style.visibility = "hidden";
    }
    [answeredAt, paused] = [event.timeStamp, false];
    root.dataset.state = "waiting";
    send("respond", { response: choice.value, rt_ms: rt, onset_ms: at });
  }

  // Stimuli are decoded and painted first, then revealed together on one frame, whose time is the onset.
  async function showScreen() {
    const [mine, shown] = [++showing, view];
    const buffer = await inflate(model.get("pixels"));
    const film = shown.film ? new Film(buffer) : null;
    let offset = 0;
    const canvases = (film ? [0] : shown.sizes).map((size) => {
      const canvas = document.createElement("canvas");
      if (film) film.draw(canvas, 0);
      else paint(canvas, new Uint8Array(buffer, (offset += size * size) - size * size, size * size), size);
      canvas.classList.toggle("wb-pixelated", size <= 128 && !film);
      return canvas;
    });
    root.dataset.readyMs = performance.now() - answeredAt;
    let onset = await nextFrame();
    while (shown.kind === "trial" && onset < answeredAt + BLANK_MS) onset = await nextFrame();
    if (mine !== showing) return;
    root.dataset.state = shown.kind;
    if (paused && shown.kind === "trial") return pause();
    const pictures = layOut(shown.heading, shown.text, shown.choices, (choice, event) => respond(choice, event, onset));
    canvases.forEach((canvas, index) => {
      const figure = add(pictures, "figure");
      figure.append(canvas);
      add(figure, "figcaption", { textContent: shown.captions[index] ?? "" });
      if (canvases.length === choices.length) figure.onclick = choices[index].act;
    });
    root.dataset.number = shown.number;
    const play = (now) => (film.draw(canvases[0], film.frameAt(now - onset)), (animation = requestAnimationFrame(play)));
    if (film) play(onset);
  }

  function forget(run) {
    if (!confirm("Delete this browser's copy of the run? Its trial file, if there is one, stays.")) return;
    copies.delete(run);
    localStorage.removeItem(STORE + run);
    showStart();
  }

  function showStart() {
    layOut(view.heading, view.text, [], null).remove();
    root.dataset.state = "start";
    const form = add(body, "form");
    const [pseudonym, code] = [["Pseudonym", view.pseudonym], ["Class code", view.class_code]].map(([label, value]) =>
      add(add(form, "label", { textContent: label }), "input", { type: "text", value, maxLength: 40, autocomplete: "off" }),
    );
    add(form, "button", { textContent: "Start a new run" });
    form.onsubmit = (event) => {
      event.preventDefault();
      root.focus({ preventScroll: true });
      send("start", { pseudonym: pseudonym.value, class_code: code.value });
    };
    const runs = new Map(view.saved.map((saved) => [saved.run, saved]));
    for (const [run, copy] of copies) {
      if (copy.task === view.task && lineCount(wholeText(copy)) > 1) runs.set(run, { ...copy, ...runs.get(run), run });
    }
    const list = add(body, "div", { className: "wb-saved" });
    for (const { run, pseudonym, progress } of runs.values()) {
      const row = add(list, "div");
      const copy = copies.get(run);
      add(row, "span", { textContent: `${pseudonym}: ${progress[0]} of ${progress[1]} trials` });
      const resume = () => (root.focus({ preventScroll: true }), send("resume", { run, copy: copy ? wholeText(copy) : "" }));
      add(row, "button", { textContent: progress[0] < progress[1] ? "Continue" : "Show result", onclick: resume });
      if (copy) add(row, "button", { textContent: "Download", onclick: () => download(run) });
      if (copy) add(row, "button", { textContent: "Forget", title: "Delete this browser's copy", onclick: () => forget(run) });
    }
  }

  function show() {
    view = model.get("view");
    clearTimeout(silence);
    say(view.error ?? "");
    // After an error the kernel does not have the pending row, so the copy keeps it.
    if (!view.error) updateCopy();
    progress.hidden = count.hidden = downloadButton.hidden = !view.run;
    pauseButton.hidden = !["trial", "page"].includes(view.kind);
    if (view.run) {
      Object.assign(progress, { max: view.progress[1], value: view.progress[0] });
      count.textContent = `${view.progress[0]} of ${view.progress[1]}`;
    }
    if (view.kind === "start") return showStart();
    if (view.kind !== "end") return showScreen();
    showing++;
    root.dataset.state = "end";
    if (document.fullscreenElement === root) document.exitFullscreen();
    layOut(view.heading, view.text, [{ label: "Another run", keys: [] }], () => send("again")).remove();
  }

  // No key may reach the notebook, where it would edit or delete cells.
  root.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.target.closest("form, .wb-saved") || event.key === "Tab" || event.ctrlKey || event.metaKey) return;
    if (event.target.closest(".wb-screen-top") && event.key === "Enter") return;
    event.preventDefault();
    if (event.key === "Escape") return pause();
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (!event.repeat) choices?.find(({ keys }) => keys.includes(key))?.act(event);
  });
  root.addEventListener("mousedown", (event) => {
    if (event.target.closest("form")) return;
    event.preventDefault();
    event.stopPropagation();
    root.focus({ preventScroll: true });
  });
  root.addEventListener("focusout", (event) => root.contains(event.relatedTarget) || pause());

  model.on("change:view", show);
  show();
  comeIntoView(el);
  return () => {
    showing++;
    clearTimeout(silence);
    cancelAnimationFrame(animation);
  };
}

export default { render };
