// The grid's choices, and its buttons that set the missed words.

const language = document.documentElement.lang;
const dates = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
const form = document.getElementById("choices");
const said = document.getElementById("said");
const buttons = document.querySelectorAll("[data-missed]");

async function setMissed(button) {
  for (const each of buttons) each.disabled = true;
  const answer = await fetch(button.dataset.missed, { method: "PUT" }).catch(() => null);
  for (const each of buttons) each.disabled = Boolean(answer?.ok);
  if (answer?.ok) return location.assign(document.querySelector(".brand").href);
  const { message } = (await answer?.json().catch(() => null)) ?? {};
  Object.assign(said, { textContent: message ?? said.dataset.failed, hidden: false });
}

// A date changes with each digit that is typed, so it waits for Show.
form.onchange = ({ target }) => {
  const { lesson, from, to, deck } = form.elements;
  if (target === lesson) for (const field of [from, to, deck]) field.value = "";
  if (target.type === "date") lesson.value = "";
  else form.requestSubmit();
};
for (const button of buttons) button.onclick = () => setMissed(button);
said.onclick = () => (said.hidden = true);
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
for (const option of form.querySelectorAll("[data-at]")) option.append(` · ${dates.format(option.dataset.at * 1000)}`);
