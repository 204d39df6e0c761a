// The fields of the lecturer's screen. None is redrawn unless its value changes, or she could not type in it.

import { add } from "./dom.js";

export function labelled(parent, text, title, tag, properties) {
  const label = add(parent, "label", { title });
  add(label, "span", { textContent: text });
  return add(label, tag, { ariaLabel: text, ...properties });
}

// Returns a function that gives a list its options, as values or as [value, label], and its value.
export function filler(select) {
  let shown;
  return (options, value) => {
    const key = JSON.stringify([options, value]);
    if (key === shown) return;
    shown = key;
    const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
    select.replaceChildren(...pairs.map(([each, label]) => new Option(label, each)));
    select.value = value;
  };
}

export function experimentFields(parent, changed = () => {}) {
  const list = labelled(parent, "Experiment", "The test that everyone takes", "select");
  const trials = labelled(parent, "Trials", "Test trials for each student", "input", { type: "text" });
  trials.inputMode = "numeric";
  const fill = filler(list);
  let state;
  list.onchange = () => {
    trials.value = state.offers.find(({ choice }) => choice === list.value).trials;
    changed();
  };
  trials.onchange = changed;

  function show(next) {
    fill(next.offers.map(({ choice, label }) => [choice, label]), next.choice);
    if (next.trials !== state?.trials || next.choice !== state?.choice) trials.value = next.trials;
    state = next;
  }
  return { show, values: () => ({ choice: list.value, trials: trials.value.trim() }) };
}

export function reachField(parent, act) {
  const list = labelled(parent, "Who can join", "Where the room listens once it is open", "select");
  const exposes = add(parent, "p", { className: "wb-small" });
  const fill = filler(list);
  let reach;
  list.onchange = async () => {
    if (!(await act({ action: "reach", reach: list.value }))) list.value = reach;
  };
  return (state) => {
    reach = state.reach;
    fill(state.reaches, reach);
    exposes.textContent = state.exposes;
  };
}
