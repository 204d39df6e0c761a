// Sending files to Python. One message over about 10 MB is dropped at the websocket without a word.

const PIECE_BYTES = 2_000_000;

// Returns a function that sends a message, and resolves once Python has it.
export function acknowledgedSender(model) {
  let received = () => {};
  model.on("msg:custom", (message) => {
    if (message.received) received();
  });
  return (message, buffers) =>
    new Promise((resolve) => {
      received = resolve;
      model.send(message, undefined, buffers);
    });
}

export async function sendInPieces(files, send, onProgress = () => {}) {
  for (const [index, file] of files.entries()) {
    // An empty file still takes one message, which carries its name.
    for (let start = 0; start === 0 || start < file.size; start += PIECE_BYTES) {
      const piece = await file.slice(start, start + PIECE_BYTES).arrayBuffer();
      await send({ file: index, name: file.name }, piece.byteLength ? [piece] : []);
      onProgress(piece.byteLength);
    }
  }
}
