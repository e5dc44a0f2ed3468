// The projector's button that hides the ranking. This browser remembers it.

const KEY = "puzzles-widgets:ranking";
const ranking = document.getElementById("ranking");
const toggle = document.getElementById("toggle-ranking");

function hideRanking(isHidden) {
  ranking.hidden = isHidden;
  toggle.textContent = isHidden ? toggle.dataset.show : toggle.dataset.hide;
}

toggle.onclick = () => {
  hideRanking(!ranking.hidden);
  localStorage.setItem(KEY, ranking.hidden ? "hidden" : "shown");
};
hideRanking(localStorage.getItem(KEY) === "hidden");
