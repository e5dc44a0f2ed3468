// Keeps the solved puzzles in the browser, as { version: 1, solved: [key, …], last: key }.

const PREFIX = "puzzles-widgets:";
const KEY = "puzzles";
const storage = new JsonStorage(browserStorage, PREFIX);

function readProgress() {
  const stored = storage.read(KEY);
  return Array.isArray(stored?.solved) ? stored : { version: 1, solved: [] };
}

// It only ever adds, as another tab may have solved more. Says whether it could.
function addProgress(added) {
  const stored = readProgress();
  const solved = [...new Set([...stored.solved, ...added.solved])];
  return storage.write(KEY, { ...stored, ...added, solved });
}

export default () => ({
  initialize({ model }) {
    const link = new Link(model);
    const life = new AbortController();
    const report = () => {
      const progress = browserStorage ? readProgress() : {};
      link.send({ kind: "kept", ...progress });
    };
    link.on("message", (added) => {
      if (!addProgress(added)) link.send({ kind: "unkept" });
    });
    link.on("state", (state) => {
      if (state === "live") report();
    });
    const onOtherTab = ({ key }) => {
      if (key === PREFIX + KEY) report();
    };
    addEventListener("storage", onOtherTab, { signal: life.signal });
    report();
    return () => {
      life.abort();
      link.close();
    };
  },
  render() {},
});
