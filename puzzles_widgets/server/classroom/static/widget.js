// Shows a replay, or the form for a lesson or a deck.

const page = document.getElementById("page");
const game = document.getElementById("game");
let isLeaving = false;

function show(state) {
  page.dataset.state = state;
  game.inert = state !== "playing";
}

async function onMessage({ kind, id }) {
  if (kind === "Opened") {
    const holder = game.firstElementChild;
    connection.show(id, holder).catch(() => show("failed"));
    await appearanceOf(game.matches(".setting") ? ".pw-confirm" : ".pw-pad[data-mode]", holder);
    if (page.dataset.state === "loading") show("playing");
  } else if (kind === "GoTo") {
    isLeaving = true;
    location.replace(game.dataset.back);
  } else if (!isLeaving) {
    show("lost");
  }
}

const query = new URLSearchParams(location.search);
query.set("page", game.dataset.page);
const connection = new Connection(query, onMessage);
addEventListener("pagehide", () => connection.disconnect());
