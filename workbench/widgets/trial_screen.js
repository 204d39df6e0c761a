// The trial screen in a notebook. It keeps its own copy of the run's file, and belongs to one page at a time.

import { HOW_TO_RESTART, comeIntoView } from "./host.js";
import { PAGE, STORE, copyOf, download, keep, lineCount } from "./run_copies.js";
import { showStart } from "./start_screen.js";
import { trialView } from "./trial_view.js";

const SILENCE_MS = 5000;
const SILENT =
  "Python is not answering. Your trials are safe in this browser: press Download trials. " +
  `To go on, ${HOW_TO_RESTART} and choose Continue.`;
const TAKEN = "That run has gone on in another tab. To bring it back here, choose Continue.";

function render({ model, el }) {
  let view;
  let copy = null; // Of the run that this page has open.
  let silence;
  let toldUnsaved = false;

  const screen = trialView(el, {
    respond,
    leave,
    again: "Another run",
    download: () => download(copy),
    studiedSize: () => copy.size,
    keepStudiedSize: (size) => (copy.size = size),
  });
  const { say } = screen;

  function send(action, fields, buffers) {
    clearTimeout(silence);
    silence = setTimeout(() => say(SILENT), SILENCE_MS);
    try {
      model.send({ action, page: PAGE, number: view.number, ...fields }, undefined, buffers);
    } catch {
      say(SILENT);
    }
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
    showStart(screen.showNoRun(), { ...model.get("form"), class_code }, send, say);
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

  function respond(answer) {
    if (view.kind === "trial") {
      const cells = view.open_row.map(([name, cell]) => answer[name] ?? cell);
      copy.pending = cells.join(",") + "\n";
      keep(view.run, copy);
    }
    send("respond", answer);
  }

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
    const takeFocus = Boolean(!copy && before);
    takeNewRows();
    const warning = view.error ?? unsavedWarning();
    say(warning);
    screen.show(view, model.get("pixels"), {
      label: `${view.pseudonym} · ${view.class_code}`,
      canDownload: view.lines > 1,
      pauseFirst: Boolean(warning),
      takeFocus,
    });
  }

  function unsavedWarning() {
    const remind = view.unsaved && (!toldUnsaved || view.kind === "end");
    toldUnsaved = Boolean(view.unsaved);
    if (!remind) return "";
    return (
      `The server cannot save your trials (${view.unsaved}). ` +
      "This browser has them all: go on, and press Download trials at the end."
    );
  }

  model.on("msg:custom", ({ page, text, refusal }) => {
    if (page !== PAGE) return;
    if (text && copy) updateCopy(text);
    if (!refusal) return;
    clearTimeout(silence);
    if (!screen.body.querySelector("form")) showForm();
    say(refusal);
  });

  function onStorage({ key }) {
    if (!copy || key !== STORE + view.run) return;
    const stored = copyOf(view.run);
    if (stored?.page !== PAGE) leave(stored ? TAKEN : "");
  }
  addEventListener("storage", onStorage);

  model.on("change:view", show);
  show();
  comeIntoView(el);
  return () => {
    screen.close();
    clearTimeout(silence);
    removeEventListener("storage", onStorage);
  };
}

export default { render };
