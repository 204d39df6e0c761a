// Texts are in sessionStorage, which is the tab's own. Files are too large for it, so they are in IndexedDB, where
// those that a closed tab left behind are removed after a day. If the browser allows neither, nothing is kept.

import { outcome, storeOf } from "./database.js";
import { inApp } from "./host.js";
import { acknowledgedSender, sendInPieces } from "./pieces.js";

const KEPT = `workbench-app:${location.pathname}`;
const FILE_LIFE_MS = 24 * 3600 * 1000;

const fileStore = storeOf("workbench-app", "name");

function keptPages() {
  try {
    return JSON.parse(sessionStorage.getItem(KEPT)) ?? {};
  } catch {
    return {};
  }
}

const filesOf = (pages) => new Set(Object.values(pages).flatMap(({ files }) => files));

async function keep({ keep: name, text, files, new: arriving }, buffers) {
  const before = keptPages();
  const pages = { ...before, [name]: { text, files } };
  sessionStorage.setItem(KEPT, JSON.stringify(pages));
  const used = filesOf(pages);
  const dropped = [...filesOf(before)].filter((file) => !used.has(file));
  if (!arriving.length && !dropped.length) return;
  const store = await fileStore();
  for (const [index, file] of arriving.entries()) {
    store.put({ name: file, content: new Blob([buffers[index]]), time: Date.now() });
  }
  for (const file of dropped) store.delete(file);
}

async function keptFiles(pages) {
  const used = filesOf(pages);
  const store = await fileStore();
  const all = await outcome(store.getAll());
  const expired = all.filter(({ name, time }) => !used.has(name) && time < Date.now() - FILE_LIFE_MS);
  for (const { name } of expired) store.delete(name);
  const wanted = all.filter(({ name }) => used.has(name));
  return wanted.map(({ name, content }) => new File([content], name));
}

// In a notebook the kernel outlives a reload, and the address is JupyterLab's.
function render({ model }) {
  const send = acknowledgedSender(model);
  const address = () => (inApp() ? location.hash.slice(1) : "");
  const follow = () => send({ address: address(), texts: {} });

  async function load() {
    const pages = inApp() ? keptPages() : {};
    const files = await keptFiles(pages).catch(() => []);
    await sendInPieces(files, send);
    const texts = Object.fromEntries(Object.entries(pages).map(([name, { text }]) => [name, text]));
    await send({ address: address(), texts });
  }

  load();
  if (!inApp()) return;
  model.on("msg:custom", (message, buffers) => {
    if (message.keep) keep(message, buffers).catch(() => {});
    if (message.address && message.address !== address()) {
      const hash = `#${message.address}`;
      if (address()) history.pushState(null, "", hash);
      else history.replaceState(null, "", hash);
    }
  });
  addEventListener("hashchange", follow);
  return () => removeEventListener("hashchange", follow);
}

export default { render };
