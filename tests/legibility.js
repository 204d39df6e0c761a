// What would keep a lab from being read: a list of faults, which is empty if there are none.
(lab) => {
  const faults = [];
  const shown = (el) => el.checkVisibility({ visibilityProperty: true });
  const frame = lab.getBoundingClientRect();

  for (const plot of [...lab.querySelectorAll(".wb-plot")].filter(shown)) {
    if (!plot._fullLayout) faults.push("a plot is not drawn");
    for (const [name, { xaxis, yaxis }] of Object.entries(plot._fullLayout?._plots ?? {})) {
      if (Math.min(xaxis._length, yaxis._length) < 70) {
        faults.push(`plot area ${name} is ${Math.round(xaxis._length)} × ${Math.round(yaxis._length)} px`);
      }
    }
  }

  // Each line of each text, cut to what its boxes let through. A line has some empty room above and below its letters.
  const lines = [];
  const texts = document.createTreeWalker(lab, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const parent = texts.currentNode.parentElement;
    const text = texts.currentNode.data.replaceAll("\u200b", "").trim();
    if (!text || !shown(parent) || parent.closest("option, textarea, .hoverlayer")) continue;
    const range = document.createRange();
    range.selectNode(texts.currentNode);
    const label = parent.closest("text") ?? parent;
    for (const whole of range.getClientRects()) {
      const size = parent.closest("[transform*='rotate(-90']") ? 0 : whole.height;
      const box = { left: whole.left, right: whole.right, top: whole.top + size / 7, bottom: whole.bottom - size / 10 };
      let meant = false;
      const outermost = parent.closest(".wb-full") ?? lab;
      for (let el = parent; el !== outermost.parentElement; el = el.parentElement) {
        const style = getComputedStyle(el);
        if (style.overflowX === "visible" || (el instanceof SVGElement && el.tagName !== "svg")) continue;
        const { left, right, top, bottom } = el.getBoundingClientRect();
        meant ||= style.textOverflow === "ellipsis" || style.overflowY === "auto";
        const cut = box.left < left - 1 || box.right > right + 1 || box.top < top - 1 || box.bottom > bottom + 1;
        if (cut && !meant) faults.push(`"${text}" is cut off`);
        Object.assign(box, {
          left: Math.max(box.left, left),
          right: Math.min(box.right, right),
          top: Math.max(box.top, top),
          bottom: Math.min(box.bottom, bottom),
        });
      }
      lines.push({ text, label, box });
    }
  }
  lines.forEach((first, index) => {
    for (const second of lines.slice(index + 1)) {
      const across = Math.min(first.box.right, second.box.right) - Math.max(first.box.left, second.box.left);
      const down = Math.min(first.box.bottom, second.box.bottom) - Math.max(first.box.top, second.box.top);
      if (first.label !== second.label && across > 1 && down > 1) faults.push(`"${first.text}" overlaps "${second.text}"`);
    }
  });

  if (frame.right > innerWidth + 1) faults.push("the lab is wider than the page");
  if (lab.matches(".wb-full") && lab.scrollHeight > lab.clientHeight + 1) faults.push("full screen has to be scrolled");
  return [...new Set(faults)];
}
