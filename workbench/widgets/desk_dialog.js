// A question over the lecturer's screen.

import { add } from "./dom.js";

const DOUBLE_CLICK_MS = 500;

// `choices` maps each button's label to what it does. The buttons wait for a double click to end.
// If that resolves to null, it was refused, and the dialog stays with the reason. Returns a box for any fields.
export function showDialog(el, heading, text, choices) {
  el.querySelector(".wb-veil")?.remove();
  const veil = add(el, "div", { className: "wb-veil" });
  const form = add(veil, "form", { className: "wb-dialog", role: "dialog", ariaLabel: heading, tabIndex: -1 });
  add(form, "h2", { textContent: heading });
  add(form, "p", { textContent: text });
  const fields = add(form, "div", { className: "wb-fields" });
  const refusal = add(form, "p", { className: "wb-error" });
  const row = add(form, "div", { className: "wb-actions" });
  const buttons = Object.entries({ ...choices, Cancel: () => {} }).map(([textContent, act]) => {
    async function onclick() {
      enable(false);
      if ((await act()) !== null) return veil.remove();
      refusal.textContent = el.querySelector(".wb-message p").textContent;
      enable(true);
    }
    return add(row, "button", { type: "button", textContent, onclick, disabled: true });
  });
  buttons[0].className = "wb-primary";
  const enable = (on) => buttons.forEach((button) => (button.disabled = !on));
  setTimeout(() => enable(true), DOUBLE_CLICK_MS);
  form.onsubmit = (event) => {
    event.preventDefault();
    buttons[0].click();
  };
  form.onkeydown = ({ key }) => key === "Escape" && veil.remove();
  form.focus();
  return fields;
}
