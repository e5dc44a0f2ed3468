// The keys that targets have, and the swipes that stand for arrow keys.
//
// What a key means, and whether it is legal, may hang on the move before it. So each press waits
// until that move is on show, and only then looks for its target.

// How many milliseconds a press waits for a pause to end. For the kernel it waits without limit.
const LONGEST_PAUSE = 1000;

class Keys {
  takesSwipes = false;
  #waiting = [];
  #expiry = null;

  constructor(view, signal) {
    this.view = view;
    // Whatever is pressed next, such as Undo, must not be overtaken.
    const forget = ({ target }) => target === view.pad || this.forget();
    for (const type of ["pointerdown", "focusin"]) {
      document.addEventListener(type, forget, { capture: true, signal });
    }
    document.addEventListener("click", (event) => this.#takeFocusBack(event), { signal });
    signal.addEventListener("abort", () => this.forget());
  }

  // After a click on a button under the board, the next key is still meant for the game.
  #takeFocusBack({ target, detail }) {
    const { facts, pad } = this.view;
    const isOurs = detail && target.closest(".pw-actions button")?.closest(".pw-card").contains(pad);
    if (isOurs && (facts?.hasArrows || facts?.letters.length)) pad.focus({ preventScroll: true });
  }

  // Whether a key event is for the targets. With Shift, an arrow still moves the focus among them.
  owns({ key, shiftKey }) {
    const { hasArrows, letters = [] } = this.view.facts ?? {};
    if (key in ARROWS) return hasArrows && !shiftKey;
    return letters.length > 0 && /^[\p{L}\p{N}]$/u.test(key);
  }

  press(key) {
    this.#waiting.push(key);
    this.playNext();
  }

  forget() {
    this.#waiting = [];
  }

  // A press is not kept for another game, or across the turn of a player who is not at this screen.
  onUpdate(before) {
    const { game, active, mode } = this.view.facts;
    const hasTurnPassed = String(before?.active) !== String(active);
    const staysHere = before?.mode === "play" && mode === "play";
    if (before?.game !== game || (hasTurnPassed && !staysHere)) this.forget();
  }

  playNext() {
    const { facts, pad, store } = this.view;
    // A board that is only watched, such as a replay's, lets a finger scroll the page.
    if (facts.mode === "play") this.takesSwipes = pad.classList.toggle("pw-swiped", facts.hasArrows);
    if (facts.mode === "dismiss") this.forget();
    clearTimeout(this.#expiry);
    while (this.#waiting.length && !store.clicked.size && facts.mode === "play") {
      const target = store.targets.withKey(this.#waiting.shift());
      if (target) this.view.click(facts.game, target);
      this.view.showMarks();
    }
    if (this.#waiting.length && facts.mode === "idle") {
      this.#expiry = setTimeout(() => this.forget(), LONGEST_PAUSE);
    }
  }
}
