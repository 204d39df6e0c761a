// IndexedDB, with promises.

export function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = reject;
  });
}

// Returns a function that gives the database's one store, in a new transaction.
export function storeOf(name, keyPath) {
  let opening;
  function open() {
    const request = indexedDB.open(name);
    request.onupgradeneeded = () => request.result.createObjectStore("files", { keyPath });
    return outcome(request);
  }
  return async () => {
    opening ??= open();
    const database = await opening;
    return database.transaction("files", "readwrite").objectStore("files");
  };
}
