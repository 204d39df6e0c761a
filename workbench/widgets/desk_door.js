// The column by which a room is opened, and then entered.

import { experimentFields, labelled, reachField } from "./desk_fields.js";
import { add } from "./dom.js";

export function setUpForm(parent, act) {
  const form = add(parent, "form", { className: "wb-door wb-fields" });
  const about = "It gives everyone the same object, and names the folder";
  const code = labelled(form, "Class code", about, "input", { type: "text", maxLength: 40, onchange: choose });
  const experiment = experimentFields(form, choose);
  const showReach = reachField(form, act);
  const open = add(form, "button", { className: "wb-primary" });
  const rehearse = add(form, "button", { type: "button", textContent: "Rehearse with simulated students" });
  rehearse.title = "Thirty of them join and answer. Nothing is kept";
  const note = add(form, "p", { className: "wb-small" });
  let state, sent, choosing;

  const values = () => ({ class_code: code.value, ...experiment.values() });

  // Resolves to whether the room has taken what the form holds.
  function choose() {
    if (JSON.stringify(values()) === sent) return choosing;
    sent = JSON.stringify(values());
    choosing = act({ action: "choose", ...values() }).then((isTaken) => {
      if (!isTaken) sent = null;
      return isTaken;
    });
    return choosing;
  }

  async function start(action) {
    open.disabled = rehearse.disabled = true;
    if (await choose()) await act({ action });
    open.disabled = rehearse.disabled = false;
  }
  rehearse.onclick = () => start("rehearse");
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!open.disabled) start("open");
  };

  return (next) => {
    if (next.class_code !== state?.class_code) code.value = next.class_code;
    state = next;
    form.hidden = state.is_open;
    experiment.show(state);
    showReach(state);
    open.textContent = state.was_left_open ? "Reopen the room" : "Open the room";
    note.textContent = state.was_left_open
      ? "Reopen it, and everyone goes on at her own trial."
      : "Nothing listens until you open the room.";
  };
}

export function entrance(parent, act) {
  const door = add(parent, "div", { className: "wb-door wb-entrance" });
  const qr = add(add(door, "div", { className: "wb-qr" }), "img", { alt: "The QR code of the students' link" });
  const address = add(door, "p", { className: "wb-address" });
  const tryIt = add(door, "a", { textContent: "Try it as a student", target: "_blank", rel: "noopener noreferrer" });
  const showReach = reachField(add(door, "div", { className: "wb-fields" }), act);

  return (state) => {
    door.hidden = !state.is_open;
    showReach(state);
    if (!state.link || tryIt.getAttribute("href") === state.link) return;
    qr.src = state.qr;
    tryIt.href = state.link;
    const [, server, key] = state.link.match(/^(?:http:\/\/)?(.*\/)(.*)$/);
    address.replaceChildren();
    add(address, "span", { textContent: server });
    add(address, "strong", { textContent: key });
    address.classList.toggle("wb-long", server.length > 26);
  };
}
