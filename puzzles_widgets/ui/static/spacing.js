// Larger text on a board. Words get a size and a spacing first, and the board grows to hold them.

const LEAST_LARGE_PIXELS = 14;
const SPACING_STRETCH = 1.2; // about what the spacing alone adds to a word
const LAYOUT_STRETCH = 1.5; // what the columns leave room for
const USUAL_STRETCH = 1.8; // where there is room for it
const MOST_STRETCH = 3;
const WORDING = /\p{L}\p{M}*\p{L}|\p{sc=Han}/u; // A lone letter or a number is only a label.
const JOINED_SCRIPT = /[\p{sc=Arabic}\p{sc=Syriac}\p{sc=Nko}\p{sc=Adlam}\p{sc=Mongolian}\p{sc=Devanagari}\p{sc=Bengali}\p{sc=Gurmukhi}]/u;

class Spacing {
  // How many times its usual size the board is. It never shrinks within a game.
  #stretch = 1;
  #usualWidth = 0;
  #enlargement = 1; // of the letters
  #grownFor = null;

  constructor(view, element) {
    this.view = view;
    this.element = element;
  }

  // `fit(items, scale)` shrinks each text into its box, at so many pixels a point.
  arrange(items, fit) {
    const isLarge = hasLargeText();
    this.#startStretch(isLarge);
    for (const { element } of items) element.classList.remove("pw-spaced");
    if (!isLarge) return fit(items, this.view.pixelsAPoint());

    const usualScale = this.view.pixelsAPoint() / this.#stretch;
    const words = items.filter(({ element }) => WORDING.test(element.textContent));
    this.#tryOut(1);
    fit(words, usualScale);
    for (const item of words) enlarge(item, this.#enlargement);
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
    if (!isLarge) return;
    const [room] = this.view.space();
    this.#setStretch(Math.max(1, Math.min(USUAL_STRETCH, room / this.#usualWidth)));
    this.#enlargement = Math.max(1, this.#stretch / SPACING_STRETCH);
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

function hasLargeText() {
  return document.documentElement.hasAttribute("data-pw-large");
}

// A board that will grow is laid out as in a narrower window, so that it seldom scrolls sideways.
function spaceToLayOut([width, height]) {
  return [hasLargeText() ? Math.round(width / LAYOUT_STRETCH) : width, height];
}

function enlarge({ entry, element }, times) {
  element.firstChild.replaceChildren(...wording(entry.text));
  element.classList.remove("pw-breaks", "pw-overflows");
  element.classList.add("pw-spaced");
  element.style.fontSize = `${Math.max(LEAST_LARGE_PIXELS, Math.ceil(times * parseFloat(element.style.fontSize)))}px`;
}
