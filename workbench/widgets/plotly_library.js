// One copy of plotly.js serves the page, since all its figures share this module. Any figure that is still waiting
// asks again, since the one that asked first may have been closed, or its kernel restarted.

const RETRY_MS = 4000;
const CHECK_MS = 500;

let askedAt = -Infinity;
let received = false;
let provide;

export const plotlyReady = new Promise((resolve) => (provide = resolve));

// Returns a function that stops the asking.
export function askForLibrary(request) {
  function ask() {
    if (received) return stop();
    if (performance.now() - askedAt < RETRY_MS) return;
    askedAt = performance.now();
    request();
  }
  const timer = setInterval(ask, CHECK_MS);
  const stop = () => clearInterval(timer);
  ask();
  return stop;
}

export async function receiveLibrary(gzipped) {
  if (received) return;
  received = true;
  const stream = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  const source = await new Response(stream).text();
  const run = new Function("module", "exports", "define", source);
  const module = {};
  run(module, {}, undefined);
  provide(module.exports ?? globalThis.Plotly);
}
