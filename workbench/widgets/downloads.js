const URL_LIFE_MS = 60_000;

export function saveUrl(name, url) {
  const link = document.createElement("a");
  link.href = url;
  link.download = name;
  link.click();
}

export function saveText(name, parts) {
  const url = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
  saveUrl(name, url);
  setTimeout(() => URL.revokeObjectURL(url), URL_LIFE_MS);
}
