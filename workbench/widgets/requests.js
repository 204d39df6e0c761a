// How a page with no Jupyter talks to its room.

const PATIENCE_MS = 8000;
const LONGEST_REST_MS = 5000;
// Anything else may pass: the server is starting again, or the answer is a proxy's and not the room's.
const FINAL = new Set([400, 403, 409, 410, 413]);

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const rest = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function askOnce(route, secret, message, patience = PATIENCE_MS) {
  const response = await fetch(route, {
    method: message ? "POST" : "GET",
    headers: { "X-Secret": secret },
    body: message && JSON.stringify(message),
    credentials: "same-origin",
    redirect: "error",
    signal: AbortSignal.timeout(patience),
  });
  const kind = response.headers.get("Content-Type") ?? "";
  if (response.ok && kind.startsWith("application/")) return response.arrayBuffer();
  if (FINAL.has(response.status) && kind.startsWith("text/plain")) {
    throw new Refusal(response.status, await response.text());
  }
  throw Object.assign(new Error(response.statusText), { status: response.status });
}

// It asks until the room answers, which is safe since a repeat counts once. `waiting` is told whenever it does not.
export async function askRoom(route, { secret = "", message, waiting = () => {}, patience }) {
  for (let pause = 250; ; pause = Math.min(1.6 * pause, LONGEST_REST_MS)) {
    try {
      return await askOnce(route, secret, message, patience);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      waiting();
      await rest(pause * (0.5 + Math.random()));
    }
  }
}

export const asJson = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

// A line of JSON, and then bytes.
export function headAndBody(buffer) {
  const bytes = new Uint8Array(buffer);
  const end = bytes.indexOf(10);
  return [asJson(bytes.subarray(0, end)), bytes.subarray(end + 1)];
}
