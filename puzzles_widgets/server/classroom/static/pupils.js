// The teacher's page of pupils. After each change it is loaded again.

const byId = (id) => document.getElementById(id);
const language = document.documentElement.lang;
const dates = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
const form = byId("class-list");

function say(text) {
  Object.assign(byId("said"), { textContent: text, hidden: !text });
}

// The server's answer, or null after saying why there is none.
async function send(method, path, body, query = {}) {
  const address = `${path}?${new URLSearchParams({ lang: language, ...query })}`;
  const answer = await fetch(address, { method, body }).catch(() => null);
  const fields = (await answer?.json().catch(() => null)) ?? {};
  if (answer?.status === 404) location.reload(); // The pupil was removed in another tab.
  say(answer?.ok ? "" : (fields.message ?? byId("said").dataset.failed));
  return answer?.ok ? fields : null;
}

async function sendList(query) {
  const list = new Blob([byId("list").value]);
  if (list.size > form.dataset.most) return say(form.dataset.tooLong);
  return send("PUT", "class-list", list, query);
}

async function preview() {
  const text = byId("list").value;
  const names = await sendList({ preview: "yes" });
  if (text !== byId("list").value) return;
  for (const kind of ["new", "known"]) {
    const chipOf = (name) => Object.assign(document.createElement("bdi"), { className: "chip", textContent: name });
    const chips = (names?.[kind] ?? []).map(chipOf);
    byId(kind).querySelector("span").replaceChildren(...chips);
    byId(kind).hidden = !chips.length;
  }
}

function isConfirmed(dialog, row) {
  dialog.querySelector("bdi").textContent = row.querySelector("b").textContent;
  dialog.returnValue = "";
  dialog.showModal();
  dialog.querySelector("input")?.select();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

async function edit(action, row) {
  const { id, name } = row.dataset;
  const field = byId("rename").querySelector("input");
  field.value = name;
  byId("kept").value = "";
  for (const option of byId("kept").options) option.disabled = option.value === id;
  if (!(await isConfirmed(byId(action), row))) return;
  const requests = {
    rename: ["PUT", `pupils/${id}`, new URLSearchParams({ name: field.value })],
    merge: ["PUT", `pupils/${id}/into/${byId("kept").value}`],
    remove: ["DELETE", `pupils/${id}`],
  };
  if (await send(...requests[action])) location.reload();
}

form.addEventListener("input", preview);
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!(await sendList())) return;
  form.reset();
  location.reload();
});
// A double click is one press. Its second half could land on the button that confirms.
addEventListener("click", (event) => {
  const { target, detail } = event;
  if (detail > 1 && target.matches("button")) event.preventDefault();
  else if (target.matches("[data-do]")) edit(target.dataset.do, target.closest("li"));
  else if (target.matches("[data-cancel]")) target.closest("dialog").close();
});
for (const time of document.querySelectorAll("time")) time.textContent = dates.format(time.dataset.at * 1000);
