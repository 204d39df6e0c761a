// What a start page is made of, in the notebook and in the classroom.

import { add } from "./dom.js";
import { DOUBLE_TAP_MS } from "./trial_view.js";

const ADVICE = "Choose a pseudonym that does not give away who you are, and that nobody else will pick.";
export const PSEUDONYM = { name: "pseudonym", label: "Pseudonym", missing: "Type a pseudonym first." };

// Each field is like PSEUDONYM, and may have a `value` and a `placeholder`. `submit` is given the values by name.
export function showForm(body, { heading, fields, button }, submit, say) {
  body.replaceChildren();
  add(body, "h2", { textContent: heading });
  add(body, "p", { textContent: ADVICE });
  const form = add(body, "form");
  const asTyped = { autocomplete: "off", autocapitalize: "none" };
  const inputs = fields.map(({ label, value = "", placeholder = "" }) => {
    const labelled = add(form, "label", { textContent: label });
    return add(labelled, "input", { type: "text", value, placeholder, maxLength: 40, ...asTyped });
  });
  add(form, "button", { textContent: button });
  form.onsubmit = (event) => {
    event.preventDefault();
    const empty = inputs.findIndex((input) => !input.value.trim());
    if (empty < 0) return submit(Object.fromEntries(fields.map(({ name }, index) => [name, inputs[index].value])));
    inputs[empty].focus();
    say(fields[empty].missing);
  };
}

export const identityQuestion = (name) => ({ question: `Are you ${name}?`, yes: `Yes, I am ${name}` });

// The question takes the list's place, so its answers wait for a double tap to end.
export function ask(body, { question, yes }, act, cancel) {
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
