// Offers this browser's rooms, and this tab's games in play, on the choice of games.

import { matches } from "./tab.js";

const section = document.getElementById("continue");
const templateFor = (link) => document.getElementById(`continue-${new URLSearchParams(link).get("game")}`);

// A server that was started again may lack the link's game, or its deck.
function canGoOn({ link, offer, moves }) {
  if (!offer || !moves || !templateFor(link)) return false;
  const choices = JSON.parse(templateFor(link).dataset.choices);
  return [...new URLSearchParams(link)].every(([name, value]) => choices[name]?.includes(value) ?? true);
}

function rowFor({ link, offer }) {
  const row = templateFor(link).content.cloneNode(true);
  const { href, search } = document.querySelector(".brand");
  row.querySelector("a").href = `${href}${search ? "&" : "?"}${link}`;
  for (const part of row.querySelectorAll("[data-part]")) part.textContent = offer[part.dataset.part];
  return row;
}

export function offerMatches() {
  const rows = [...JSON.parse(section.dataset.rooms), ...matches().filter(canGoOn)].map(rowFor);
  section.replaceChildren(...rows);
  section.hidden = !rows.length;
}

offerMatches();
// Back may show this page as it was left.
addEventListener("pageshow", ({ persisted }) => persisted && offerMatches());
