// Hand In, which saves a finished game as a small file for the teacher. The browser keeps each
// board's last game that counts, or else its last, as { version, work, finished }, and the name.

class HandIn {
  #works = new JsonStorage(browserStorage, `puzzles-widgets-work:${exported.id}:`);
  #pupil = new JsonStorage(browserStorage, "puzzles-widgets-pupil:");
  #unstored = new Map(); // as the browser may keep nothing
  #bar = document.getElementById("hand-in");
  #dialog = document.getElementById("handing-in");
  #name = this.#dialog.querySelector("input");
  #board = null;
  #offered = null; // what the dialog is for, as another tab may finish a game meanwhile

  constructor() {
    this.#bar.querySelector("button").onclick = () => this.#ask();
    this.#dialog.querySelector("[type=button]").onclick = () => this.#dialog.close();
    this.#dialog.querySelector("form").onsubmit = () => this.#save();
  }

  // Whether this browser has seen the deal that a board was exported with.
  hasPlayed(board) {
    return Boolean(this.#works.read(`played:${board}`));
  }

  // Takes in a MatchChanged.
  note({ board, work, is_played }) {
    if (is_played) this.#works.write(`played:${board}`, true);
    if (!work) return;
    const before = this.#lastOn(board)?.work;
    if (work.void && before && !before.void) return; // A result outlasts Undo and practice.
    const kept = { version: 1, work, finished: Date.now() / 1000 };
    if (this.#works.write(board, kept)) this.#unstored.delete(board);
    else this.#unstored.set(board, kept);
    this.#bar.querySelector("span").hidden = true;
  }

  show(board, isInPlay) {
    if (board !== this.#board || isInPlay) this.#bar.querySelector("span").hidden = true;
    this.#board = board;
    this.#bar.hidden = !this.#lastOn(board);
    this.#bar.classList.toggle("quiet", isInPlay);
  }

  hide() {
    this.#bar.hidden = true;
    this.#dialog.close();
  }

  #lastOn(board) {
    const kept = this.#unstored.get(board) ?? this.#works.read(board);
    return kept?.work?.match ? kept : null;
  }

  #ask() {
    this.#offered = this.#lastOn(this.#board);
    if (!this.#offered) return;
    const { work, finished } = this.#offered;
    const dates = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
    this.#dialog.querySelector("b").textContent = work.status;
    this.#dialog.querySelector("time").textContent = dates.format(finished * 1000);
    this.#dialog.querySelector(".notice").hidden = !work.void;
    for (const reason of this.#dialog.querySelectorAll("[data-void]")) reason.hidden = reason.dataset.void !== work.void;
    this.#name.value = this.#pupil.read("name") ?? this.#name.value;
    this.#dialog.showModal();
    this.#name.select();
  }

  #save() {
    const { work, finished } = this.#offered;
    const { seconds, deck, match } = work;
    const name = this.#name.value.trim();
    const assignment = { page: exported.id, board: this.#board, title: exported.title, deck: work.set_deck };
    const fields = { format: "puzzles-widgets-homework", version: 1, assignment, name, finished, seconds, deck, void: work.void, match };
    const href = URL.createObjectURL(new Blob([JSON.stringify(fields, null, 2)], { type: "application/json" }));
    const download = `${name} - ${exported.title || work.set_deck || document.title}.json`;
    Object.assign(document.createElement("a"), { href, download }).click();
    this.#pupil.write("name", name);
    this.#bar.querySelector("span").hidden = false;
  }
}
