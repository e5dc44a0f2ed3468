// The buttons of the teacher's page. It follows live.js, in one script.

const SAID_MS = 10000;

const said = document.getElementById("said");
let saidTimer;
let isBusy = false;

function say(text) {
  Object.assign(said, { textContent: text ?? "", hidden: !text });
  clearTimeout(saidTimer);
  saidTimer = setTimeout(() => (said.hidden = true), SAID_MS);
}

// One change at a time. Returns whether it was made.
async function change(method, path, body) {
  if (isBusy) return false;
  isBusy = true;
  const options = { method, body, signal: AbortSignal.timeout(TIMEOUT_MS) };
  const answer = await fetch(`${path}?lang=${document.documentElement.lang}`, options).catch(() => null);
  const { message } = (await answer?.json().catch(() => null)) ?? {};
  say(message ?? (answer?.ok ? "" : said.dataset.failed));
  isBusy = false;
  askNow();
  return answer?.ok;
}

// The value of the button that closed a dialog, or "" if it was left.
function answerTo(id, subject) {
  const dialog = document.getElementById(id);
  if (subject) dialog.querySelector("bdi").textContent = subject;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

async function editPupil({ dataset, textContent }) {
  const field = Object.assign(document.getElementById("name"), { value: dataset.name });
  const path = `pupils/${dataset.pupil}`;
  const answering = answerTo("pupil");
  field.select();
  const answer = await answering;
  if (answer === "rename") change("PUT", path, new URLSearchParams({ name: field.value }));
  if (answer === "remove" && (await answerTo("remove", textContent))) change("DELETE", path);
}

async function deleteLesson(button) {
  const words = [...button.parentElement.querySelectorAll(".facts > *, time")].map((part) => part.textContent);
  if (await answerTo("delete", words.join(" · "))) change("DELETE", `lessons/${button.dataset.lesson}`);
}

async function setMissed({ dataset }) {
  const isSet = await change("PUT", dataset.missed);
  if (isSet && asked.has("lesson")) location.assign(document.querySelector(".brand").href);
}

async function copyLink(button) {
  const address = document.querySelector(".address");
  getSelection().selectAllChildren(address);
  // Only a page on HTTPS has the clipboard.
  const copying = navigator.clipboard?.writeText(address.href).then(() => true, () => false);
  if ((await copying) || document.execCommand("copy")) button.textContent = button.dataset.done;
}

const ACTIONS = {
  "dialog [type=button]": (button) => button.closest("dialog").close(button.value),
  "[data-pupil]": editPupil,
  "[data-lesson]": deleteLesson,
  "[data-missed]": setMissed,
  "#pair": () => change("PUT", "pairs"),
  "#copy": copyLink,
  "#said": () => say(""),
};

// A double click is one press. Its second half could land on the button that confirms.
addEventListener("click", ({ target, detail }) => {
  for (const [selector, act] of Object.entries(ACTIONS)) {
    if (detail < 2 && target.closest(selector)) act(target.closest(selector));
  }
});
