// The start form, and the runs that were made in this browser.

import { add } from "./dom.js";
import { copiesOf, copyOf, download, forget, startOf, testsIn, wholeText } from "./run_copies.js";
import { PSEUDONYM, ask, identityQuestion, showForm } from "./start_form.js";

const MOST_FILE_BYTES = 5_000_000;
const CLASS_CODE = {
  name: "class_code",
  label: "Class code",
  placeholder: "from your lecturer",
  missing: "Type your class code. With no class, any word will do, such as demo.",
};

// `send` takes an action, its fields and perhaps a file's bytes, and `say` shows a message.
export function showStart(body, form, send, say) {
  const again = () => showStart(body, form, send, say);
  const fields = [PSEUDONYM, CLASS_CODE].map((field) => ({ ...field, value: form[field.name] }));
  showForm(body, { heading: form.heading, fields, button: "Start a new run" }, (typed) => send("start", typed), say);

  const copies = copiesOf(form.task);
  if (copies.length) add(body, "p", { className: "wb-aside", textContent: "Runs made in this browser" });
  const list = add(body, "div", { className: "wb-saved" });
  for (const copy of copies) addSavedRun(body, list, copy, send, again);
  addFileChooser(body, copies, send, say);
}

function addSavedRun(body, list, copy, send, again) {
  const row = add(list, "div");
  const name = copy.pseudonym;
  const done = testsIn(copy);
  const total = copy.progress[1];
  const label = add(row, "span", { textContent: `${name}: ${done} of ${total}` });
  const details = [copy.class_code, startOf(copy)].filter(Boolean);
  add(label, "small", { textContent: details.join(" · ") });

  function offer(textContent, question, act) {
    add(row, "button", { textContent, onclick: () => ask(body, question, act, again) });
  }
  const newest = () => copyOf(copy.run) ?? copy;
  const identity = identityQuestion(name);
  const deletion = {
    question: `Delete ${name}'s run from this browser? After that, it takes the file to go on.`,
    yes: "Yes, delete it",
  };
  offer(done >= total ? "Show result" : "Continue", identity, () => {
    send("resume", { run: copy.run, copies: { [copy.run]: wholeText(newest()) } });
  });
  offer("Download", identity, () => {
    download(newest());
    again();
  });
  offer("Forget", deletion, () => {
    forget(copy.run);
    again();
  });
}

function addFileChooser(body, copies, send, say) {
  const chooser = add(body, "input", { type: "file", hidden: true });
  add(body, "button", { textContent: "Continue from my file…", onclick: () => chooser.click() });
  chooser.onchange = async () => {
    const [file] = chooser.files;
    chooser.value = "";
    if (!file) return;
    if (!file.size || file.size > MOST_FILE_BYTES) return say(`${file.name} is not a trial file from this test.`);
    // This browser may hold more of the same run.
    const text = await file.text();
    const sameRuns = copies.filter(({ run }) => text.includes(run));
    const texts = Object.fromEntries(sameRuns.map((copy) => [copy.run, wholeText(copy)]));
    send("resume", { name: file.name, copies: texts }, [await file.arrayBuffer()]);
  };
}
