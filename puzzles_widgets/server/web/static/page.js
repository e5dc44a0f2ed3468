// A served page. It keeps a session with the server, which has the game, and shows its widget.

const FIRST_RETRY_MS = 400;
const LAST_RETRY_MS = 5000;
const REQUEST_TIMEOUT_MS = 10000;

const page = document.getElementById("page");
const game = document.getElementById("game"); // The choice of games has none.
const isIn = (...states) => states.includes(page.dataset.state);
const listeners = {}; // by the kind of message; room.js and pupil.js add theirs
let connection = null;
let shown = null; // the connection whose widget is on show
let retryMs = FIRST_RETRY_MS;
let retryTimer = null;
let isLeaving = false;

function show(state) {
  if (!game) return;
  page.dataset.state = state;
  game.inert = state !== "playing";
}

// Shows the one sentence of each message that fits the case.
function explain(reason) {
  for (const part of page.querySelectorAll("[data-why]")) part.hidden = part.dataset.why !== reason;
}

// An address here, with the token and the language of this page's own.
function addressOf(path = "./", room = "") {
  const address = new URL(path, location.href);
  address.search = document.querySelector(".brand").search;
  if (room) address.searchParams.set("room", room);
  return address;
}

function leave(go) {
  isLeaving = true;
  connection.disconnect();
  go();
}

function connect() {
  clearTimeout(retryTimer);
  retryTimer = null;
  if (connection !== shown) connection?.removeWidgets();
  const query = addressOf().searchParams;
  if (game) query.set("link", location.search.slice(1));
  if (history.state?.hasOpened) query.set("back", "yes");
  connection = new Connection(query, (message) => {
    if (!isLeaving) listeners[message.kind](message);
  });
}

// A phone drops its connections when it sleeps. Coming back goes on without a tap.
function retryNow() {
  if (retryTimer && !document.hidden && !isLeaving) connect();
}

function retryLater() {
  // A class that has lost its server does not come back all at once.
  retryTimer = setTimeout(retryNow, retryMs * (0.75 + Math.random() / 2));
  retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
}

// A websocket does not say why it was refused.
async function findOutWhy() {
  const options = { method: "HEAD", signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) };
  const answer = await fetch(location.href, options).catch(() => null);
  explain(answer?.status === 403 ? "refused" : "silent");
}

listeners.Opened = async ({ id, is_resumed, was_lost }) => {
  const opened = connection;
  const last = shown;
  const holder = Object.assign(document.createElement("div"), { className: "pw-served" });
  shown = opened;
  history.replaceState({ hasOpened: true }, "");
  const isGameLost = was_lost || (last && !is_resumed);
  document.getElementById("fresh").hidden = !isGameLost;
  opened.send({ kind: "PageAddress", address: addressForOthers().href });
  await last?.removeWidgets();
  game.replaceChildren(holder);
  holder.inert = isWaitingForFriends();
  // Not awaited: the views need the server's next messages.
  opened.show(id, holder).catch(() => show("failed"));
  await appearanceOf(".pw-pad[data-mode]", holder);
  if (connection !== opened || retryTimer || isIn("failed")) return;
  retryMs = FIRST_RETRY_MS;
  show("playing");
  performance.mark("playable");
  focusInvitation();
};

listeners.Lost = () => {
  if (isIn("failed")) return;
  explain(null);
  if (!isIn("full")) show("lost");
  if (!connection.hasOpened) findOutWhy();
  retryLater();
};

listeners.Full = () => show("full");
listeners.Failed = () => show("failed");
listeners.Reload = () => leave(() => location.reload());
listeners.GoTo = ({ path, room }) => leave(() => location.replace(addressOf(path, room)));

document.addEventListener("visibilitychange", retryNow);
addEventListener("online", retryNow);
// A page that is kept for Back must not hold its place.
addEventListener("pagehide", () => leave(() => {}));
document.querySelector(".lost .reload")?.addEventListener("click", retryNow);
connect();
