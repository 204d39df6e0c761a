// The start form, and the runs that were made in this browser.

const MOST_FILE_BYTES = 5_000_000;

// `send` takes an action, its fields and perhaps a file's bytes, and `say` shows a message.
function showStart(body, form, send, say) {
  const again = () => showStart(body, form, send, say);
  body.replaceChildren();
  add(body, "h2", { textContent: form.heading });
  add(body, "p", { textContent: "Choose a pseudonym that does not give away who you are, and that nobody else will pick." });
  addForm(body, form, send, say);

  const copies = copiesOf(form.task);
  if (copies.length) add(body, "p", { className: "wb-aside", textContent: "Runs made in this browser" });
  const list = add(body, "div", { className: "wb-saved" });
  for (const copy of copies) {
    const row = add(list, "div");
    const name = copy.pseudonym;
    const finished = testsIn(copy) >= copy.progress[1];
    const offer = (textContent, question, yes, act) =>
      add(row, "button", { textContent, onclick: () => ask(body, question, yes, act, again) });
    const label = add(row, "span", { textContent: `${name}: ${testsIn(copy)} of ${copy.progress[1]}` });
    add(label, "small", { textContent: [copy.class_code, startOf(copy)].filter(Boolean).join(" · ") });
    offer(finished ? "Show result" : "Continue", `Are you ${name}?`, `Yes, I am ${name}`, () =>
      send("resume", { run: copy.run, copies: { [copy.run]: wholeText(copyOf(copy.run) ?? copy) } }),
    );
    offer("Download", `Are you ${name}?`, `Yes, I am ${name}`, () => (download(copyOf(copy.run) ?? copy), again()));
    offer("Forget", `Delete ${name}'s run from this browser? After that, it takes the file to go on.`, "Yes, delete it", () => {
      forget(copy.run);
      again();
    });
  }
  addFileChooser(body, copies, send, say);
}

function addForm(body, { pseudonym, class_code }, send, say) {
  const form = add(body, "form");
  const field = (label, value, placeholder) =>
    add(add(form, "label", { textContent: label }), "input", {
      type: "text",
      value,
      placeholder,
      maxLength: 40,
      autocomplete: "off",
      autocapitalize: "none",
    });
  const name = field("Pseudonym", pseudonym, "");
  const code = field("Class code", class_code, "from your lecturer");
  add(form, "button", { textContent: "Start a new run" });
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!name.value.trim()) return name.focus(), say("Type a pseudonym first.");
    if (!code.value.trim()) return code.focus(), say("Type your class code. With no class, any word will do, such as demo.");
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
    const known = copies.filter(({ run }) => text.includes(run)).map((copy) => [copy.run, wholeText(copy)]);
    send("resume", { name: file.name, copies: Object.fromEntries(known) }, [await file.arrayBuffer()]);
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

