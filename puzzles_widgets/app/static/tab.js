// What this tab remembers: its place on the server, and a match for each link.
// The matches are here so that they outlive a kernel, and the server too.

// From the page's own address, so that it works under any prefix that a proxy adds.
export const baseUrl = new URL(".", location.href).pathname;
const keyOf = (name) => `puzzles-widgets:${baseUrl}:${name}`;

// Storage may be full or forbidden.
function withStorage(use, otherwise) {
  try {
    return use(sessionStorage);
  } catch {
    return otherwise;
  }
}

const read = (name) => withStorage((storage) => JSON.parse(storage.getItem(keyOf(name))), null);
const remove = (name) => withStorage((storage) => storage.removeItem(keyOf(name)));

function write(name, value) {
  return withStorage((storage) => {
    storage.setItem(keyOf(name), JSON.stringify(value));
    return true;
  }, false);
}

// Only this tab holds its id: in the address, it would be shared along with the link.
export const visit = {
  get: () => read("visit") ?? history.state?.visit ?? { id: "new", pageNumber: 0 },
  change(changes) {
    const visit = { ...this.get(), ...changes };
    if (write("visit", visit)) return;
    remove("visit");
    history.replaceState({ visit }, "");
  },
};

// A match is { link, offer, moves, time }. Its moves follow its start, which may be large and is
// written once. They are null if the match did not fit.
export const matchOf = (link) => read(`match:${link}`);
export const startOf = (link) => read(`start:${link}`);

export function matches() {
  const prefix = keyOf("match:");
  return withStorage(Object.keys, [])
    .filter((key) => key.startsWith(prefix))
    .map((key) => matchOf(key.slice(prefix.length)))
    .filter(Boolean)
    .sort((a, b) => b.time - a.time);
}

export function forget(link) {
  remove(`match:${link}`);
  remove(`start:${link}`);
}

// Takes the kernel's update to a match: a new start, or more moves.
export function keep(link, { start, moves, offer }) {
  const match = { link, offer, time: Date.now() };

  function store() {
    if (start && !write(`start:${link}`, start)) return false;
    const earlier = start === undefined ? matchOf(link)?.moves : start && [];
    return earlier && write(`match:${link}`, { ...match, moves: [...earlier, ...moves] });
  }

  if (store()) return;
  // A game in play is never given up for another.
  for (const other of matches()) if (!other.offer && other.link !== link) forget(other.link);
  if (store()) return;
  forget(link);
  write(`match:${link}`, { ...match, moves: null });
}
