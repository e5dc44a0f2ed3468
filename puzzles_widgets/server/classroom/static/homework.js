// The teacher's page of homework. It sends her files one at a time, and lists what became of each.

const byId = (id) => document.getElementById(id);
const language = document.documentElement.lang;
const dates = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
const drop = byId("drop");
const chooser = drop.querySelector("input");
const progress = drop.querySelector("progress");
let queue = Promise.resolve();

async function receiptsFor(file) {
  const refusal = (words) => [{ file: file.name, kind: "refused", words }];
  const { mostZip, largeZip, mostFile, largeFile, unreadable, failed } = drop.dataset;
  const isZip = /\.zip$/i.test(file.name);
  if (file.size > (isZip ? mostZip : mostFile)) return refusal(isZip ? largeZip : largeFile);
  const body = await file.arrayBuffer().catch(() => null);
  if (!body) return refusal(unreadable);
  const address = `hand-in?${new URLSearchParams({ file: file.name, lang: language })}`;
  const answer = await fetch(address, { method: "PUT", body }).catch(() => null);
  return (await answer?.json().catch(() => null))?.receipts ?? refusal(failed);
}

// Those that need her attention go to the top.
function list({ file, kind, words }) {
  const row = byId("receipts").querySelector("template").content.firstElementChild.cloneNode(true);
  row.className = kind;
  row.querySelector("bdi").textContent = file;
  row.querySelector("small").textContent = words;
  const rows = byId("receipts").querySelector("ul");
  if (["query", "refused"].includes(kind)) rows.prepend(row);
  else rows.append(row);
  byId("receipts").hidden = false;
}

function showDates() {
  for (const time of document.querySelectorAll("time")) time.textContent = dates.format(time.dataset.at * 1000);
}

async function refreshAssignments() {
  const answer = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (answer.ok) byId("assignments").replaceWith(fresh.getElementById("assignments"));
  showDates();
}

async function handIn(files) {
  Object.assign(progress, { hidden: false, max: files.length, value: 0 });
  for (const file of files) {
    (await receiptsFor(file)).forEach(list);
    progress.value += 1;
  }
  await refreshAssignments().catch(console.error);
  progress.hidden = true;
}

function enqueue([...files]) {
  if (files.length) queue = queue.then(() => handIn(files));
}

drop.querySelector("button").onclick = () => chooser.click();
chooser.onchange = () => {
  enqueue(chooser.files);
  chooser.value = ""; // or the same files could not be chosen again
};
// The whole window takes a drop, as the browser would otherwise leave the page for the file.
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    event.preventDefault();
    drop.classList.toggle("over", kind === "dragover");
    if (kind === "drop") enqueue(event.dataTransfer.files);
  });
}
showDates();
