const TICKS = 1000;
const KEY_TICKS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

const heldValue = (model) => Number(model.get("held")[1]);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function render({ model, el }) {
  el.innerHTML = `<label><span></span><input type="range"></label><input type="text" inputmode="decimal">`;
  const [name, range] = el.firstChild.children;
  const readout = el.lastChild;
  const log = model.get("log");
  const whole = model.get("whole");
  const warp = log ? Math.log : (x) => x;
  const unwarp = log ? Math.exp : (x) => x;
  let low, high, ticks;
  name.textContent = readout.ariaLabel = range.ariaLabel = model.get("label");
  el.firstChild.title = model.get("hint");
  el.dataset.lmSuppressShortcuts = "true";

  const span = () => warp(high) - warp(low);

  function tickOf(value) {
    const aboveLow = warp(Math.max(value, low)) - warp(low);
    return (ticks * aboveLow) / span();
  }

  // A drag lands on round numbers, which a class can read and write down.
  function valueAt(tick) {
    if (tick <= 0) return low;
    if (tick >= ticks) return high;
    const value = unwarp(warp(low) + (span() * tick) / ticks);
    if (whole) return Math.round(value);
    const magnitude = Math.floor(Math.log10(high - low));
    const decimals = clamp(2 - magnitude, 0, 20);
    const round = Number(log ? value.toPrecision(2) : value.toFixed(decimals));
    return clamp(round, low, high);
  }

  function display(value, moveHandle) {
    if (moveHandle) range.value = Math.min(tickOf(value), ticks);
    range.style.setProperty("--wb-filled", `${(100 * range.value) / ticks}%`);
    const text = value === Infinity ? "∞" : String(Number(value.toPrecision(4)));
    readout.value = range.ariaValueText = text;
  }

  // "asked" goes to Python, and "held" is what the lab has. They differ only while a change is on its
  // way, or if it was refused, and then the handle goes back once the hand has let go.
  let dragging = false;
  let count = model.get("asked")[0];
  const answered = () => model.get("held")[0] >= count;

  function showHeld() {
    if (!dragging && answered()) display(heldValue(model), true);
  }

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
  range.onpointerup =
    range.onpointercancel =
    range.onblur =
      () => {
        dragging = false;
        showHeld();
      };
  range.onkeydown = (event) => {
    if (!(event.key in KEY_TICKS)) return;
    event.preventDefault();
    const direction = KEY_TICKS[event.key];
    const stride = ticks === TICKS ? TICKS / 100 : 1;
    let tick = Number(range.value) + direction * stride;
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
    display(heldValue(model), true);
  }
  model.on("change:held", showHeld);
  model.on("change:low", showLimits);
  model.on("change:high", showLimits);
  showLimits();
  if (model.get("play_ms")) return addPlayButton(model, el, answered, (value) => choose(value, true));
}

// It steps from the value on show, or from the start if that is the end. Any other change of the value stops it.
function addPlayButton(model, el, answered, choose) {
  const button = document.createElement("button");
  button.className = "wb-play";
  const held = () => heldValue(model);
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
    expected += 1;
    choose(expected);
  }

  button.onclick = () => {
    if (timer) return stop();
    const start = held() < model.get("high") ? held() : model.get("low");
    expected = start + 1;
    choose(expected);
    timer = setInterval(step, model.get("play_ms"));
    Object.assign(button, { textContent: "❚❚", ariaLabel: "Pause" });
  };
  stop();
  return stop;
}

export default { render };
