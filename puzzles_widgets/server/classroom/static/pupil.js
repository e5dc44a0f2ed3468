// What a pupil's page shows of the class: the name, the game that is set, and whether this one counts.

const offer = document.getElementById("set");
const notMe = document.querySelector("#who button");
const uncounted = document.getElementById("uncounted");
let latestStatus = null;
let postponed = 0; // the lesson that the pupil said Later to

listeners.ClassStatus = (status) => {
  latestStatus = status;
  if (!game) retryMs = FIRST_RETRY_MS;
  setText(notMe.lastElementChild, notMe.dataset.words.replace("{name}", () => status.name));
  offer.hidden = !status.offer || status.offer === postponed;
  if (!uncounted) return;
  uncounted.hidden = !status.void;
  for (const reason of uncounted.querySelectorAll("[data-void]")) reason.hidden = reason.dataset.void !== status.void;
};

// A room was the last pupil's. With no game set, any other link is as good for the next.
notMe.onclick = () => {
  leave(async () => {
    await fetch("name", { method: "DELETE" }).catch(() => {});
    if (latestStatus?.has_lesson || page.dataset.room) location.replace(addressOf("lesson"));
    else location.reload();
  });
};

offer.querySelector("button")?.addEventListener("click", () => {
  postponed = latestStatus.offer;
  offer.hidden = true;
});
uncounted?.querySelector("button").addEventListener("click", () => connection.send({ kind: "StartAgain" }));
