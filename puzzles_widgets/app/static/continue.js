// Offers this tab's games in play on the choice of games.

import { matches } from "./tab.js";

const section = document.getElementById("continue");
const decks = JSON.parse(section.dataset.decks);

// A server that was started again may lack the link's deck.
function canGoOn({ link, offer, moves }) {
  const deck = new URLSearchParams(link).get("deck");
  return offer && moves && (deck === null || decks.includes(deck));
}

function rowFor({ link, offer }) {
  const game = new URLSearchParams(link).get("game");
  const row = document.getElementById(`continue-${game}`).content.cloneNode(true);
  const { href, search } = document.querySelector(".brand");
  row.querySelector("a").href = `${href}${search ? "&" : "?"}${link}`;
  for (const part of row.querySelectorAll("[data-part]")) part.textContent = offer[part.dataset.part];
  return row;
}

export function offerMatches() {
  const rows = matches().filter(canGoOn).map(rowFor);
  section.replaceChildren(...rows);
  section.hidden = !rows.length;
}

offerMatches();
// Back may show this page as it was left.
addEventListener("pageshow", ({ persisted }) => persisted && offerMatches());
