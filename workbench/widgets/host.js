// What differs between a notebook and the app.

import { nextFrame } from "./dom.js";

const MOST_FRAMES_TO_ATTACH = 300;
const MOST_SCREENS_BACK = 40;
const SCREEN_MS = 50;

export const inApp = () => "voila" in document.body.dataset;
export const HOW_TO_RESTART = inApp() ? "reload this page" : "run this cell again";
export const SILENT = `Python is not answering. It is busy, or has stopped: if this lasts, ${HOW_TO_RESTART}.`;

// Run All leaves a notebook at its last cell. Its first lab is what the reader came for, so go back to it.
export async function comeIntoView(el) {
  const notebook = () => el.closest(".jp-Notebook");
  for (let frames = 0; frames < MOST_FRAMES_TO_ATTACH && !notebook(); frames++) await nextFrame();
  const lab = el.closest(".wb-lab");
  const firstLab = notebook()?.querySelector(".wb-lab:not(.wb-menu)");
  if (!lab || lab !== firstLab || inApp()) return;
  // JupyterLab 4.4 hides a cell that is far out of view, and nothing hidden can be scrolled to.
  const scroller = notebook().querySelector(".jp-WindowedPanel-outer");
  for (let steps = 0; steps < MOST_SCREENS_BACK && !lab.offsetParent && scroller?.scrollTop > 0; steps++) {
    scroller.scrollTop -= scroller.clientHeight;
    await new Promise((resolve) => setTimeout(resolve, SCREEN_MS));
  }
  // Its foot goes to the foot of the page, so that the words above it show if there is room.
  if (lab.getBoundingClientRect().top < scroller?.getBoundingClientRect().top) lab.scrollIntoView({ block: "end" });
  lab.scrollIntoView({ block: "nearest" });
}
