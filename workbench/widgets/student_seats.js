// What a student's browser remembers of her seat in a room.

const SEAT_LIFE_MS = 24 * 3600 * 1000;
const STORE = "workbench-seat:";
const CURRENT = `workbench-current-seat:${location.pathname}`;

// A seat is { secret, pseudonym, room, time }, and later has her `step`, a `pending` answer and the `sizes` that she
// studied. A browser that forbids storage keeps it for as long as the page.
export function newSeat(pseudonym) {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const secret = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return { secret, pseudonym, room: location.pathname, sizes: {} };
}

export function keepSeat(seat) {
  try {
    localStorage.setItem(STORE + seat.secret, JSON.stringify({ ...seat, time: Date.now() }));
  } catch {}
}

export function forgetSeat({ secret }) {
  try {
    localStorage.removeItem(STORE + secret);
  } catch {}
}

export function savedSeats() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(STORE));
    const seats = keys.map((key) => JSON.parse(localStorage.getItem(key)));
    const isOld = (seat) => seat.time < Date.now() - SEAT_LIFE_MS;
    seats.filter(isOld).forEach(forgetSeat);
    return seats.filter((seat) => seat.room === location.pathname && !isOld(seat));
  } catch {
    return [];
  }
}

// A tab goes on with its own seat after a reload. Any other tab has to ask who she is.
export function setCurrentSeat(seat) {
  try {
    sessionStorage.setItem(CURRENT, seat?.secret ?? "");
  } catch {}
}

export const currentSeat = () => savedSeats().find(({ secret }) => secret === sessionStorage.getItem(CURRENT));
