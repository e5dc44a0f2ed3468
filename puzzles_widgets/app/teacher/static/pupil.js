// Shows the server that this pupil is here, and acts on the teacher's news.

const ASK_EVERY_MS = 3000;
const PATIENCE_MS = 10000;

const [set, setAnew] = ["set", "set-anew"].map((id) => document.getElementById(id));
const notMe = document.querySelector("#who button");
let known = JSON.parse(document.getElementById("news").dataset.news);
let isLeaving = false;

function goTo(room) {
  const address = new URL(document.querySelector(".brand").href);
  if (room) address.searchParams.set("room", room);
  isLeaving = true;
  location.assign(address);
}

function follow(news) {
  if (news.pupil !== known.pupil) return startAgain();
  if (news.room && news.room !== new URLSearchParams(location.search).get("room")) return goTo(news.room);
  if (news.lesson !== known.lesson) setAnew.hidden = !news.lesson;
  if (news.name !== known.name) notMe.textContent = notMe.dataset.words.replace("{name}", () => news.name);
  set.hidden = !news.lesson;
  known = news;
}

// A room was the last pupil's. Any other link is as good for the next.
function startAgain() {
  isLeaving = true;
  if (new URLSearchParams(location.search).has("room")) goTo("");
  else location.reload();
}

async function ask() {
  if (document.hidden || isLeaving) return;
  const news = await fetch("name", { signal: AbortSignal.timeout(PATIENCE_MS) })
    .then((answer) => answer.ok && answer.json())
    .catch(() => null);
  if (news && !isLeaving) follow(news);
}

notMe.onclick = async () => {
  if (!confirm(notMe.dataset.question)) return;
  isLeaving = true;
  await fetch("name", { method: "DELETE" }).catch(() => {});
  startAgain();
};
setAnew.querySelector("button").onclick = () => (setAnew.hidden = true);
addEventListener("pageshow", () => (isLeaving = false));
document.addEventListener("visibilitychange", ask);
setInterval(ask, ASK_EVERY_MS);
ask();
