// The status bar: the players, whose turn it is, and each move in words for a screen reader.

const A_MOMENT = 200;
const PATIENCE = 3000;

class Bar {
  #announcement = make("span", "pw-unseen");
  #chips = make("div", "pw-chips");
  #status = make("div", "pw-status");
  #meter = make("div", "pw-meter");
  #later = null;
  element = make("div", "pw-bar", this.#announcement, this.#chips, this.#status, this.#meter);

  constructor(words, signal) {
    this.words = words;
    this.element.setAttribute("role", "status");
    this.element.setAttribute("aria-atomic", "false"); // or each move would be read twice
    signal.addEventListener("abort", () => clearTimeout(this.#later));
  }

  // `announcements` are all that came since the last frame.
  show({ seats, scores, active, status, thinking, mode, progress }, changed, announcements) {
    clearTimeout(this.#later);
    this.#later = null;
    if (changed.seats) this.#chips.replaceChildren(...seats.map((seat) => chipFor(...seat)));
    this.#chips.classList.toggle("pw-crowded", seats.length > 2);
    [...this.#chips.children].forEach((chip, seat) => {
      chip.classList.toggle("pw-active", active.includes(seat));
      setText(chip.lastChild, scores[seat]);
    });
    if (announcements.length) setText(this.#announcement, announcements.join(" ").trim());
    setText(this.#status, status);
    this.#meter.hidden = !progress.length;
    showShare(this.#meter, progress[0]);
    this.#status.classList.toggle("pw-waiting", mode === "dismiss");
    if (thinking) this.#sayLater(thinking, A_MOMENT);
  }

  awaitAnswer() {
    const silence = this.words.gettext("No answer from the kernel. It is busy, or the connection is lost.");
    this.#sayLater(silence, PATIENCE);
  }

  // Unless the kernel speaks first.
  #sayLater(text, delay) {
    this.#later ??= setTimeout(() => {
      setText(this.#status, text);
      this.#status.classList.add("pw-waiting");
    }, delay);
  }
}

// Colours a share of a meter, or of a row of stars.
function showShare(element, share = 0) {
  element.style.setProperty("--pw-share", `${100 * share}%`);
  return element;
}

function chipFor(name, mark, colour, level) {
  const symbol = make("span", `pw-mark pw-mark-${mark}`);
  const who = make("span", "pw-who", make("bdi", "", name), level && " ", make("small", "", level));
  const chip = make("span", "pw-chip", symbol, who, " ", make("b", ""));
  chip.setAttribute("aria-atomic", "true");
  chip.style.setProperty("--pw-own", `var(--pw-${colour})`);
  chip.style.setProperty("--pw-own-soft", `var(--pw-${colour}-soft)`);
  return chip;
}
