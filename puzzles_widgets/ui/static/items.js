// Text and pictures lie over the canvas as part of the page, where the browser can fit them.

const LEAST_FONT_PIXELS = 9;
const LONGEST_LABEL = 4; // characters
const LEAST_SVG_SCALE = 0.4; // below it, a drawing is too small to read
const WORD_END = /[^\s\u2e80-\uffef]{0,12}[「（]?$/u;
const WORD_START = /^[^\s\u2e80-\uffef]{0,12}[、。，？！」）]?/u;
// A word in one of the scripts that have a hyphen, if it is long enough to be broken.
const HYPHENATED_WORD = /(?:[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Armenian}\p{sc=Georgian}]\p{M}*){4,}/gu;
const SOFT_HYPHEN = "\u00ad";
const RULER = make("canvas", "").getContext("2d");

function place(element, [x, y, width, height], [across, down]) {
  element.style.left = `${(100 * x) / across}%`;
  element.style.top = `${(100 * y) / down}%`;
  element.style.width = `${(100 * width) / across}%`;
  element.style.height = `${(100 * height) / down}%`;
}

class Items {
  element = make("div", "pw-items");
  #shown = new Map();

  constructor(view) {
    this.view = view;
    this.spacing = new Spacing(view, this.element);
    this.element.setAttribute("aria-hidden", "true");
  }

  // Returns the elements that came and went, each with its entry.
  sync() {
    const { items, pictures } = this.view.store;
    const [came, went] = [[], []];
    for (const [key, item] of this.#shown) {
      if (items.get(key) === item.entry) continue;
      this.#shown.delete(key);
      went.push(item);
    }
    for (const [key, entry] of items) {
      if (this.#shown.has(key)) continue;
      const element = entry.picture ? this.#picture(entry, pictures) : this.#text(entry);
      place(element, entry.box, this.view.facts.size);
      this.element.append(element);
      this.#shown.set(key, { entry, element });
      came.push(this.#shown.get(key));
    }
    if (came.length) this.#fit(came);
    return { came, went };
  }

  refit() {
    this.#fit([...this.#shown.values()]);
  }

  // Copies of what is too long to read in place, the newest last.
  overflowing() {
    return [...this.#shown.values()]
      .filter(({ element }) => element.classList.contains("pw-overflows"))
      .map(({ entry, element }) => {
        const content = entry.picture ? [picture(element.src, entry.label)] : wording(entry.text);
        const copy = make("p", "pw-in-full", ...content);
        copy.dir = "auto";
        return copy;
      });
  }

  #picture(entry, pictures) {
    const image = picture(pictures.get(entry.picture), entry.label);
    image.className = "pw-item";
    image.onload = () => {
      this.#fit([{ entry, element: image }]);
      this.view.showCaption();
    };
    return image;
  }

  #text(entry) {
    const words = make("span", "", ...wording(entry.text));
    words.dir = "auto";
    const element = make("div", "pw-item", words);
    element.classList.toggle("pw-wordless", !/\p{L}/u.test(words.textContent));
    element.classList.toggle("pw-joined", JOINED_SCRIPT.test(words.textContent));
    element.style.color = cssColour(entry.colour);
    element.style.fontWeight = entry.bold ? 650 : 500;
    return element;
  }

  #fit(items) {
    if (this.view.facts) this.spacing.arrange(items, (some, scale) => this.#shrinkToFit(some, scale));
  }

  // All shrink in step, since each measurement after a change makes the browser lay out again.
  #shrinkToFit(items, scale) {
    let texts = [];
    for (const { entry, element } of items) {
      if (element.classList.contains("pw-breaks")) element.firstChild.replaceChildren(...wording(entry.text));
      element.classList.remove("pw-breaks", "pw-overflows");
      if (entry.picture) {
        const isSvg = element.src.startsWith("data:image/svg");
        const isTiny = entry.box[2] * scale < LEAST_SVG_SCALE * element.naturalWidth;
        element.classList.toggle("pw-overflows", isSvg && isTiny);
      } else {
        const full = Math.max(entry.size * scale, LEAST_FONT_PIXELS);
        texts.push({ entry, element, full, pixels: full, toScale: entry.size * scale, isLabel: isLabel(entry) });
      }
    }
    while (texts.length && scale > 0) {
      for (const { element, pixels } of texts) element.style.fontSize = `${pixels}px`;
      hyphenate(texts.filter(({ element }) => element.classList.contains("pw-breaks")));
      texts = texts.filter(({ element }) => spills(element)).filter(shrink);
    }
  }
}

function picture(url, label) {
  return Object.assign(make("img", ""), { src: url, alt: label });
}

// A text is a string, or a list of strings and of pictures as [url, width, height, depth].
function wording(text) {
  const nodes = [""];
  let row = null;
  for (const run of typeof text === "string" ? [text] : text) {
    if (typeof run === "string") {
      // Letters and punctuation that touch a picture stay on its line.
      const start = row ? run.match(WORD_START)[0] : "";
      row?.after(start);
      nodes.push(...(row ? [make("wbr", "")] : []), run.slice(start.length));
      row = null;
      continue;
    }
    if (!row) {
      const before = nodes.pop();
      const { index } = before.match(WORD_END);
      row = make("span", "pw-inline");
      row.dir = "ltr";
      const unbroken = make("span", "pw-unbroken", before.slice(index), row);
      nodes.push(before.slice(0, index), make("wbr", ""), unbroken);
    }
    const [url, width, height, depth] = run;
    const image = row.appendChild(picture(url, ""));
    image.style.cssText = `--pw-wide: ${width}em; height: ${height}em; vertical-align: ${-depth}em`;
  }
  return nodes;
}

function noteItem({ label, text, sounds }, store) {
  const words = make("span", "", ...wording(text));
  words.dir = "auto";
  words.setAttribute("aria-hidden", "true");
  words.classList.toggle("pw-joined", JOINED_SCRIPT.test(words.textContent));
  const buttons = sounds.map((sound) => listenButton(sound, store));
  return make("li", "pw-in-full", words, make("span", "pw-unseen", label), ...buttons);
}

function listenButton(sound, { words, speaker }) {
  const button = make("button", "pw-listen pw-icon-sound");
  button.setAttribute("aria-label", words.gettext("Listen"));
  button.onclick = () => speaker.playAgain({ move: sound.name, sound });
  return button;
}

// Gives soft hyphens to each word that is wider than its box. A browser's own hyphens would need a
// dictionary, and the word's language.
function hyphenate(texts) {
  const wordings = texts.map(({ entry, element }) => {
    const { fontWeight, fontSize, fontFamily } = getComputedStyle(element);
    RULER.font = `${fontWeight} ${fontSize} ${fontFamily}`;
    const fitted = (word) =>
      RULER.measureText(word).width > element.clientWidth - 1 ? word.replace(HYPHENATED_WORD, withSoftHyphens) : word;
    const runs = [entry.text].flat();
    return wording(runs.map((run) => (typeof run === "string" ? run.replace(/[^\s\u00ad-]+-?/g, fitted) : run)));
  });
  texts.forEach(({ element }, index) => element.firstChild.replaceChildren(...wordings[index]));
}

// At least two letters stay on each side of a break.
function withSoftHyphens(word) {
  const letters = word.match(/.\p{M}*/gu);
  return letters.map((letter, at) => (at >= 2 && at <= letters.length - 2 ? SOFT_HYPHEN + letter : letter)).join("");
}

// A letter or a number, such as a coordinate, means nothing away from its place.
function isLabel({ text }) {
  return typeof text === "string" && text.length <= LONGEST_LABEL;
}

function spills(element) {
  const words = element.firstChild;
  return words.scrollWidth > element.clientWidth + 0.5 || words.offsetHeight > element.clientHeight + 1;
}

// Words are kept whole down to the least legible size. Only then are they broken, or cut short.
function shrink(text) {
  const { classList } = text.element;
  if (text.pixels > LEAST_FONT_PIXELS) {
    text.pixels = Math.max(LEAST_FONT_PIXELS, text.pixels * 0.92);
  } else if (text.isLabel && text.toScale < LEAST_FONT_PIXELS) {
    // The board is too small for it to be read, so it shrinks with the board.
    if (text.pixels === text.toScale) return false;
    text.pixels = Math.max(text.toScale, text.pixels * 0.92);
  } else if (!classList.contains("pw-breaks")) {
    classList.add("pw-breaks");
    text.pixels = Math.max(LEAST_FONT_PIXELS, text.full * 0.7);
  } else {
    // A line with a picture is taller, so fewer may fit than the height suggests.
    const { clientHeight, style } = text.element;
    text.lines = text.lines ? text.lines - 1 : Math.floor((clientHeight + 1) / (text.pixels * 1.18));
    style.setProperty("--pw-lines", Math.max(1, text.lines));
    style.setProperty("--pw-height", `${clientHeight}px`);
    classList.add("pw-overflows");
    return text.lines > 1;
  }
  return true;
}
