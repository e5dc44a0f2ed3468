// Keeps the page's lists as the server has them, and shows the pupils' link.

const ASK_EVERY_MS = 1000;
const TIMEOUT_MS = 30000;
const LEAST_BOARDS_DRAWN = 48;

const page = document.getElementById("page");
const asked = new URLSearchParams(location.search);
const dates = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
let parts = {};
let stamp = "";
let askNow = () => {};
let pressedAt = -Infinity;

function invite(invitation) {
  const { token, networkName } = invitation.dataset;
  const link = new URL(`../lesson${token && `?token=${token}`}`, location.href);
  const isThisComputer = /^(localhost|127\.[\d.]+|\[::1\])$/.test(link.hostname);
  if (isThisComputer && networkName) link.hostname = networkName;
  invitation.querySelector(".unreachable").hidden = !isThisComputer || Boolean(networkName);
  Object.assign(invitation.querySelector("a"), { href: link.href, textContent: link.href });
  invitation.querySelector("img").src = `qr?${new URLSearchParams({ link: link.href })}`;
}

function elementFor(key) {
  const template = Object.assign(document.createElement("template"), { innerHTML: parts[key] });
  const element = template.content.firstElementChild;
  element.dataset.key = key;
  for (const photo of element.querySelectorAll("[data-photo]")) photo.setAttribute("href", parts[photo.dataset.photo]);
  for (const time of element.querySelectorAll("time")) time.textContent = dates.format(time.dataset.at * 1000);
  if (asked.has("lang")) {
    const query = `?lang=${document.documentElement.lang}&`;
    for (const link of element.querySelectorAll("a[href]")) {
      link.setAttribute("href", link.getAttribute("href").replace(/\?|$/, query));
    }
  }
  return element;
}

// An element that has not changed is left alone, so the browser paints only the boards that moved.
function fill(list, keys) {
  const wanted = new Set(keys);
  for (const child of [...list.children]) if (!wanted.has(child.dataset.key)) child.remove();
  keys.forEach((key, place) => {
    const there = list.children[place] ?? null;
    if (there?.dataset.key === key) return;
    const element = list.querySelector(`[data-key="${key}"]`) ?? elementFor(key);
    list.insertBefore(element, there);
  });
}

function show(update) {
  const focused = document.activeElement.id;
  parts = Object.fromEntries(Object.entries(update.parts).map(([key, part]) => [key, part ?? parts[key]]));
  stamp = update.stamp;
  for (const list of page.querySelectorAll("[data-list]")) fill(list, update.lists[list.dataset.list]);
  if (focused && document.activeElement === document.body) document.getElementById(focused)?.focus({ preventScroll: true });
  page.classList.add("filled");
}

// The server draws only these: the boards in the window, and as many more as make a class.
function boardsInSight() {
  const boxes = [...page.querySelectorAll(".boards > *")].map((board) => board.getBoundingClientRect());
  const above = boxes.filter((box) => box.bottom < 0).length;
  const below = boxes.filter((box) => box.top > innerHeight).length;
  const spare = Math.max(0, LEAST_BOARDS_DRAWN - (boxes.length - above - below));
  const first = Math.max(0, above - Math.max(Math.floor(spare / 2), spare - below));
  return { first, end: Math.max(first + LEAST_BOARDS_DRAWN, boxes.length - below) };
}

async function refresh() {
  const query = new URLSearchParams({ ...Object.fromEntries(asked), stamp, ...boardsInSight() });
  if (page.dataset.state === "projector") query.set("projector", "yes");
  const answer = await fetch(`live?${query}`, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => null);
  if (answer?.status === 404) return location.replace(location.pathname); // The lesson has been deleted.
  const update = answer?.ok && (await answer.json().catch(() => null));
  let reason = null;
  if (!update) reason = answer?.status === 403 ? "refused" : "silent";
  for (const part of page.querySelectorAll("[data-why]")) part.hidden = part.dataset.why !== reason;
  // A button that is replaced under the pointer would lose its click.
  if (update && performance.now() - pressedAt > ASK_EVERY_MS) show(update);
}

async function keepFresh() {
  for (;;) {
    const next = new Promise((resolve) => {
      askNow = resolve;
      setTimeout(resolve, ASK_EVERY_MS);
    });
    if (!document.hidden) await refresh();
    await next;
  }
}

addEventListener("pointerdown", () => (pressedAt = performance.now()));
addEventListener("click", () => (pressedAt = -Infinity));
for (const change of ["visibilitychange", "scrollend"]) addEventListener(change, () => askNow(), true);
for (const invitation of page.querySelectorAll("#invitation-to-class")) invite(invitation);
keepFresh();
