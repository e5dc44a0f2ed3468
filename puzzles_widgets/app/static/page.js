// Gets this tab a place, starts Voila's front end on its kernel, and watches the connection.

const RETRY_WHEN_FULL_MS = 5000;
const HEARTBEAT_MS = 10000;
const LOADING_PATIENCE_MS = 120000;

const page = document.getElementById("page");
const game = document.getElementById("game");
// From the page's own address, so that it works under any prefix that a proxy adds.
const baseUrl = new URL(".", location.href).pathname;
const staticUrl = new URL("..", import.meta.url).pathname;
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const isIn = (...states) => states.includes(page.dataset.state);

// Only this tab holds its id: in the address, it would be shared along with the link.
const tab = {
  key: `puzzles-widgets:${baseUrl}`,
  get id() {
    try {
      return sessionStorage.getItem(this.key);
    } catch {
      return history.state?.visit;
    }
  },
  set id(visit) {
    try {
      sessionStorage.setItem(this.key, visit);
    } catch {
      history.replaceState({ visit }, "");
    }
  },
};

function show(state) {
  page.dataset.state = state;
  game.inert = state === "lost";
}

function askServer(method) {
  return fetch(`${baseUrl}visits/${tab.id ?? "new"}${location.search}`, { method, keepalive: true });
}

async function getPlace() {
  let answer;
  while ((answer = await askServer("PUT")).status === 503) {
    show("full");
    await sleep(RETRY_WHEN_FULL_MS);
  }
  tab.id = (await answer.json()).id;
  show("loading");
}

async function startVoila() {
  const config = document.getElementById("jupyter-config-data");
  config.textContent = JSON.stringify({
    ...JSON.parse(config.textContent),
    baseUrl,
    kernelId: tab.id,
    fullStaticUrl: `${staticUrl}voila`,
    fullLabextensionsUrl: `${staticUrl}extensions`,
    fullMathjaxUrl: `${staticUrl}page/no-mathjax.js`,
  });
  // Voila starts on the page's load event, which may be over by now.
  const listen = window.addEventListener;
  window.addEventListener = (type, ...rest) =>
    type === "load" ? setTimeout(rest[0]) : listen.call(window, type, ...rest);
  // anywidget gives up on a widget that takes two seconds to start, as it may on an old phone.
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  AbortSignal.timeout = (ms) => timeout(Math.max(ms, LOADING_PATIENCE_MS));
  const src = `${staticUrl}voila/voila.js`;
  document.head.append(Object.assign(document.createElement("script"), { src }));
  setTimeout(() => isIn("loading") && show("failed"), LOADING_PATIENCE_MS);
  while (!window.jupyterapp) await sleep(50);
  window.addEventListener = listen;
  return window.jupyterapp.widgetManager.kernel;
}

function watchGame() {
  new MutationObserver(() => {
    if (isIn("loading", "failed") && game.querySelector(".pw-pad")) show("playing");
    if (isIn("playing") && game.querySelector(".pw-closed")) chooseAgain();
  }).observe(game, { childList: true, subtree: true });
}

function chooseAgain() {
  show("choosing");
  window.jupyterapp.widgetManager.kernel.dispose();
  askServer("DELETE");
  history.replaceState(history.state, "", document.querySelector(".brand").href);
  document.title = "Puzzles";
  document.querySelector(".play").focus({ preventScroll: true });
}

async function watchConnection(kernel) {
  const lose = () => isIn("loading", "playing") && show("lost");
  kernel.connectionStatusChanged.connect((_, status) => {
    if (status === "connected") return;
    lose();
    // Reconnecting would miss what was painted meanwhile. A reload paints it all.
    setTimeout(() => kernel.dispose());
  });
  addEventListener("offline", () => beat(HEARTBEAT_MS / 10));

  // A network that has gone away closes no socket.
  async function beat(patience) {
    if (kernel.isDisposed) return;
    const timer = setTimeout(lose, patience);
    const reply = await kernel.requestKernelInfo().catch(() => null);
    if (!reply) return;
    clearTimeout(timer);
    if (isIn("lost") && !kernel.isDisposed) show(game.querySelector(".pw-pad") ? "playing" : "loading");
  }
  while (!kernel.isDisposed) {
    await sleep(HEARTBEAT_MS);
    await beat(HEARTBEAT_MS);
  }
}

// A phone drops its connections when it sleeps. Coming back resumes without a tap.
async function resumeIfLost() {
  await sleep(500);
  if (!isIn("lost") || document.hidden) return;
  const answer = await fetch(location.href, { method: "HEAD" }).catch(() => null);
  if (answer?.ok && isIn("lost")) location.reload();
}

document.addEventListener("visibilitychange", resumeIfLost);
addEventListener("online", resumeIfLost);
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
// Voila would ask for the kernel to be shut down, and a reload needs it.
addEventListener("beforeunload", (event) => event.stopImmediatePropagation());
// One of Voila's scripts did not arrive.
document.head.addEventListener("error", () => isIn("loading") && show("failed"), true);
for (const button of document.querySelectorAll(".reload")) button.onclick = () => location.reload();

try {
  watchGame();
  await getPlace();
  watchConnection(await startVoila());
} catch (error) {
  console.error(error);
  show("failed");
}
