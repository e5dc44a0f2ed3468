// Gives the server a name, and then goes on to whatever the address asks for.

const form = document.getElementById("naming");

function explain(reason) {
  for (const part of form.querySelectorAll("[data-why]")) part.hidden = part.dataset.why !== reason;
}

form.addEventListener("submit", async () => {
  if (!navigator.cookieEnabled) return explain("cookies");
  const body = new URLSearchParams(new FormData(form));
  const answer = await fetch("name", { method: "PUT", body }).catch(() => ({}));
  if (answer.ok) location.reload();
  else explain(answer.status === 400 ? "blank" : "silent");
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
