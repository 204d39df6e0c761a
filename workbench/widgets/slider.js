const TICKS = 1000;
const KEY_TICKS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

function render({ model, el }) {
  el.innerHTML = `<label><span></span><input type="range"></label><input type="text" inputmode="decimal">`;
  const [name, range] = el.firstChild.children;
  const readout = el.lastChild;
  const [log, whole] = ["log", "whole"].map((key) => model.get(key));
  const [warp, unwarp] = log ? [Math.log, Math.exp] : [(x) => x, (x) => x];
  let low, high, ticks;
  name.textContent = readout.ariaLabel = range.ariaLabel = model.get("label");
  el.firstChild.title = model.get("hint");
  el.dataset.lmSuppressShortcuts = "true";

  const tickOf = (value) => (ticks * (warp(Math.max(value, low)) - warp(low))) / (warp(high) - warp(low));

  // A drag lands on round numbers, which a class can read and write down.
  function valueAt(tick) {
    if (tick <= 0) return low;
    if (tick >= ticks) return high;
    const value = unwarp(warp(low) + ((warp(high) - warp(low)) * tick) / ticks);
    if (whole) return Math.round(value);
    const decimals = Math.min(Math.max(0, 2 - Math.floor(Math.log10(high - low))), 20);
    const round = Number(log ? value.toPrecision(2) : value.toFixed(decimals));
    return Math.min(Math.max(round, low), high);
  }

  function display(value, moveHandle) {
    if (moveHandle) range.value = Math.min(tickOf(value), ticks);
    range.style.setProperty("--wb-filled", `${(100 * range.value) / ticks}%`);
    readout.value = range.ariaValueText = value === Infinity ? "∞" : String(Number(value.toPrecision(4)));
  }

  // "asked" goes to Python, and "held" is what the lab has. They differ only while a change is on its
  // way, or if it was refused, and then the handle goes back once the hand has let go.
  let dragging = false;
  let count = model.get("asked")[0];
  const answered = () => model.get("held")[0] >= count;
  const showHeld = () => dragging || !answered() || display(Number(model.get("held")[1]), true);

  function ask(text) {
    count = Math.max(count, model.get("held")[0]) + 1;
    model.set("asked", [count, text]);
    model.save_changes();
  }

  function choose(value, moveHandle) {
    const before = readout.value;
    display(value, moveHandle);
    if (readout.value !== before) ask(String(value));
  }

  range.oninput = () => choose(valueAt(Number(range.value)), false);
  range.onpointerdown = () => (dragging = true);
  range.onpointerup = range.onpointercancel = range.onblur = () => {
    dragging = false;
    showHeld();
  };
  range.onkeydown = (event) => {
    if (!(event.key in KEY_TICKS)) return;
    event.preventDefault();
    const direction = KEY_TICKS[event.key];
    let tick = Number(range.value) + direction * (ticks === TICKS ? TICKS / 100 : 1);
    while (tick > 0 && tick < ticks && valueAt(tick) === Number(readout.value)) tick += direction;
    choose(valueAt(tick), true);
  };
  readout.onfocus = () => readout.select();
  readout.onchange = () => ask(readout.value);

  function showLimits() {
    low = model.get("low");
    high = model.get("high");
    ticks = whole && !log ? high - low : TICKS;
    Object.assign(range, { min: 0, max: ticks, step: 1 });
    display(Number(model.get("held")[1]), true);
  }
  model.on("change:held", showHeld);
  model.on("change:low", showLimits);
  model.on("change:high", showLimits);
  showLimits();
  if (model.get("play_ms")) return addPlayButton(model, el, answered, (value) => choose(value, true));
}

// It steps from the value on show, or from the start if that is the end. Any other change of the value stops it.
function addPlayButton(model, el, answered, choose) {
  const button = Object.assign(document.createElement("button"), { className: "wb-play" });
  const held = () => Number(model.get("held")[1]);
  let timer = null;
  let expected;
  el.prepend(button);

  function stop() {
    clearInterval(timer);
    timer = null;
    Object.assign(button, { textContent: "▶\ufe0e", ariaLabel: "Play" });
  }

  function step() {
    if (!answered()) return;
    if (held() !== expected || held() >= model.get("high")) return stop();
    choose(++expected);
  }

  button.onclick = () => {
    if (timer) return stop();
    expected = (held() < model.get("high") ? held() : model.get("low")) + 1;
    choose(expected);
    timer = setInterval(step, model.get("play_ms"));
    Object.assign(button, { textContent: "❚❚", ariaLabel: "Pause" });
  };
  stop();
  return stop;
}

export default { render };
