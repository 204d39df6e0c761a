// An element fills the page by its class, so nothing depends on the browser granting a real full screen. As a popover
// it also escapes a notebook's clipping. Returns a function that switches, to the state given or else to the other one.
export function fullScreenSwitch(element, changed) {
  const isOn = () => element.classList.contains("wb-full");

  function set(on = !isOn()) {
    if (on === isOn()) return;
    element.classList.toggle("wb-full", on);
    if (on) enter();
    else leave();
    changed(on);
  }

  function enter() {
    if (document.fullscreenEnabled) element.requestFullscreen().catch(lift);
    else lift();
  }

  function leave() {
    if (document.fullscreenElement === element) document.exitFullscreen();
    element.removeAttribute("popover");
  }

  function lift() {
    if (!isOn() || !element.showPopover) return;
    element.popover = "manual";
    element.showPopover();
  }

  function leaveOnEscape(event) {
    if (event.key === "Escape") set(false);
  }

  element.addEventListener("keydown", leaveOnEscape, true);
  element.addEventListener("fullscreenchange", () => {
    if (document.fullscreenElement !== element) set(false);
  });
  return set;
}
