// The browser's copy of a class's trial files, for a server whose disk can vanish.

import { outcome, storeOf } from "./database.js";
import { showDialog } from "./desk_dialog.js";
import { add } from "./dom.js";
import { saveText } from "./downloads.js";

const fileStore = storeOf("workbench-classroom", ["class_key", "name"]);
const NOT_KEPT = "This browser cannot keep a copy of the trial files. Download the zip before the server stops.";

// The runs of one experiment have one header, and make one file that the workbench reads like theirs.
function joined(files) {
  const byHeader = new Map();
  for (const [name, content] of files) {
    const text = new TextDecoder().decode(content);
    const header = text.slice(0, text.indexOf("\n") + 1);
    if (!byHeader.has(header)) byHeader.set(header, { task: name.split("-")[0], parts: ["\ufeff", header] });
    byHeader.get(header).parts.push(text.slice(header.length));
  }
  return [...byHeader.values()];
}

export function browserCopy(el, send, desk) {
  const bar = add(el, "div", { className: "wb-copy", hidden: true });
  const text = add(bar, "span");
  const bringBack = add(bar, "button", { textContent: "Bring them back", className: "wb-primary", onclick: sendLost });
  add(bar, "button", { textContent: "↓ Copy", title: "It works with no server", onclick: download });
  const forget = add(bar, "button", { textContent: "Forget…", onclick: askToForget });
  let files = new Map();
  let state = {};
  let isLoaded = false;

  const change = (act) => fileStore().then((store) => outcome(act(store))).catch(() => desk.say(NOT_KEPT));

  function report() {
    const sizes = Object.fromEntries([...files].map(([name, content]) => [name, content.length]));
    send({ action: "held", sizes }).catch(() => {});
  }

  async function load(class_key) {
    isLoaded = false;
    files = new Map();
    const range = IDBKeyRange.bound([class_key], [class_key, []]);
    const stored = await change((store) => store.getAll(range));
    if (class_key !== state.class_key) return;
    files = new Map((stored ?? []).map(({ name, content }) => [name, content]));
    isLoaded = true;
    report();
    draw();
  }

  function drop(name) {
    const key = [state.class_key, name];
    files.delete(name);
    change((store) => store.delete(key));
  }

  function receive({ class_key, pieces, removed }, buffers) {
    if (class_key !== state.class_key || !isLoaded) return;
    let hasGap = false;
    pieces.forEach(({ name, offset }, index) => {
      const held = files.get(name) ?? new Uint8Array();
      if (offset > held.length) return (hasGap = true);
      const { buffer, byteOffset, byteLength } = buffers[index];
      if (offset + byteLength <= held.length) return;
      const content = new Uint8Array(offset + byteLength);
      content.set(held);
      content.set(new Uint8Array(buffer, byteOffset, byteLength), offset);
      files.set(name, content);
      change((store) => store.put({ class_key, name, content }));
    });
    removed.forEach(drop);
    if (hasGap) report();
    draw();
  }

  async function sendLost() {
    bringBack.disabled = true;
    for (const name of state.lost.filter((each) => files.has(each))) {
      await send({ action: "take_in", name }, [files.get(name).buffer]).catch((error) => desk.say(error.message));
    }
    bringBack.disabled = false;
  }

  function download() {
    for (const { task, parts } of joined(files)) saveText(`class-copy-${task}.csv`, parts);
  }

  function askToForget() {
    function forgetAll() {
      [...files.keys()].forEach(drop);
      send({ action: "unheld" }).catch(() => {});
      draw();
    }
    const warning = "If the server's disk goes too, only what you have downloaded is left.";
    showDialog(el, "Delete this browser's copy?", warning, { "Delete it": forgetAll });
  }

  function draw() {
    const lost = (state.lost ?? []).filter((name) => files.has(name)).length;
    const runs = (count) => `${count} run${count === 1 ? "" : "s"}`;
    bar.hidden = !files.size || state.is_rehearsal;
    bringBack.hidden = !lost;
    forget.hidden = state.is_open;
    text.textContent = lost
      ? `This browser has ${runs(lost)} of this class that the server lacks.`
      : `This browser keeps a copy of ${runs(files.size)}, in case the server's disk goes.`;
  }

  function show(next) {
    const before = state;
    state = next;
    if (state.class_key !== before.class_key) load(state.class_key);
    else if (isLoaded && state.is_open && !before.is_open) report();
    draw();
  }
  return { show, receive };
}
