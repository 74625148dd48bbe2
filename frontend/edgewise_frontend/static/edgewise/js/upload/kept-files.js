// Keeps the files of unfinished uploads in IndexedDB, by upload id, so that they go on after a reload.
// Keeping is a convenience: where the browser refuses, as in private windows, the page asks for the file again.

// For all files together. Browsers store a copy, not a reference, and more would cost more than choosing them again.
const MAX_KEPT_BYTES = 1024 ** 3;

const sizes = new Map();
let database;

function open() {
  return new Promise((resolve, reject) => {
    // One for each member, since a club's tablet is shared.
    const request = indexedDB.open(`edgewise-${document.body.dataset.member}`, 1);
    request.onupgradeneeded = () => request.result.createObjectStore("uploads", { keyPath: "id" });
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** The result of the request that `ask` makes of the store, or null where the browser refuses. */
async function transact(mode, ask) {
  try {
    const transaction = (await (database ??= open())).transaction("uploads", mode);
    const request = ask(transaction.objectStore("uploads"));
    return await new Promise((resolve) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => resolve(null);
    });
  } catch {
    return null;
  }
}

/** Whether the file was kept. */
export async function keep(upload, file) {
  if ([...sizes.values()].reduce((sum, size) => sum + size, file.size) > MAX_KEPT_BYTES) return false;
  sizes.set(upload.id, file.size);
  return (await transact("readwrite", (store) => store.put({ id: upload.id, upload, file }))) !== null;
}

export function forget(id) {
  sizes.delete(id);
  return transact("readwrite", (store) => store.delete(id));
}

export async function keptFiles() {
  const kept = (await transact("readonly", (store) => store.getAll())) ?? [];
  for (const { id, file } of kept) sizes.set(id, file.size);
  return kept;
}
