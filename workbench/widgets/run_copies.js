// The browser's copy of each run: { task, name, pseudonym, class_code, progress, text, pending, size, page }.
// "pending" is the row of an answer that the kernel has not acknowledged, "size" is that of the pictures she studied,
// and "page" is the one that last had the run. Tabs share the storage, so it is read afresh each time.

import { saveText } from "./downloads.js";

export const STORE = "workbench-run:";
// Every screen on a page shares this module, and so this name.
export const PAGE = Math.random().toString(36).slice(2);

// Storage may be full or forbidden, and then a copy lasts as long as the page.
const unstored = new Map();

export const lineCount = (text) => text.split("\n").length - 1;
export const wholeText = (copy) => copy.text + (copy.pending ?? "");
const hasTrials = (copy) => lineCount(wholeText(copy)) > 1;
export const testsIn = (copy) => wholeText(copy).match(/\dZ,test,/g)?.length ?? 0;

export function startOf(copy) {
  const stamp = wholeText(copy).match(/,(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)\d\dZ,/);
  if (!stamp) return "";
  const [, year, month, day, hour, minute] = stamp;
  const start = new Date(Date.UTC(year, month - 1, day, hour, minute));
  return start.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

export function copyOf(run) {
  try {
    return unstored.get(run) ?? JSON.parse(localStorage.getItem(STORE + run));
  } catch {
    return null;
  }
}

// A tab that has fallen behind never takes trials away.
export function keep(run, copy) {
  const isBehind = lineCount(copyOf(run)?.text ?? "") > lineCount(copy.text);
  if (isBehind || !hasTrials(copy)) return;
  try {
    localStorage.setItem(STORE + run, JSON.stringify({ ...copy, page: PAGE }));
    unstored.delete(run);
  } catch {
    unstored.set(run, copy);
  }
}

export function forget(run) {
  unstored.delete(run);
  try {
    localStorage.removeItem(STORE + run);
  } catch {}
}

export function copiesOf(task) {
  const runs = new Set(unstored.keys());
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(STORE)) runs.add(key.slice(STORE.length));
    }
  } catch {}
  const copies = [...runs].map((run) => ({ ...copyOf(run), run }));
  return copies.filter((copy) => copy.task === task && hasTrials(copy));
}

export const download = (copy) => saveText(copy.name, ["\ufeff", wholeText(copy)]);
