import { add } from "./dom.js";
import { acknowledgedSender, sendInPieces } from "./pieces.js";

function render({ model, el }) {
  const button = add(el, "button", { textContent: model.get("label") });
  const input = add(el, "input", { type: "file", multiple: true, hidden: true, accept: model.get("accept") });
  button.onclick = () => input.click();

  const send = acknowledgedSender(model);

  async function upload(files) {
    const total = files.reduce((sum, file) => sum + file.size, 0);
    await send({ begin: total });
    if (total > model.get("limit")) return;
    let sent = 0;
    await sendInPieces(files, send, (bytes) => {
      sent += bytes;
      const percent = Math.round((100 * sent) / (total || 1));
      button.textContent = `Sending ${percent}%`;
    });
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
