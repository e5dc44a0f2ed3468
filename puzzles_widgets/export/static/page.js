// An exported page: gathers its runtime, starts Python, and shows the board that the address names.

const DOWNLOAD_SHARE = 0.3; // of the progress bar

const language = document.documentElement.lang;
const words = new Words(exported.words[language]);
const byId = (id) => document.getElementById(id);
const [page, game] = [byId("page"), byId("game")];
const stills = new Map([...page.querySelectorAll("[data-board]")].map((e) => [e.dataset.board, e]));
const course = exported.isScorm ? new Course(words, sayOfCourse) : null;
const matches = course?.isReporting ? new CourseMatches(course.pupil) : new TabMatches();
const kernel = new Kernel((message, buffers) => inTurn(() => hear(message, buffers)));
const parts = {};
let manager = null;
let board = null;
let request = 0; // counts the changes of board, as Python may still be answering an older one
let piecesToCome = exported.pieces;
let turn = Promise.resolve();

const isIn = (...states) => states.includes(page.dataset.state);
const inTurn = (work) => (turn = turn.then(work).catch(console.error));

function show(state) {
  if (isIn("failed", "old")) return;
  page.dataset.state = state;
  game.inert = state !== "playing";
}

function fail(problem) {
  if (!isIn("failed")) byId("failure").textContent = problem;
  show("failed");
}

function sayOfCourse(text, isUrgent) {
  Object.assign(byId("course"), { textContent: text, hidden: !text });
  byId("course").classList.toggle("urgent", isUrgent);
}

function advance(share) {
  page.querySelector(".still progress").value = share;
}

// Starting

// A book may have twenty boards on a page, and each Python takes time and memory.
const inView = new Promise((resolve) => {
  const onSight = (entries) => entries.some((entry) => entry.isIntersecting) && resolve();
  window === window.top ? resolve() : new IntersectionObserver(onSight).observe(page);
});

window.addPiece = (part, piece) => {
  (parts[part] ??= []).push(piece);
  advance(DOWNLOAD_SHARE * (1 - --piecesToCome / exported.pieces));
  exported.isWhole = !piecesToCome;
  if (exported.isWhole) inTurn(() => start().catch((error) => fail(`${error}`)));
};

async function start() {
  await inView;
  await kernel.start(parts);
  const files = [...(await filesIn(parts.frontEnd))];
  const scripts = files.map(([name, bytes]) => [name, new Function("define", textOf(bytes))]);
  manager = new WidgetManager(loadFrontEnds(scripts), kernel);
  for (const part in parts) delete parts[part];
}

// Choosing a board

function follow() {
  const named = attempt(() => decodeURIComponent(location.hash.slice(1)));
  if (stills.has(named)) open(named);
  else if (exported.isSingle) open([...stills.keys()][0]);
  else choose();
}

function open(name) {
  if (name === board) return;
  board = name;
  for (const [other, still] of stills) still.hidden = other !== name;
  if (!exported.isSingle) page.querySelector("header h1").textContent = stills.get(name).dataset.title;
  byId("fresh").hidden = byId("uncounted").hidden = byId("unkept").hidden = true;
  show("loading");
  const kept = matches.take(board);
  // In a new attempt, the last one's finished game would look like homework done.
  const isFinished = !(kept?.isInPlay || kept?.offer || kept?.void);
  const isMisleading = course?.isReporting && !course.hasResult && isFinished;
  kernel.send({
    kind: "open",
    board,
    language,
    kept: isMisleading ? null : kept,
    is_marked: Boolean(course?.isReporting),
    // The deal that was set is shown once, and only where it counts.
    deals_anew: Boolean(course && (kept || !course.isFirstVisit)),
    request: ++request,
  });
}

function close(state) {
  if (board) kernel.send({ kind: "close" });
  board = null;
  request++;
  show(state);
}

function giveWayToAnotherTab() {
  if (board && matches.isTakenAway(board)) close("elsewhere");
}

function choose() {
  close("choosing");
  const section = byId("continue");
  if (!section) return;
  const inPlay = [...stills.keys()].map((name) => ({ name, ...matches.get(name) }));
  const rows = inPlay.filter(({ offer, start }) => offer && start).sort((a, b) => b.time - a.time);
  section.replaceChildren(...rows.map(rowFor));
  section.hidden = !rows.length;
}

function rowFor({ name, offer }) {
  const row = byId(`continue-${name}`).content.cloneNode(true);
  row.querySelector("a").href = `#${name}`;
  for (const part of row.querySelectorAll("[data-part]")) part.textContent = offer[part.dataset.part];
  return row;
}

// Hearing from Python

async function hear(message, buffers) {
  const { kind } = message;
  if (kind.startsWith("comm_")) return manager.receive(message, buffers);
  if (kind === "progress") return advance(message.share);
  if (kind === "failed") return fail(message.problem);
  if (kind === "old") return show("old");
  if (kind === "finished") return course?.finish(message.percentage);
  if (kind === "stuck") {
    byId("stuck").hidden = !message.isStuck;
    return message.done?.();
  }
  if (kind === "match") return keep(message);
  if (message.request !== request) return;
  if (kind === "opened") return play(message);
  matches.forget(board); // after Exit
  choose();
  if (!exported.isSingle) location.hash = "";
  page.querySelector(".chooser a:is(.play, .reload)").focus({ preventScroll: true });
}

function keep(news) {
  if (matches.isTakenAway(news.board)) return giveWayToAnotherTab();
  if (news.result) course?.finish(news.result.percentage);
  else if (news.is_in_play) course?.playOn();
  const isKept = matches.update(news.board, news);
  if (news.request !== request) return;
  byId("unkept").hidden = isKept;
  byId("uncounted").hidden = !news.void;
  for (const reason of page.querySelectorAll("[data-void]")) {
    reason.hidden = reason.dataset.void !== news.void;
  }
  if (news.offer) byId("fresh").hidden = true;
}

function play({ id, request: asked, is_resumed }) {
  byId("fresh").hidden = is_resumed || !matches.get(board)?.offer;
  game.replaceChildren();
  const watcher = new MutationObserver(() => {
    if (asked === request && !game.querySelector(".pw-pad[data-mode]")) return;
    watcher.disconnect();
    if (asked !== request) return;
    show("playing");
    performance.mark("playable");
    kernel.keepSnapshot();
  });
  watcher.observe(game, { subtree: true, attributeFilter: ["data-mode"] });
  // Not awaited: the views need Python's next messages.
  manager.show(id, game).catch((error) => asked === request && fail(`${error}`));
}

page.classList.toggle("framed", window !== window.top);
page.classList.toggle("single", exported.isSingle);
page.classList.toggle("in-course", exported.isScorm);
addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a[href^='#']");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault(); // in a frame's srcdoc, it would lead to the page round the frame
    if (!exported.isSingle) location.hash = link.getAttribute("href");
    follow();
  } else if (target.matches("a[download]")) {
    const isInSandbox = !browserStorage && window !== window.top;
    byId("unsaved").hidden = !isInSandbox; // where a download may be refused in silence
  } else if (target.matches("[data-again]")) {
    const name = board;
    matches.forget(name);
    board = null;
    open(name);
  } else if (target.matches("[data-here]")) {
    follow();
  } else if (target.matches("button.reload")) {
    location.reload();
  }
});
addEventListener("hashchange", follow);
addEventListener("storage", giveWayToAnotherTab);
// The page told Python and the course that it had gone.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
follow();
