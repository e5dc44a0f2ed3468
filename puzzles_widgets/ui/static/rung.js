// Keeps the player's place on each game's ladder, as { version: 1, level: name, games: count }.

const RUNG_PREFIX = "puzzles-widgets:level:";
const RUNG_VERSION = 1;
const rungStorage = new JsonStorage(browserStorage, RUNG_PREFIX);

// Tells Python what is stored, now and whenever another tab changes it, and stores what Python sends.
function keepRung(link, game, signal) {
  const report = () => {
    const stored = rungStorage.read(game);
    link.send({ kind: "rung", stored: stored?.version === RUNG_VERSION ? stored : null });
  };
  link.on("message", ({ kind, level, games }) => {
    if (kind === "rung") rungStorage.write(game, { version: RUNG_VERSION, level, games });
  });
  link.on("state", (state) => state === "live" && report());
  addEventListener("storage", ({ key }) => key === RUNG_PREFIX + game && report(), { signal });
  report();
}
