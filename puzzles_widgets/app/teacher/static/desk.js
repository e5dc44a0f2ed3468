// Gets this page a kernel of the teacher's, which shows a replay or the form that sets a game.

const LOADING_PATIENCE_MS = 120000;

const page = document.getElementById("page");
const game = document.getElementById("game");
const script = (name) => import(`./${game.dataset.scripts}/${name}.js`);

function show(state) {
  page.dataset.state = state;
  game.inert = state !== "playing";
}

function until(isSo) {
  return new Promise((resolve) => {
    const look = () => isSo() && (observer.disconnect(), resolve());
    const observer = new MutationObserver(look);
    observer.observe(game, { childList: true, subtree: true });
    look();
  });
}

addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
// Voila would ask for the kernel to be shut down by a route that is not served.
addEventListener("beforeunload", (event) => event.stopImmediatePropagation());
setTimeout(() => page.dataset.state === "loading" && show("failed"), LOADING_PATIENCE_MS);

try {
  const [{ id }, { startVoila }, { watchConnection }] = await Promise.all([
    fetch(location.href, { method: "PUT" }).then((answer) => answer.json()),
    script("front-end"),
    script("connection"),
  ]);
  addEventListener("pagehide", () => fetch(`visits/${id}`, { method: "DELETE", keepalive: true }));
  const { kernel } = await startVoila(id);
  watchConnection(kernel, (isHeard) => show(isHeard ? "playing" : "lost"));
  const content = game.matches(".setting") ? ".pw-confirm" : ".pw-pad[data-mode]";
  await until(() => game.querySelector(content));
  show("playing");
  if (game.matches(".setting")) {
    await until(() => !game.querySelector(".pw-dialog") && kernel.connectionStatus === "connected");
    location.replace(document.querySelector(".brand").href);
  }
} catch (error) {
  console.error(error);
  show("failed");
}
