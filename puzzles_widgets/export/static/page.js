// An exported page: gathers its runtime, starts Python, and shows the board that the address names.

const DOWNLOAD_SHARE = 0.3; // of the progress bar

const language = document.documentElement.lang;
const words = new Words(exported.words[language]);
const byId = (id) => document.getElementById(id);
const page = byId("page");
const game = byId("game");
// Each board's still picture, by the board's name.
const stills = new Map([...page.querySelectorAll("[data-board]")].map((still) => [still.dataset.board, still]));
const course = exported.isScorm ? new Course(words, showCourseNotice) : null;
const matches = course?.isReporting ? new CourseMatches(course.pupil) : new TabMatches();
// A board in a book's frame is no homework.
const handIn = exported.isScorm || window !== window.top ? null : new HandIn();
const kernel = new Kernel((message, buffers) => enqueue(() => receive(message, buffers)));
const parts = {};
let manager = null;
let board = null;
let request = 0; // counts the changes of board, as Python may still be answering an older one
let piecesToCome = exported.pieces;
let queue = Promise.resolve();

const isIn = (...states) => states.includes(page.dataset.state);

// Runs some work once all earlier work has ended.
function enqueue(work) {
  queue = queue.then(work).catch(console.error);
}

function show(state) {
  if (isIn("failed", "old")) return;
  page.dataset.state = state;
  game.inert = state !== "playing";
}

function fail(problem) {
  if (!isIn("failed")) byId("failure").textContent = problem;
  show("failed");
}

function showCourseNotice(text, isUrgent) {
  Object.assign(byId("course"), { textContent: text, hidden: !text });
  byId("course").classList.toggle("urgent", isUrgent);
}

function advance(share) {
  page.querySelector(".still progress").value = share;
}

// Starting

// A book may have twenty boards on a page, and each Python takes time and memory.
const inView = new Promise((resolve) => {
  if (window === window.top) return resolve();
  const observer = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) resolve();
  });
  observer.observe(page);
});

window.addPiece = (part, piece) => {
  parts[part] ??= [];
  parts[part].push(piece);
  piecesToCome -= 1;
  advance(DOWNLOAD_SHARE * (1 - piecesToCome / exported.pieces));
  exported.isWhole = piecesToCome === 0;
  if (exported.isWhole) enqueue(() => start().catch((error) => fail(`${error}`)));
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

function followAddress() {
  const named = attempt(() => decodeURIComponent(location.hash.slice(1)));
  if (stills.has(named)) open(named);
  else if (exported.isSingle) open([...stills.keys()][0]);
  else choose();
}

function open(name, { dealsAnew = false } = {}) {
  if (name === board) return;
  board = name;
  for (const [other, still] of stills) still.hidden = other !== name;
  if (!exported.isSingle) page.querySelector("header h1").textContent = stills.get(name).dataset.title;
  for (const notice of ["fresh", "uncounted", "unkept"]) byId(notice).hidden = true;
  handIn?.hide();
  show("loading");
  const stored = matches.take(board) ?? null;
  // In a new attempt, the last one's finished game would look like homework done.
  const isFinished = !(stored?.isInPlay || stored?.offer || stored?.void);
  const isMisleading = course?.isReporting && !course.hasResult && isFinished;
  request += 1;
  kernel.send({
    kind: "Open",
    board,
    request,
    language,
    stored: isMisleading ? null : stored,
    is_marked: Boolean(course?.isReporting),
    // The deal that was set is shown once, and only where it counts.
    deals_anew: dealsAnew || Boolean(course && (stored || !course.isFirstVisit)),
    is_homework: Boolean(handIn),
    has_seen_deal: Boolean(handIn?.hasPlayed(board)),
  });
}

function close(state) {
  handIn?.hide();
  if (board) kernel.send({ kind: "Close" });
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

// Messages from the worker

async function receive(message, buffers) {
  const isCurrent = message.request === request;
  switch (message.kind) {
    case "Progress":
      return advance(message.share);
    case "Failed":
      return fail(message.problem);
    case "TooOld":
      return show("old");
    case "Waiting":
      byId("stuck").hidden = !message.isStuck;
      return message.done?.();
    case "Opened":
      if (isCurrent) play(message);
      return;
    case "MatchChanged":
      return store(message);
    case "Solved":
      return course?.finish(null);
    case "Exited":
      if (isCurrent) exit();
      return;
    default:
      return manager.receive(message, buffers);
  }
}

function exit() {
  matches.forget(board);
  choose();
  if (!exported.isSingle) location.hash = "";
  page.querySelector(".chooser a:is(.play, .reload)").focus({ preventScroll: true });
}

function store(change) {
  if (matches.isTakenAway(change.board)) return giveWayToAnotherTab();
  if (change.result) course?.finish(change.result.percentage);
  else if (change.is_in_play) course?.playOn();
  const isStored = matches.update(change.board, change);
  handIn?.note(change);
  if (change.request !== request) return;
  handIn?.show(board, change.is_in_play);
  byId("unkept").hidden = isStored;
  // Outside a course, a pupil hears at once only of what they did not choose.
  byId("uncounted").hidden = !(course ? change.void : change.void === "repeated");
  for (const reason of byId("uncounted").querySelectorAll("[data-void]")) {
    reason.hidden = reason.dataset.void !== change.void;
  }
  if (change.offer) byId("fresh").hidden = true;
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
    kernel.storeSnapshot();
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
    followAddress();
  } else if (target.matches("a[download]")) {
    const isInSandbox = !browserStorage && window !== window.top;
    byId("unsaved").hidden = !isInSandbox; // where a download may be refused in silence
  } else if (target.matches("[data-again]")) {
    const name = board;
    matches.forget(name);
    board = null;
    open(name, { dealsAnew: !course });
  } else if (target.matches("[data-here]")) {
    followAddress();
  } else if (target.matches("button.reload")) {
    location.reload();
  }
});
addEventListener("hashchange", followAddress);
addEventListener("storage", giveWayToAnotherTab);
// The page told Python and the course that it had gone.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
followAddress();
