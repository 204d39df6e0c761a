// The buttons over the lecturer's screen.

import { showDialog } from "./desk_dialog.js";
import { experimentFields } from "./desk_fields.js";
import { add } from "./dom.js";

function stillAnswering({ students }) {
  const count = students.filter(({ done, trials }) => done > 0 && done < trials).length;
  if (!count) return "";
  return count === 1 ? "One student is still answering. " : `${count} students are still answering. `;
}

function askToMove(el, state, act) {
  const text = `${stillAnswering(state)}Each phone turns to the new test. A run goes on if the room comes back to it.`;
  const move = () => act({ action: "move", ...fields.values() });
  const fields = experimentFields(showDialog(el, "Move the room", text, { Move: move }));
  fields.show(state);
}

// Closing ends her own key too, so the files come first.
function askToClose(el, state, act, download) {
  const close = () => act({ action: "close" });
  if (state.is_rehearsal) return close();
  const text = `${stillAnswering(state)}The link stops working, and nobody can go on. The trial files stay.`;
  const saveAndClose = async () => (await download()) && close();
  const choices = state.runs ? { "Download all, and close": saveAndClose, "Just close": close } : { Close: close };
  showDialog(el, "Close the room?", text, choices);
}

export function deskToolbar(el, act, download) {
  const bar = add(el, "div", { className: "wb-toolbar" });
  add(bar, "strong", { textContent: "Classroom" });
  const subject = add(bar, "span", { className: "wb-subject" });
  let state;
  const button = (textContent, title, onclick) => add(bar, "button", { textContent, title, onclick });
  const reveal = button("", "On this screen and on the phones", () => act({ action: "reveal", on: !state.revealed }));
  const names = button("", "On this screen only", () => act({ action: "names", on: !state.has_names }));
  const move = button("Change test…", "Move the room to another experiment", () => askToMove(el, state, act));
  const zip = button("↓ Zip", "Download every trial file and the results", download);
  const close = button("", "End the link and every seat", () => askToClose(el, state, act, download));
  const fullScreen = button("Full screen", "For a projector. Esc leaves it");

  function show(next) {
    state = next;
    const isInUse = state.is_open || state.students.length > 0;
    const parts = [state.is_rehearsal ? "Rehearsal, simulated" : state.class_code, state.title];
    subject.textContent = isInUse ? parts.join(" · ") : "";
    reveal.textContent = state.revealed ? "Hide results" : "Reveal results";
    reveal.classList.toggle("wb-primary", !state.revealed);
    names.textContent = state.has_names ? "Hide pseudonyms" : "Show pseudonyms";
    close.textContent = state.is_rehearsal ? "End rehearsal" : "Close the room…";
    reveal.hidden = names.hidden = !isInUse;
    move.hidden = !state.is_open;
    zip.hidden = !state.runs;
    close.hidden = !state.is_open && !state.was_left_open;
  }
  return { bar, fullScreen, show };
}
