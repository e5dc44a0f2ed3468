// Tells the server who is at this browser, and then goes on to whatever the address asks for.

const byId = (id) => document.getElementById(id);
let isBusy = false;

function explain(reason) {
  for (const part of document.querySelectorAll("[data-why]")) part.hidden = part.dataset.why !== reason;
}

// With no picks, it goes back to the first step.
function askAboutNamesakes(picks) {
  byId("namesakes").querySelector("div").innerHTML = picks;
  byId("namesakes").hidden = !picks;
  byId("first-step").hidden = Boolean(picks);
  (picks ? byId("namesakes").querySelector("h1") : byId("name")).focus();
}

async function signIn(fields) {
  if (!navigator.cookieEnabled) return explain("cookies");
  if (isBusy) return;
  isBusy = true;
  const answer = await fetch("name", { method: "PUT", body: new URLSearchParams(fields) }).catch(() => ({}));
  // A 404 is for a pupil whom the teacher has just removed or merged.
  if (answer.ok || answer.status === 404) return location.reload();
  isBusy = false;
  explain(null);
  if (answer.status === 409) askAboutNamesakes(await answer.text());
  else explain(answer.status === 400 ? "blank" : "silent");
}

byId("naming").addEventListener("submit", () => signIn({ name: byId("name").value }));
// A double click is one press. Its second half could land on somebody's name.
addEventListener("click", ({ target, detail }) => {
  if (detail > 1) return;
  const pick = target.closest("[data-pick]");
  if (pick) signIn({ pupil: pick.dataset.pick });
  if (target.id === "another") signIn({ name: byId("name").value, another: "yes" });
  if (target.id === "back") askAboutNamesakes("");
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
