// Every column with some examples, and the buttons that put it on a side.

function columnName(number, { columns }, words) {
  const heading = columns.find((column) => column.number === number)?.heading;
  return heading || words.gettext("Column {number}", { number });
}

function plainButton(text, onPress) {
  return Object.assign(make("button", "pw-deck-button", text), { type: "button", onclick: onPress });
}

class ColumnChooser {
  element = make("div", "pw-deck-columns");
  #built = "";
  #switches = [];
  #turners = [];
  #withWords = [];
  #sides;

  // `onChoice` gets the columns of the front and of the back.
  constructor(words, onChoice) {
    Object.assign(this, { words, onChoice });
  }

  show(overview) {
    const columns = JSON.stringify(overview.columns);
    if (columns !== this.#built) this.#build(overview); // and not otherwise, which would lose the focus
    this.#built = columns;
    this.#showSides(overview.sides);
  }

  swap() {
    this.#choose([...this.#sides].reverse());
  }

  #build(overview) {
    this.#switches = [];
    this.#withWords = overview.columns.filter((column) => column.has_words).map(({ number }) => number);
    const tiles = overview.columns.map((column) => this.#tile(column, overview));
    const labels = [this.words.gettext("Reverse the front’s order"), this.words.gettext("Reverse the back’s order")];
    this.#turners = labels.map((label, side) =>
      plainButton(label, () => this.#chooseFor(side, [...this.#sides[side]].reverse())),
    );
    const advice = make("span", "pw-deck-aside", this.words.gettext("Columns on the same side are joined."));
    this.element.replaceChildren(make("div", "pw-deck-tiles", ...tiles), make("div", "pw-deck-bar", advice, ...this.#turners));
  }

  #tile({ number, examples }, overview) {
    const name = columnName(number, overview, this.words);
    const buttons = overview.sideNames.map((sideName, side) => {
      const button = plainButton(sideName, () => this.#toggle(side, number));
      this.#switches.push({ button, side, number });
      return button;
    });
    const lines = examples.map((example) => ownText("pw-deck-aside", example));
    const tile = make("div", "pw-deck-tile", ownText("", name), ...lines, make("div", "", ...buttons));
    tile.setAttribute("aria-label", name);
    return withRole("group", tile);
  }

  #toggle(side, number) {
    const columns = this.#sides[side];
    const others = columns.filter((other) => other !== number);
    this.#chooseFor(side, columns.includes(number) ? others : [...others, number].sort((a, b) => a - b));
  }

  #chooseFor(side, columns) {
    this.#choose(this.#sides.map((others, each) => (each === side ? columns : others)));
  }

  // Her next press may come before Python's answer, so it is shown at once.
  #choose(sides) {
    this.#showSides(sides);
    this.onChoice(sides);
  }

  #showSides(sides) {
    this.#sides = sides;
    for (const { button, side, number } of this.#switches) {
      button.setAttribute("aria-pressed", sides[side].includes(number));
    }
    this.#turners.forEach((button, side) => {
      button.hidden = sides[side].filter((number) => this.#withWords.includes(number)).length < 2;
    });
  }
}
