// Fitting a figure to the room that it has. plotly wraps no title, and lets labels print over each other.

const LEAST_PANEL = 76;
const ruler = document.createElement("canvas").getContext("2d");

function textWidth(markup, font) {
  ruler.font = font;
  const withoutTags = markup.replace(/<[^>]*>/g, "");
  const withoutEntities = withoutTags.replace(/&#?\w+;/g, "x");
  return ruler.measureText(withoutEntities).width;
}

function wrapped(text, joint, font, width) {
  const parts = text.split(joint);
  const lines = [parts[0]];
  for (const part of parts.slice(1)) {
    const longer = lines.at(-1) + joint + part;
    if (textWidth(longer, font) <= width) lines[lines.length - 1] = longer;
    else lines.push(part);
  }
  return lines;
}

// A title is a bold heading over a key, whose entries are two spaces apart. See `style.figure`.
function wrapTitle({ title, font, width, margin }) {
  const match = title?.text?.match(/^<b>(.*?)<\/b><br>(<span[^>]*>)(.*)<\/span>$/);
  if (!match) return;
  const [, heading, opening, key] = match;
  const size = title.font.size;
  const room = width - 8;
  const keyFont = `${0.93 * size}px ${font.family}`;
  const isWords = (line) => !line.includes("<") || !key.includes("  ");
  const headingLines = wrapped(heading, " ", `bold ${size}px ${font.family}`, room);
  const entryLines = wrapped(key, "  ", keyFont, room);
  const keyLines = entryLines.flatMap((line) => (isWords(line) ? wrapped(line, " ", keyFont, room) : [line]));
  const lines = [
    ...headingLines.map((line) => `<b>${line}</b>`),
    ...keyLines.map((line) => `${opening}${line}</span>`),
  ];
  title.text = lines.join("<br>");
  margin.t += 1.3 * size * (lines.length - 2);
}

// Returns the least height at which it is legible. See `style.panels`.
// A full screen cannot grow, so there it asks for less.
export function fitLayout(layout, width, scale, isFull = false) {
  layout.width = width;
  if (!layout.meta) return 0;
  const [left, right] = layout.xaxis.domain ?? [0, 1];
  const panel = (right - left) * (width - layout.margin.l - layout.margin.r);
  if (panel < LEAST_PANEL * scale) Object.assign(layout, layout.meta.narrow);
  wrapTitle(layout);
  return layout.margin.t + layout.margin.b + layout.meta.least_height * (isFull ? 1 : scale);
}

const touches = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const touchesAny = (box, others) => others.some((other) => touches(box, other));

// A line of text has some empty room above and below its letters.
function inkOf(label) {
  const { left, right, top, bottom, height } = label.getBoundingClientRect();
  return { left, right, top: top + height / 12, bottom: bottom - height / 12 };
}

// Keeps labels from printing over each other. Titles and legends stay where they are.
export function untangle(plot) {
  const all = (selector) => [...plot.querySelectorAll(selector)].filter((label) => label.textContent.trim());
  const ticks = all("[class$=tick] > text");
  const movable = all(".textpoint > text");
  for (const label of [...ticks, ...movable]) Object.assign(label.style, { visibility: "", translate: "" });
  // All is measured before anything moves, so that the browser lays the page out once.
  const placed = all(".gtitle, .annotation-text, [class^=g-] > text, .legendtext").map(inkOf);
  const frame = plot.getBoundingClientRect();
  const tickBoxes = ticks.map(inkOf);
  const movableBoxes = movable.map(inkOf);
  ticks.forEach((label, index) => placeTick(label, tickBoxes[index], placed));
  movable.forEach((label, index) => placeInGap(label, movableBoxes[index], placed, frame));
}

// A tick's number that touches another label is left out.
function placeTick(label, box, placed) {
  const isNumber = /^[−\d.,\s]+k?$/.test(label.textContent);
  const roomy = { ...box, left: box.left - 1.5, right: box.right + 1.5 };
  if (isNumber && touchesAny(roomy, placed)) label.style.visibility = "hidden";
  else placed.push(box);
}

// A label in the data moves sideways into the frame, and up or down to the nearest gap.
function placeInGap(label, box, placed, frame) {
  const dx = Math.max(frame.left - box.left, 0) + Math.min(frame.right - box.right, 0);
  const moved = (dy) => ({ left: box.left + dx, right: box.right + dx, top: box.top + dy, bottom: box.bottom + dy });
  const gaps = placed.flatMap((other) => [other.top - box.bottom - 0.5, other.bottom - box.top + 0.5]);
  const nearestFirst = [0, ...gaps].sort((a, b) => Math.abs(a) - Math.abs(b));
  const dy = nearestFirst.find((shift) => !touchesAny(moved(shift), placed));
  if (dx || dy) label.style.translate = `${dx}px ${dy}px`;
  placed.push(moved(dy));
}
