// A student's page in the classroom. The room says what she sees, and knows which answers it has had.

import { add } from "./dom.js";
import { receiveLibrary } from "./plotly_library.js";
import { Refusal, asJson, askRoom, headAndBody, rest } from "./requests.js";
import { PSEUDONYM, ask, identityQuestion, showForm } from "./start_form.js";
import { resultView } from "./student_result.js";
import { currentSeat, forgetSeat, keepSeat, newSeat, savedSeats, setCurrentSeat } from "./student_seats.js";
import { trialView } from "./trial_view.js";

const RESULT_EVERY_MS = 2000;
const SLOW_MS = 2500;
const LIBRARY_PATIENCE_MS = 120_000;
const NO_SEAT = 403;
const CLOSED = 410;
const WAITING =
  "The room is not answering. Nothing is lost, and this page keeps trying. " +
  "If your lecturer has closed the room, you can leave.";
const MOVED = "Your lecturer has changed the test, or started your run again.";

const main = document.querySelector("main");
main.replaceChildren();
main.className = "wb-lab wb-experiment";

let seat = null;
let view = null;
let about = { title: "Join the class", class_code: "" };
let turn = 0; // It counts her comings and goings, so that the answer to an older request can tell.
let hasLibrary = false;

const screen = trialView(add(main, "div", { className: "wb-trials" }), {
  respond,
  leave,
  studiedSize: () => seat.sizes[view.run],
  keepStudiedSize: (size) => (seat.sizes[view.run] = size),
});
const result = resultView(main);
const { say } = screen;

// Resolves to nothing if she has left meanwhile, or if the room refused.
async function request(route, message) {
  const mine = turn;
  let hasWaited = false;
  function waiting() {
    hasWaited = true;
    if (mine === turn) say(WAITING);
  }
  const slow = setTimeout(waiting, route === "result" ? 4 * SLOW_MS : SLOW_MS);
  try {
    const bytes = await askRoom(route, { secret: seat?.secret, message, waiting });
    if (mine !== turn) return null;
    if (hasWaited) say("");
    return { bytes, hasWaited };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (mine === turn) refused(error);
    return null;
  } finally {
    clearTimeout(slow);
  }
}

function refused({ status, message }) {
  if (status === CLOSED) return showClosed();
  if (seat && (status === NO_SEAT || !seat.step)) forgetSeat(seat);
  else if (seat) keepSeat({ ...seat, pending: null });
  const typed = seat?.step ? "" : seat?.pseudonym;
  leave(typed);
  say(message);
}

function showClosed() {
  turn++;
  savedSeats().forEach(forgetSeat);
  if (view?.kind === "end") {
    screen.body.querySelector("p").textContent = "The room is closed. Save your trials before you leave this page.";
    return say("");
  }
  const body = screen.showNoRun();
  body.replaceChildren();
  add(body, "h2", { textContent: "The room is closed" });
  if (view) add(body, "p", { textContent: "Your lecturer has the answers that you gave until then." });
  say("");
}

function leave(typed = "") {
  turn++;
  seat = view = null;
  setCurrentSeat(null);
  result.clear();
  say("");
  showStart(typed);
  fetchAbout();
}

function showStart(typed = "") {
  const body = screen.showNoRun();
  const form = { heading: about.title, fields: [{ ...PSEUDONYM, value: typed }], button: "Join" };
  showForm(body, form, ({ pseudonym }) => seat || join(pseudonym), say);
  body.prepend(add(body, "p", { className: "wb-aside", textContent: about.class_code }));
  const seats = savedSeats();
  if (seats.length) add(body, "p", { className: "wb-aside", textContent: "Joined from this browser" });
  const list = add(body, "div", { className: "wb-saved" });
  for (const saved of seats) {
    const row = add(list, "div");
    add(row, "span", { textContent: saved.pseudonym });
    add(row, "button", { textContent: "Continue", onclick: () => askWho(saved) });
  }
}

function askWho(saved) {
  const newest = () => savedSeats().find(({ secret }) => secret === saved.secret) ?? saved;
  ask(screen.body, identityQuestion(saved.pseudonym), () => seat || takeSeat(newest()), () => showStart());
}

// A pseudonym that has joined from this browser is a student who has come back.
function join(typed) {
  const pseudonym = typed.trim();
  const saved = savedSeats().find((each) => each.pseudonym.toLowerCase() === pseudonym.toLowerCase());
  if (saved) askWho(saved);
  else takeSeat(newSeat(pseudonym));
}

function takeSeat(taken) {
  turn++;
  seat = taken;
  keepSeat(seat);
  setCurrentSeat(seat);
  say("");
  const button = screen.body.querySelector("form button");
  if (button) button.textContent = "Joining…";
  if (!seat.step) showReplyTo("join", { pseudonym: seat.pseudonym }, true);
  else if (seat.pending) showReplyTo("answer", seat.pending, true);
  else showReplyTo("screen", { step: seat.step }, true);
}

function respond(answer) {
  seat.pending = { step: view.step, ...answer };
  keepSeat(seat);
  showReplyTo("answer", seat.pending);
}

async function showReplyTo(route, message, isFirst = false) {
  const reply = await request(route, message);
  if (!reply) return;
  const [next, pixels] = headAndBody(reply.bytes);
  const hasMoved = seat.step && seat.step[0] !== next.run;
  view = next;
  Object.assign(seat, { step: view.step, pending: null, pseudonym: view.pseudonym });
  keepSeat(seat);
  if (hasMoved) say(MOVED);
  else screen.unsay(MOVED);
  screen.show(view, pixels, {
    label: `Student ${view.student} · ${view.pseudonym}`,
    pauseFirst: isFirst || hasMoved || reply.hasWaited,
    takeFocus: isFirst || hasMoved,
  });
  if (view.kind === "end") followResult();
}

async function followResult() {
  const mine = turn;
  result.clear();
  const files = await request("files");
  if (!files) return;
  result.offer(asJson(files.bytes).files);
  for (let seen = null; mine === turn; await rest(RESULT_EVERY_MS)) {
    if (document.hidden && seen) continue;
    const reply = await request("result", { seen });
    if (!reply) return;
    const news = asJson(reply.bytes);
    if (news.run !== view.run) return showReplyTo("screen", {});
    seen = news.version;
    result.show(news);
    if (news.own?.figures.length || news.class?.figures.length) fetchLibrary();
  }
}

function fetchLibrary() {
  if (hasLibrary) return;
  hasLibrary = true;
  const asking = askRoom("plotly", { secret: seat.secret, patience: LIBRARY_PATIENCE_MS });
  asking.then(receiveLibrary, () => (hasLibrary = false));
}

// The room may have moved since the page was loaded.
async function fetchAbout() {
  const reply = await request("about");
  if (!reply) return false;
  about = asJson(reply.bytes);
  document.title = `${about.class_code}: take the test`;
  if (screen.body.querySelector("form")) screen.body.querySelector("h2").textContent = about.title;
  return true;
}

screen.showNoRun();
if (await fetchAbout()) {
  const saved = currentSeat();
  if (saved) takeSeat(saved);
  else showStart();
}
