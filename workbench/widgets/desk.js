// The lecturer's screen as a widget.

import { browserCopy } from "./desk_copy.js";
import { deskView } from "./desk_view.js";
import { SILENT, comeIntoView, inApp } from "./host.js";
import { askForLibrary, receiveLibrary } from "./plotly_library.js";

const SILENCE_MS = 8000;
const HAD_OPEN = "workbench-open-room:";
const APP_FORM = `workbench-classroom:${location.pathname}`;
// The app's last kernel holds the room until it is shut down, which can take a minute and a half.
const HANDOVER_TRIES = 120;
const HANDOVER = "Waiting for the page that had this room to let go of it…";

function remember(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {}
}

function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

function render({ model, el }) {
  const waiting = new Map();
  let isBack = false; // Whether this page has taken up where the tab left off.
  let isGone = false;
  let stopAsking;

  function send(message, buffers) {
    const id = Math.random();
    const silence = setTimeout(() => desk.say(SILENT), SILENCE_MS);
    const answered = new Promise((resolve, reject) => {
      waiting.set(id, { resolve, reject });
      model.send({ id, ...message }, undefined, buffers);
    });
    return answered.finally(() => clearTimeout(silence));
  }

  const desk = deskView(el, send);
  const copy = model.get("keeps_copy") ? browserCopy(el, send, desk) : null;

  model.on("msg:custom", (message, buffers) => {
    if (message.copy) copy?.receive(message.copy, buffers);
    if (message.say) desk.say(message.say);
    const asker = waiting.get(message.id);
    if (!asker) return;
    waiting.delete(message.id);
    desk.unsay(SILENT);
    if (message.refusal) asker.reject(Object.assign(new Error(message.refusal), message));
    else asker.resolve({ ...message, content: buffers?.[0] });
  });

  function show() {
    const state = model.get("state");
    desk.show(state, model.get("figure"));
    copy?.show(state);
    if (state.tab) stopAsking ??= askForLibrary(fetchLibrary);
    if (!isBack || state.is_rehearsal) return;
    const { class_code, choice, trials } = state;
    remember(APP_FORM, { class_code, choice, trials });
    if (!state.was_left_open) remember(HAD_OPEN + state.class_key, state.is_open);
  }

  const fetchLibrary = () => send({ action: "plotly" }).then(({ content }) => receiveLibrary(content));

  // A room that this tab had open goes on by itself, after its cell is run again or the app is reloaded.
  async function comeBack() {
    await send({ action: "hello", origin: location.origin }).catch(() => {});
    const form = inApp() && recall(APP_FORM);
    if (form) await desk.act({ action: "choose", ...form });
    const { class_key, was_left_open } = model.get("state");
    isBack = true;
    show();
    if (!was_left_open || !recall(HAD_OPEN + class_key)) return;
    for (let tries = inApp() ? HANDOVER_TRIES : 1; tries > 0 && !isGone; tries--) {
      if (model.get("state").class_key !== class_key) return desk.unsay(HANDOVER);
      const error = await send({ action: "resume" }).then(() => null, (refusal) => refusal);
      if (!error) return desk.unsay(HANDOVER);
      if (!error.is_in_use || tries === 1) return desk.say(error.message);
      desk.say(HANDOVER);
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }

  model.on("change:state", show);
  model.on("change:figure", show);
  show();
  comeBack();
  comeIntoView(el);
  return () => {
    isGone = true;
    stopAsking?.();
    desk.close();
  };
}

export default { render };
