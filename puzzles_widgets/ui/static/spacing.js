// Larger text on a board. Words get a size and a spacing first, and the board grows to hold them.

const LEAST_LARGE_PIXELS = 14;
const LARGER = 1.1;
const USUAL_STRETCH = 1.4; // where there is room for it
const MOST_STRETCH = 3;
const WORDING = /\p{L}\p{M}*\p{L}|\p{sc=Han}/u; // A lone letter or a number is only a label.
const JOINED_SCRIPT = /[\p{sc=Arabic}\p{sc=Syriac}\p{sc=Nko}\p{sc=Adlam}\p{sc=Mongolian}\p{sc=Devanagari}\p{sc=Bengali}\p{sc=Gurmukhi}]/u;

class Spacing {
  // How many times its usual size the board is. It never shrinks within a game.
  #stretch = 1;
  #usualWidth = 0;
  #grownFor = null;

  constructor(view, element) {
    this.view = view;
    this.element = element;
  }

  // `fit(items, scale)` shrinks each text into its box, at so many pixels a point.
  arrange(items, fit) {
    const isLarge = document.documentElement.hasAttribute("data-pw-large");
    this.#startStretch(isLarge);
    for (const { element } of items) element.classList.remove("pw-spaced");
    if (!isLarge) return fit(items, this.view.pixelsAPoint());

    const usualScale = this.view.pixelsAPoint() / this.#stretch;
    const words = items.filter(({ element }) => WORDING.test(element.textContent));
    this.#tryOut(1);
    fit(words, usualScale);
    for (const item of words) enlarge(item);
    const spilling = () => words.filter(({ element }) => spills(element));
    let stretch = this.#stretch;
    this.#tryOut(stretch);
    while (usualScale > 0 && stretch < MOST_STRETCH && spilling().length) {
      stretch *= 1.05;
      this.#tryOut(stretch);
    }
    this.#setStretch(stretch);
    const labels = items.filter((item) => !words.includes(item));
    fit([...labels, ...spilling()], this.view.pixelsAPoint());
  }

  #startStretch(isLarge) {
    const occasion = isLarge ? `${this.view.facts.game} ${this.view.facts.size} ${innerWidth}` : null;
    if (occasion === this.#grownFor) return;
    this.#setStretch(1);
    this.#usualWidth = this.view.pad.getBoundingClientRect().width;
    if (!this.#usualWidth) return;
    this.#grownFor = occasion;
    const [room] = this.view.space();
    if (isLarge) this.#setStretch(Math.max(1, Math.min(USUAL_STRETCH, room / this.#usualWidth)));
  }

  // Only the items change size, so the board stays scrolled to where it is.
  #tryOut(stretch) {
    const size = `${(100 * stretch) / this.#stretch}%`;
    Object.assign(this.element.style, { width: size, height: size });
  }

  #setStretch(stretch) {
    this.#stretch = stretch;
    this.#tryOut(stretch);
    const { style } = this.view.pad.closest(".pw-themed");
    style.setProperty("--pw-stretch", stretch);
    style.setProperty("--pw-stretched", stretch > 1 ? `${stretch * this.#usualWidth}px` : "0px");
  }
}

function enlarge({ entry, element }) {
  element.firstChild.replaceChildren(...wording(entry.text));
  element.classList.remove("pw-breaks", "pw-overflows");
  element.classList.add("pw-spaced");
  element.style.fontSize = `${Math.max(LEAST_LARGE_PIXELS, LARGER * parseFloat(element.style.fontSize))}px`;
}
