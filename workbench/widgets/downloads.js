const URL_LIFE_MS = 60_000;

export function saveUrl(name, url) {
  const link = document.createElement("a");
  link.href = url;
  link.download = name;
  link.click();
}

export function saveBlob(name, blob) {
  const url = URL.createObjectURL(blob);
  saveUrl(name, url);
  setTimeout(() => URL.revokeObjectURL(url), URL_LIFE_MS);
}

export const saveText = (name, parts) => saveBlob(name, new Blob(parts, { type: "text/csv" }));
