const PIECE = 2_000_000;

function render({ model, el }) {
  const button = add(el, "button");
  const input = add(el, "input");
  Object.assign(input, { type: "file", multiple: true, hidden: true, accept: model.get("accept") });
  button.textContent = model.get("label");
  button.onclick = () => input.click();

  let received = () => {};
  model.on("msg:custom", () => received());
  const send = (message, buffers) => new Promise((done) => ((received = done), model.send(message, undefined, buffers)));

  async function upload(files) {
    const total = files.reduce((sum, file) => sum + file.size, 0);
    await send({ begin: total });
    if (total > model.get("limit")) return;
    let sent = 0;
    for (const [index, file] of files.entries()) {
      for (let start = 0; start === 0 || start < file.size; start += PIECE) {
        const piece = await file.slice(start, start + PIECE).arrayBuffer();
        await send({ file: index, name: file.name }, piece.byteLength ? [piece] : []);
        button.textContent = `Sending ${Math.round((100 * (sent += piece.byteLength)) / (total || 1))}%`;
      }
    }
    button.textContent = "Reading…";
    await send({ end: true });
  }

  input.onchange = async () => {
    button.disabled = true;
    try {
      if (input.files.length) await upload([...input.files]);
    } finally {
      Object.assign(button, { disabled: false, textContent: model.get("label") });
      input.value = "";
    }
  };
}

export default { render };
