// Keeps the solved puzzles in the browser, as { version: 1, solved: [key, …], last: key }.

const KEY = "puzzles-widgets:puzzles";

// Null if storage is forbidden.
function read() {
  let text;
  try {
    text = localStorage.getItem(KEY);
  } catch {
    return null;
  }
  try {
    const kept = JSON.parse(text);
    if (Array.isArray(kept.solved)) return kept;
  } catch {
    // There is none yet, or it is damaged.
  }
  return { version: 1, solved: [] };
}

// It only ever adds, as another tab may have solved more. Says whether it could.
function write(news) {
  const kept = read();
  try {
    const solved = [...new Set([...kept.solved, ...news.solved])];
    localStorage.setItem(KEY, JSON.stringify({ ...kept, ...news, solved }));
    return true;
  } catch {
    return false;
  }
}

export default () => ({
  initialize({ model }) {
    const link = new Link(model);
    const life = new AbortController();
    const tell = () => link.send({ kind: "kept", ...read() });
    link.on("message", (news) => write(news) || link.send({ kind: "unkept" }));
    link.on("state", (state) => state === "live" && tell());
    addEventListener("storage", ({ key }) => key === KEY && tell(), { signal: life.signal });
    tell();
    return () => (life.abort(), link.close());
  },
  render() {},
});
