// The lecturer's screen as a page of its own.

import { deskView } from "./desk_view.js";
import { add } from "./dom.js";
import { askForLibrary, receiveLibrary } from "./plotly_library.js";
import { Refusal, asJson, askOnce, headAndBody, rest } from "./requests.js";

const STATE_EVERY_MS = 400;
const PATIENCE_MS = 120_000;
const KEY = "workbench-lecturer-key";
const SILENT = "The room's server is not answering. If it has stopped, run the same command again.";
const WRONG_KEY = "This page lacks the lecturer's key. Open the Lecturer link that the command printed.";

// The key leaves the address bar, which a projector shows.
function takeKey() {
  if (!location.hash) return;
  sessionStorage.setItem(KEY, location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}
takeKey();
addEventListener("hashchange", takeKey);

const main = document.querySelector("main");
main.replaceChildren();
main.className = "wb-lab wb-classroom";
const el = add(main, "div", { hidden: true });
const notice = add(main, "p", { className: "wb-nobody" });
const desk = deskView(el, send);
let figure = "";
let seen = null;
let asked = 0;
let shown = 0;
let isClosed = false;

const request = (route, message) => askOnce(route, sessionStorage.getItem(KEY) ?? "", message, PATIENCE_MS);
const reasonFor = (error) => (error.status === 404 ? WRONG_KEY : SILENT);

async function showReplyTo(route, message) {
  const mine = ++asked;
  const reply = asJson(await request(route, { ...message, seen }));
  if (isClosed || (mine < shown && reply.state.is_open)) return;
  isClosed = !reply.state.is_open;
  shown = mine;
  if ("figure" in reply) {
    figure = reply.figure;
    seen = reply.version;
  }
  el.hidden = false;
  el.classList.toggle("wb-ended", isClosed);
  notice.hidden = !isClosed;
  notice.textContent = "The room is closed.";
  desk.show(reply.state, figure);
}

async function send(message) {
  try {
    if (message.action !== "zip") return await showReplyTo("act", message);
    const [{ name }, content] = headAndBody(await request("zip", {}));
    return { name, content };
  } catch (error) {
    throw error instanceof Refusal ? error : new Error(reasonFor(error));
  }
}

askForLibrary(() => request("plotly", {}).then(receiveLibrary, () => {}));
for (; !isClosed; await rest(STATE_EVERY_MS)) {
  try {
    await showReplyTo("state", {});
    desk.unsay(SILENT);
    desk.unsay(WRONG_KEY);
  } catch (error) {
    if (isClosed) break;
    notice.textContent = reasonFor(error);
    desk.say(reasonFor(error));
  }
}
