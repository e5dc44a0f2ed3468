// Gets this tab a place, starts Voila's front end on its kernel, and keeps the match.

import { watchConnection } from "./connection.js";
import { offerMatches } from "./continue.js";
import { startVoila } from "./front-end.js";
import { addressForOthers, enterRoom, followRoom } from "./room.js";
import { baseUrl, forget, keep, matchOf, startOf, visit } from "./tab.js";

const RETRY_MS = 5000;
const REQUEST_PATIENCE_MS = 30000;
const LOADING_PATIENCE_MS = 120000;

const page = document.getElementById("page");
const game = document.getElementById("game");
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const isIn = (...states) => states.includes(page.dataset.state);
const { link } = game.dataset;
let isGameOpen = false;

function show(state) {
  page.dataset.state = state;
  game.inert = state === "lost";
}

// Shows the one sentence of each message that fits the case.
function explain(reason) {
  for (const part of page.querySelectorAll("[data-why]")) part.hidden = part.dataset.why !== reason;
}

// The answer, or null if none came.
function request(url, options) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), REQUEST_PATIENCE_MS);
  return fetch(url, { ...options, signal: patience.signal }).catch(() => null);
}

function askServer(method) {
  const { id, pageNumber } = visit.get();
  const headers = { "Page-Number": pageNumber };
  return request(`${baseUrl}visits/${id}${location.search}`, { method, headers, keepalive: true });
}

async function getPlace() {
  let answer;
  while (!(answer = await askServer("PUT"))?.ok) {
    if (answer?.status === 503) {
      visit.change({ id: "new" }); // in a duplicate, the id was the original's
      show("full");
    }
    if (!isIn("full") || [400, 403, 404].includes(answer?.status)) throw new Error("There is no place.");
    explain(answer?.status === 503 ? null : "silent");
    await sleep(RETRY_MS);
  }
  const { id, room } = await answer.json();
  visit.change({ id });
  if (room) enterRoom(room);
  show("loading");
}

function appearanceOf(selector) {
  return new Promise((resolve) => {
    const look = () => game.querySelector(selector) && (observer.disconnect(), resolve());
    const observer = new MutationObserver(look);
    observer.observe(game, { childList: true, subtree: true });
    look();
  });
}

// Gives a new kernel the tab's match, and from then on keeps what the kernel tells of it.
async function shareMatch(box) {
  const before = matchOf(link);
  const isOwed = box.get("is_new") && before?.moves;
  const told = new Promise((resolve) => {
    box.on("msg:custom", (update) => {
      if (update.is_fresh && before?.offer) document.getElementById("fresh").hidden = false;
      keep(link, update);
      resolve();
    });
  });
  box.send(isOwed ? { start: startOf(link), moves: before.moves } : {});
  if (isOwed) await told;
}

async function play(manager) {
  watchConnection(manager.kernel, (isHeard) => {
    if (isHeard && isIn("lost")) show(isGameOpen ? "playing" : "loading");
    if (!isHeard && isIn("loading", "playing")) lose();
  });
  await appearanceOf(".pw-pad[data-mode]");
  const box = await manager.get_model(game.dataset.box);
  await shareMatch(box);
  box.send({ address: addressForOthers().href }); // for links to positions
  isGameOpen = true;
  if (isIn("loading", "failed")) show("playing");
  followRoom(box);
  box.once("change:room", () => forget(link)); // A friend has been invited in its place.
  await appearanceOf(".pw-closed");
  if (page.dataset.room) return leaveRoom();
  chooseAgain();
  manager.kernel.dispose();
}

// The server knows the way back, and offers it on the choice of games.
async function leaveRoom() {
  show("choosing");
  await askServer("DELETE");
  location.replace(document.querySelector(".brand").href);
}

function chooseAgain() {
  forget(link);
  offerMatches();
  show("choosing");
  askServer("DELETE");
  history.replaceState(history.state, "", document.querySelector(".brand").href);
  document.title = document.querySelector(".brand").textContent.trim();
  document.querySelector(".play").focus({ preventScroll: true });
}

// Whether a reload would reach the game. If not, the page says why.
async function canReload() {
  const answer = await request(location.href, { method: "HEAD" });
  const isKept = game.dataset.isKept || page.dataset.room || matchOf(link)?.moves;
  const refusals = { 400: "refused", 403: "refused", 404: "closed" };
  explain(answer?.ok ? (isKept ? "kept" : "unkept") : (refusals[answer?.status] ?? "silent"));
  return answer?.ok || answer?.status === 404; // The choice of games then says what happened.
}

async function lose() {
  explain(null);
  show("lost");
  if (page.dataset.room) await resumeIfLost(isGameOpen ? 500 : RETRY_MS); // A friend is waiting.
  else while (isIn("lost") && (await canReload())) await sleep(RETRY_MS);
  // The server is away, and its return is the moment to go on.
  while (isIn("lost")) await resumeIfLost(RETRY_MS);
}

// A phone drops its connections when it sleeps. Coming back resumes without a tap.
async function resumeIfLost(delay) {
  await sleep(delay);
  if (isIn("lost") && !document.hidden && (await canReload()) && isIn("lost")) location.reload();
}

document.addEventListener("visibilitychange", () => resumeIfLost(500));
addEventListener("online", () => resumeIfLost(500));
addEventListener("pagehide", () => visit.change({ pageNumber: visit.get().pageNumber + 1 }));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
// Voila would ask for the kernel to be shut down, and a reload needs it.
addEventListener("beforeunload", (event) => event.stopImmediatePropagation());
// One of Voila's scripts did not arrive.
document.head.addEventListener("error", () => isIn("loading") && show("failed"), true);
document.querySelector(".lost .reload").onclick = () => resumeIfLost(0);

try {
  await getPlace();
  setTimeout(() => isIn("loading") && show("failed"), LOADING_PATIENCE_MS);
  await play(await startVoila(visit.get().id));
} catch (error) {
  console.error(error);
  show("failed");
}
