// The browser's storage, and the snapshot of Python that an exported page keeps there.

// A sandboxed frame may use no storage, but its name outlives a reload.
const frameName = {
  all: () => (window.name.startsWith('{"puzzles') ? JSON.parse(window.name) : {}),
  getItem: (key) => frameName.all()[key] ?? null,
  setItem: (key, text) => (window.name = JSON.stringify({ ...frameName.all(), [key]: text })),
  removeItem: (key) => frameName.setItem(key, undefined),
};

function attempt(action, otherwise = null) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

// Null where it is forbidden.
const browserStorage = attempt(() => localStorage);
const tabStorage = attempt(() => sessionStorage) ?? frameName;

// Values in a storage, under keys with one prefix. The storage may be full, or missing.
class Shelf {
  #storage;
  #prefix;

  constructor(storage, prefix) {
    this.#storage = storage;
    this.#prefix = prefix;
  }

  text(key) {
    return attempt(() => this.#storage.getItem(this.#prefix + key));
  }

  read(key) {
    return attempt(() => JSON.parse(this.text(key)));
  }

  // Says whether it could.
  write(key, value) {
    return attempt(() => {
      this.#storage.setItem(this.#prefix + key, JSON.stringify(value));
      return true;
    }, false);
  }

  erase(key) {
    attempt(() => this.#storage.removeItem(this.#prefix + key));
  }
}

// Runs `use` on the store of snapshots, and gives its request's result, or null if anything fails.
function withSnapshots(mode, use) {
  return new Promise((resolve) => {
    setTimeout(() => resolve(null), 2000); // a browser may never answer
    const opening = indexedDB.open("puzzles-widgets");
    opening.onupgradeneeded = () => opening.result.createObjectStore("snapshots");
    opening.onerror = () => resolve(null);
    opening.onsuccess = () => {
      const work = attempt(() => opening.result.transaction("snapshots", mode));
      const request = work && use(work.objectStore("snapshots"));
      if (work) work.oncomplete = work.onabort = () => resolve(request.result);
      opening.result.close();
    };
  }).catch(() => null);
}

// Python's memory also records what its browser could do.
const SNAPSHOT_FOR = `${exported.runtime} ${navigator.userAgent}`;

function keptSnapshot() {
  return withSnapshots("readonly", (store) => store.get(SNAPSHOT_FOR));
}

async function keepSnapshot(bytes) {
  await withSnapshots("readwrite", (store) => (store.clear(), store.put(bytes, SNAPSHOT_FOR)));
  performance.mark("snapshot kept");
}
