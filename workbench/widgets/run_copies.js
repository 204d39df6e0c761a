// The browser's copy of each run: { task, name, pseudonym, class_code, progress, text, pending, size, page }.
// "pending" is the row of an answer that the kernel has not acknowledged, "size" is that of the pictures she studied,
// and "page" is the one that last had the run. Tabs share the storage, so it is read afresh each time.

const STORE = "workbench-run:";
const PAGE = (globalThis.workbenchPage ??= Math.random().toString(36).slice(2));

// Storage may be full or forbidden, and then a copy lasts as long as the page.
const unstored = (globalThis.workbenchRuns ??= new Map());

const lineCount = (text) => text.split("\n").length - 1;
const wholeText = (copy) => copy.text + (copy.pending ?? "");
const testsIn = (copy) => wholeText(copy).match(/\dZ,test,/g)?.length ?? 0;

function startOf(copy) {
  const [, year, month, ...rest] = wholeText(copy).match(/,(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)\d\dZ,/) ?? [];
  return year && new Date(Date.UTC(year, month - 1, ...rest)).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

function copyOf(run) {
  try {
    return unstored.get(run) ?? JSON.parse(localStorage.getItem(STORE + run));
  } catch {
    return null;
  }
}

// A tab that has fallen behind never takes trials away.
function keep(run, copy) {
  if (lineCount(copyOf(run)?.text ?? "") > lineCount(copy.text) || lineCount(wholeText(copy)) < 2) return;
  try {
    localStorage.setItem(STORE + run, JSON.stringify({ ...copy, page: PAGE }));
    unstored.delete(run);
  } catch {
    unstored.set(run, copy);
  }
}

function forget(run) {
  unstored.delete(run);
  try {
    localStorage.removeItem(STORE + run);
  } catch {}
}

function copiesOf(task) {
  const runs = new Set(unstored.keys());
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(STORE)) runs.add(key.slice(STORE.length));
  } catch {}
  const copies = [...runs].map((run) => ({ ...copyOf(run), run }));
  return copies.filter((copy) => copy.task === task && lineCount(wholeText(copy)) > 1);
}

const download = (copy) => saveText(copy.name, ["\ufeff", wholeText(copy)]);

