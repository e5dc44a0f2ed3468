// What an exported page keeps in the browser: its matches, and a snapshot of Python.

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

// A match is { start, moves, offer, time }. A tab has its own, so two tabs never mix their games,
// and the browser has the last one in play, for a pupil who comes back another day.
class Matches {
  #prefix;
  #tab = attempt(() => sessionStorage) ?? frameName;
  #browser = attempt(() => localStorage);
  #latest = new Map();

  constructor(pupil) {
    this.#prefix = `puzzles-widgets:${exported.lesson}:${pupil}:`;
  }

  get isInSandbox() {
    return !this.#browser && window !== window.top;
  }

  get(board) {
    const read = (storage) => attempt(() => JSON.parse(storage.getItem(this.#prefix + board)));
    return this.#latest.get(board) ?? read(this.#tab) ?? read(this.#browser);
  }

  // Takes a new start, or more moves. Says false if a game in play will not outlast this page.
  update(board, { start, moves }, offer) {
    const before = this.#latest.get(board);
    const earlier = start === undefined ? before : { start, moves: [] };
    if (!earlier) return true; // it was forgotten while this was on its way
    const match = { ...earlier, moves: [...earlier.moves, ...moves], offer, time: Date.now() };
    this.#latest.set(board, match);
    this.#write(this.#tab, board, match);
    // A board that is only opened, as in a second tab, does not displace a game in play.
    if (!offer && before?.offer) this.#erase(this.#browser, board);
    return !offer || this.#write(this.#browser, board, match);
  }

  forget(board) {
    this.#latest.delete(board);
    for (const storage of [this.#tab, this.#browser]) this.#erase(storage, board);
  }

  // A match that does not fit leaves a stub, so that a reload can own up to the loss.
  #write(storage, board, match) {
    const put = (value) =>
      attempt(() => (storage.setItem(this.#prefix + board, JSON.stringify(value)), true));
    if (put(match)) return Boolean(match.start);
    put({ ...match, start: null, moves: [] });
    return false;
  }

  #erase(storage, board) {
    attempt(() => storage.removeItem(this.#prefix + board));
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
