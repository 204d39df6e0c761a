// The start form, and the runs that were made in this browser.

import { add } from "./dom.js";
import { copiesOf, copyOf, download, forget, startOf, testsIn, wholeText } from "./run_copies.js";

export const DOUBLE_TAP_MS = 500;
const MOST_FILE_BYTES = 5_000_000;
const ADVICE = "Choose a pseudonym that does not give away who you are, and that nobody else will pick.";
const NO_PSEUDONYM = "Type a pseudonym first.";
const NO_CODE = "Type your class code. With no class, any word will do, such as demo.";

// `send` takes an action, its fields and perhaps a file's bytes, and `say` shows a message.
export function showStart(body, form, send, say) {
  const again = () => showStart(body, form, send, say);
  body.replaceChildren();
  add(body, "h2", { textContent: form.heading });
  add(body, "p", { textContent: ADVICE });
  addForm(body, form, send, say);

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

  function offer(textContent, { question, yes }, act) {
    add(row, "button", { textContent, onclick: () => ask(body, question, yes, act, again) });
  }
  const newest = () => copyOf(copy.run) ?? copy;
  const identity = { question: `Are you ${name}?`, yes: `Yes, I am ${name}` };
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

function addForm(body, { pseudonym, class_code }, send, say) {
  const form = add(body, "form");
  function field(textContent, value, placeholder) {
    const label = add(form, "label", { textContent });
    const asTyped = { autocomplete: "off", autocapitalize: "none" };
    return add(label, "input", { type: "text", value, placeholder, maxLength: 40, ...asTyped });
  }
  function askFor(input, message) {
    input.focus();
    say(message);
  }
  const name = field("Pseudonym", pseudonym, "");
  const code = field("Class code", class_code, "from your lecturer");
  add(form, "button", { textContent: "Start a new run" });
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!name.value.trim()) return askFor(name, NO_PSEUDONYM);
    if (!code.value.trim()) return askFor(code, NO_CODE);
    send("start", { pseudonym: name.value, class_code: code.value });
  };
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

// The question takes the list's place, so its answers wait for a double tap to end.
function ask(body, question, yes, act, cancel) {
  body.replaceChildren();
  add(body, "h2", { textContent: question });
  const answers = add(body, "div", { className: "wb-choices" });
  const buttons = [
    add(answers, "button", { textContent: yes, onclick: act, disabled: true }),
    add(answers, "button", { textContent: "No", onclick: cancel, disabled: true }),
  ];
  setTimeout(() => {
    for (const button of buttons) button.disabled = false;
    buttons[1].focus({ preventScroll: true });
  }, DOUBLE_TAP_MS);
}
