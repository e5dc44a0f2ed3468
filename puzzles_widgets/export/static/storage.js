// What an exported page adds to ui/static/storage.js: a tab's own storage, and a snapshot of Python.

// A sandboxed frame may use no storage, but its name outlives a reload.
const frameName = {
  all: () => (window.name.startsWith('{"puzzles') ? JSON.parse(window.name) : {}),
  getItem: (key) => frameName.all()[key] ?? null,
  setItem: (key, text) => (window.name = JSON.stringify({ ...frameName.all(), [key]: text })),
  removeItem: (key) => frameName.setItem(key, undefined),
};

const tabStorage = attempt(() => sessionStorage) ?? frameName;

// Runs `use` on the store of snapshots, and gives its request's result, or null if anything fails.
function withSnapshots(mode, use) {
  return new Promise((resolve) => {
    setTimeout(() => resolve(null), 2000); // a browser may never answer
    const opening = indexedDB.open("puzzles-widgets");
    opening.onupgradeneeded = () => opening.result.createObjectStore("snapshots");
    opening.onerror = () => resolve(null);
    opening.onsuccess = () => {
      const transaction = attempt(() => opening.result.transaction("snapshots", mode));
      if (transaction) {
        const request = use(transaction.objectStore("snapshots"));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => resolve(request.result);
      }
      opening.result.close();
    };
  }).catch(() => null);
}

// Python's memory also records what its browser could do.
const SNAPSHOT_FOR = `${exported.runtime} ${navigator.userAgent}`;

function storedSnapshot() {
  return withSnapshots("readonly", (store) => store.get(SNAPSHOT_FOR));
}

async function storeSnapshot(bytes) {
  await withSnapshots("readwrite", (store) => {
    store.clear();
    return store.put(bytes, SNAPSHOT_FOR);
  });
  performance.mark("snapshot kept");
}
