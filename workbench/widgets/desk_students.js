// Who has joined, and how far each has got.

import { showDialog } from "./desk_dialog.js";
import { add } from "./dom.js";

const MANY = 48;
const STEPS = [
  "Open the room, and project its QR code.",
  "Students scan it, choose a pseudonym and answer on their phones.",
  "Reveal the result, which follows the class as it finishes.",
];

export function attendance({ students }) {
  const finished = students.filter(({ done, trials }) => done >= trials).length;
  return `${students.length} joined, ${finished} finished`;
}

function askAbout(el, { run, name, done, trials, flag, counted }, act) {
  const count = (on) => () => act({ action: "count", run, on });
  const choices = {};
  if (flag && counted) choices["Leave it out"] = count(false);
  if (flag && !counted) choices["Count it anyway"] = count(true);
  choices["Remove this run"] = () => act({ action: "remove", run });
  const flagged = flag ? `It is flagged as ${flag}. ` : "";
  const text = `${flagged}Removing it moves its file to the folder “removed”. The student has to start this test again.`;
  showDialog(el, `${name}: ${done} of ${trials} trials`, text, choices);
}

export function studentList(parent, el, act) {
  const grid = add(parent, "div", { className: "wb-students" });
  const steps = add(parent, "ol", { className: "wb-steps" });
  for (const textContent of STEPS) add(steps, "li", { textContent });
  const nobody = add(parent, "p", { className: "wb-nobody", textContent: "Waiting for the first student…" });
  const tiles = new Map();

  return ({ students, is_open, tab }) => {
    const runs = new Set(students.map(({ run }) => run));
    for (const [run, tile] of tiles) {
      if (runs.has(run)) continue;
      tile.remove();
      tiles.delete(run);
    }
    students.forEach((student, index) => {
      const { run, name, done, trials, prepared, flag, counted } = student;
      if (!tiles.has(run)) tiles.set(run, document.createElement("button"));
      const tile = tiles.get(run);
      if (grid.children[index] !== tile) grid.insertBefore(tile, grid.children[index] ?? null);
      const isLeftOut = Boolean(flag) && !counted;
      const mark = done < trials ? "" : isLeftOut ? "⚑ " : "✓ ";
      if (tile.textContent !== mark + name) tile.textContent = mark + name;
      tile.title = `${name}: ${done} of ${trials}${isLeftOut ? `, left out as ${flag}` : ""}`;
      tile.style.setProperty("--wb-done", `${(100 * done) / trials}%`);
      tile.style.setProperty("--wb-prepared", `${done ? 100 : 100 * prepared}%`);
      tile.onclick = () => askAbout(el, student, act);
    });
    grid.classList.toggle("wb-many", students.length > MANY);
    grid.hidden = Boolean(tab) || !students.length;
    steps.hidden = Boolean(tab) || students.length > 0 || is_open;
    nobody.hidden = Boolean(tab) || students.length > 0 || !is_open;
  };
}
