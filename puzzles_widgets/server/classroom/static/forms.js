// Opens the dialogs of forms.html for an item of the list, and sends what they ask for.

let item = {};
let asking = new AbortController();

function open(button) {
  const dialog = document.getElementById(button.dataset.opens);
  const form = dialog.querySelector("form");
  item = button.closest("[data-path]").dataset;
  form.reset();
  form.querySelector(".problem").textContent = "";
  for (const subject of form.querySelectorAll("bdi")) subject.textContent = item.name;
  const { name, pairs } = form.elements;
  if (pairs) pairs.max = item.most;
  if (name) name.value = item.name ?? "";
  dialog.onclose = () => asking.abort();
  dialog.showModal();
  disableHidden(form);
  name?.select();
}

// A bad number that is out of sight would stop the form, with nothing to show why.
function disableHidden(form) {
  for (const box of form.querySelectorAll("[type=number]")) box.disabled = !box.offsetParent;
}

async function saveFile(answer, form) {
  const link = document.createElement("a");
  link.download = item.name + form.querySelector("[name=kind]:checked").dataset.ending;
  link.href = URL.createObjectURL(await answer.blob());
  link.click();
  form.closest("dialog").close();
}

async function send(form) {
  const { method } = form.dataset;
  const fields = new URLSearchParams(new FormData(form));
  fields.set("lang", document.documentElement.lang);
  asking = new AbortController();
  const answer = await fetch(`${item.path}?${fields}`, { method, signal: asking.signal });
  if (!answer.ok) return (await answer.json()).problem;
  if (method === "GET") return saveFile(answer, form);
  const next = answer.headers.get("Location");
  // The form stays busy, as a second press would do it again.
  await new Promise(() => (next ? location.assign(next + location.search) : location.reload()));
}

addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.hasAttribute("aria-busy")) return;
  const problem = form.querySelector(".problem");
  problem.textContent = "";
  form.setAttribute("aria-busy", "true");
  problem.textContent = (await send(form).catch(() => form.dataset.failed)) ?? "";
  form.removeAttribute("aria-busy");
});

addEventListener("click", (event) => {
  const button = event.target.closest("button");
  // A double click is one press. Its second half could land on the button that confirms.
  if (button && event.detail > 1) return event.preventDefault();
  if (button?.dataset.opens) open(button);
  if (button?.matches("[data-cancel]")) button.closest("dialog").close();
});

addEventListener("change", ({ target }) => disableHidden(target.form));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

const dates = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium" });
for (const time of document.querySelectorAll("time")) time.textContent = dates.format(time.dataset.at * 1000);
