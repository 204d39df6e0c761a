// The lab's layout follows its own width, not the window's, since a notebook may fill any part of it.
export function fit(lab) {
  const width = lab.clientWidth;
  const full = lab.classList.contains("wb-full");
  const font = full ? Math.min(width / 82, lab.clientHeight / 44) : Math.min(width / 88, innerHeight / 48);
  lab.style.setProperty("--wb-font", `${Math.max(13, font).toFixed(1)}px`);
  lab.dataset.room = roomAt(width);
}

function roomAt(width) {
  if (width < 700) return "narrow";
  return width < 1200 ? "normal" : "wide";
}
