// The lecturer's screen, in a notebook and on its own page.

import { entrance, setUpForm } from "./desk_door.js";
import { filler, labelled } from "./desk_fields.js";
import { attendance, studentList } from "./desk_students.js";
import { deskToolbar } from "./desk_toolbar.js";
import { add } from "./dom.js";
import { saveBlob } from "./downloads.js";
import { figureView } from "./figure_view.js";
import { fullScreenSwitch } from "./full_screen.js";
import { fit } from "./lab_fit.js";

function sentenceFor(state) {
  if (state.tab) return state.sentence || "Working out the class's result…";
  if (state.is_rehearsal) return "These students are simulated, and nothing is kept. Try everything, and join them.";
  if (state.was_left_open) return "This room was never closed. It has stopped, or is open somewhere else.";
  if (!state.is_open && state.runs) return `The room is not open. The class's trial files are in ${state.folder}`;
  if (!state.is_open) return `Up to ${state.most_students} students can join. Each answer is saved as it is given.`;
  if (state.revealed) return "Results are revealed. A run marked ⚑ is left out: click it to see why, or to count it.";
  if (state.is_local) return "Only this computer can join. To let phones in, choose a network under “Who can join”.";
  return "Scan the code, or type the address. The class's result stays hidden until it is revealed.";
}

function tabBar(parent, act) {
  const bar = add(parent, "div", { className: "wb-tabs", role: "tablist" });
  return (state) => {
    const tabs = ["", ...state.tabs];
    while (bar.children.length > tabs.length) bar.lastChild.remove();
    tabs.forEach((tab, index) => {
      const button = bar.children[index] ?? add(bar, "button", { role: "tab" });
      const label = tab || attendance(state);
      if (button.textContent !== label) button.textContent = label;
      button.ariaSelected = tab === state.tab;
      button.onclick = () => act({ action: "tab", tab });
    });
    bar.hidden = !state.is_open && !state.students.length;
  };
}

// No key may reach the notebook, and the second half of a double click would undo the first.
function guard(el) {
  el.dataset.lmSuppressShortcuts = "true";
  el.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  });
  el.addEventListener("click", (event) => {
    if (event.detail < 2 || !event.target.closest("button")) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
}

// `send(message)` resolves to { name, content } for "zip", and rejects with the reason for a refusal.
export function deskView(el, send) {
  el.classList.add("wb-desk");
  guard(el);
  let busy = 0;
  let trouble = "";

  // Resolves to the reply, or to null once the refusal is on screen.
  async function act(message) {
    say("");
    el.ariaBusy = ++busy > 0;
    try {
      return (await send(message)) ?? {};
    } catch (error) {
      say(error.message);
      return null;
    } finally {
      el.ariaBusy = --busy > 0;
    }
  }

  async function download() {
    const reply = await act({ action: "zip" });
    if (reply) saveBlob(reply.name, new Blob([reply.content], { type: "application/zip" }));
    return reply;
  }

  const toolbar = deskToolbar(el, act, download);
  const doors = [setUpForm(el, act), entrance(el, act)];
  const main = add(el, "div", { className: "wb-room" });
  const showTabs = tabBar(main, act);
  const showStudents = studentList(main, el, act);
  const frame = add(main, "div", { className: "wb-figure" });
  const figure = figureView(frame);
  const observers = labelled(main, "Against", "The observer that efficiency is measured against", "select");
  observers.onchange = () => act({ action: "observer", observer: observers.value });
  const fillObservers = filler(observers);

  const footer = add(el, "div", { className: "wb-footer" });
  const sentence = add(footer, "p", { className: "wb-sentence" });
  const message = add(footer, "div", { className: "wb-message", hidden: true });
  const error = add(message, "p", { className: "wb-error", role: "alert" });
  add(message, "button", { textContent: "×", ariaLabel: "Dismiss", title: "Dismiss", onclick: () => say("") });

  function say(text) {
    error.textContent = text;
    message.hidden = !text;
  }

  function unsay(text) {
    if (error.textContent === text) say("");
  }

  function show(state, spec) {
    for (const part of [toolbar.show, ...doors, showTabs, showStudents]) part(state);
    frame.hidden = !state.tab;
    // The last figure may have pseudonyms that are now hidden.
    frame.style.visibility = spec ? "" : "hidden";
    if (spec) figure.show(spec);
    fillObservers(state.observers, state.observer);
    observers.parentNode.hidden = !state.offers_observers;
    sentence.textContent = sentenceFor(state);
    if (state.trouble !== trouble) state.trouble ? say(state.trouble) : unsay(trouble);
    trouble = state.trouble;
  }

  // A widget is not inside its lab until it is first laid out.
  const resizes = new ResizeObserver(() => {
    const lab = el.closest(".wb-lab");
    if (!lab?.clientWidth) return;
    fit(lab);
    if (toolbar.fullScreen.onclick) return;
    const switchFullScreen = fullScreenSwitch(lab, (on) => {
      toolbar.fullScreen.textContent = on ? "Leave full screen" : "Full screen";
      fit(lab);
    });
    toolbar.fullScreen.onclick = () => switchFullScreen();
  });
  resizes.observe(toolbar.bar);

  function close() {
    resizes.disconnect();
    figure.close();
  }
  return { show, say, unsay, act, close };
}
