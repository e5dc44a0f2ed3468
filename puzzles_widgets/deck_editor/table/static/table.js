// A deck's table: its counts and tools, its notes, its columns and its rows.

class DeckTable {
  element = make("div", "pw-themed pw-deck");
  #title = ownText("pw-deck-title");
  #count = make("b", "");
  #notes = make("div", "pw-deck-notes");
  #problem = withRole("alert", make("p", "pw-deck-problem"));
  #hider = make("style", "");
  #filters = {};
  #filter = "all";
  // A row that she has mended stays in the list that she is going through.
  #filtered = [];
  #overview = null;
  #changesUnderWay = 0;
  #tools;
  #chooser;
  #grid;

  constructor(link, words, signal) {
    Object.assign(this, { link, words });
    this.requests = new Requests(link, (problem) => setText(this.#problem, problem), signal);
    this.#grid = new Grid(this.requests, words, (...request) => this.#correct(...request), signal);
    this.#chooser = new ColumnChooser(words, (sides) => {
      this.#correct({ kind: "sides", reading: this.#overview.reading, sides });
    });
    this.#build();
    this.#guardInput(signal);
    link.on("message", (message) => message.kind === "overview" && this.#show(message), signal);
    link.on("state", () => this.#connect(), signal);
    this.#connect();
  }

  #build() {
    const { words } = this;
    for (const name of ["all", "toCheck", "leftOut"]) {
      this.#filters[name] = plainButton("", () => this.#choose(name));
    }
    this.#tools = {
      columns: plainButton("", () => this.#showColumns(this.#chooser.element.hidden)),
      swap: plainButton(words.gettext("Swap Sides"), () => this.#chooser.swap()),
      add: plainButton(words.gettext("Add a Pair"), () => this.#addRow()),
    };
    this.#count.setAttribute("aria-live", "polite");
    const counts = make("div", "pw-deck-bar", this.#title, this.#count, ...Object.values(this.#filters));
    const tools = make("div", "pw-deck-bar", ...Object.values(this.#tools));
    const top = make("div", "pw-deck-top", counts, tools);
    this.element.append(this.#hider, top, this.#notes, this.#chooser.element, this.#grid.element, this.#problem);
    this.element.hidden = true;
    words.mark(this.element);
    this.#showColumns(false);
  }

  #guardInput(signal) {
    const on = (type, handle, capture) => this.element.addEventListener(type, handle, { capture, signal });
    // JupyterLab runs its shortcuts unless the focused element opts out.
    on("focusin", ({ target }) => (target.dataset.lmSuppressShortcuts = "true"));
    on("keydown", (event) => event.key !== "Tab" && event.stopPropagation());
    // A double click on a button is one press, whatever has come under the pointer meanwhile.
    const presses = new Presses(this.element, signal);
    const ignoreSecond = (event) => {
      if (!event.detail || !presses.first?.closest("button")) return;
      event.preventDefault();
      event.stopPropagation();
    };
    on("mousedown", ignoreSecond, true);
    on("click", ignoreSecond, true);
  }

  #connect() {
    if (this.link.state === "live") this.link.send({ kind: "table-shown" });
    if (this.link.state === "stopped" && this.#overview?.inPlaceOf) {
      this.element.hidden = true;
      this.#hider.textContent = "";
    }
  }

  #show(overview) {
    const before = this.#overview;
    this.#overview = overview;
    this.element.hidden = false;
    this.#hider.textContent = overview.inPlaceOf && `${overview.inPlaceOf} { display: none !important; }`;
    setText(this.#title, overview.title);
    setText(this.#count, overview.pairs);
    this.#notes.replaceChildren(...overview.notes.map((note) => make("p", "", note)));
    this.#showTools(overview);
    const isReadAnew = overview.reading !== before?.reading;
    if (isReadAnew || overview.sides.join(";") !== before.sides.join(";")) this.#filter = "all";
    if (isReadAnew && needsChoosing(overview) !== (before && needsChoosing(before))) {
      this.#showColumns(overview.isEditable && needsChoosing(overview));
    }
    this.#list();
  }

  #showTools(overview) {
    const { columns, add } = this.#tools;
    add.parentElement.hidden = !overview.isEditable;
    add.disabled = overview.sides.some((side) => !side.length);
    setText(columns, this.words.gettext("Columns ({count})", this.#counted(overview.columns.length)));
    if (this.#changesUnderWay <= 1) this.#chooser.show(overview); // Otherwise she is ahead of it.
  }

  #showColumns(isShown) {
    this.#chooser.element.hidden = !isShown;
    this.#tools.columns.setAttribute("aria-expanded", isShown);
  }

  #list() {
    const { words } = this;
    const { rows, toCheck, leftOut } = this.#overview;
    const show = (name, label, isOffered) => {
      const button = this.#filters[name];
      setText(button, label);
      button.hidden = !isOffered && name !== this.#filter;
      button.setAttribute("aria-pressed", name === this.#filter);
    };
    show("toCheck", words.gettext("To check ({count})", this.#counted(toCheck.length)), toCheck.length);
    show("leftOut", words.gettext("Left out ({count})", this.#counted(leftOut.length)), leftOut.length);
    show("all", words.gettext("All rows"), true);
    this.#filters.all.hidden = this.#filters.toCheck.hidden && this.#filters.leftOut.hidden;
    this.#filters.toCheck.classList.toggle("pw-is-to-check", toCheck.length > 0);
    this.#grid.show(this.#filter === "all" ? [...Array(rows).keys()] : this.#filtered, this.#overview);
  }

  #counted(count) {
    return { count: count.toLocaleString(this.words.language, { numberingSystem: "latn" }) };
  }

  #choose(filter) {
    this.#filter = filter;
    this.#filtered = this.#overview[filter] ?? [];
    this.#list();
    this.#grid.goTo(0);
  }

  #addRow() {
    if (this.#filter !== "all") this.#choose("all");
    this.#grid.addRow();
  }

  #correct(request, done) {
    setText(this.#problem, "");
    this.#changesUnderWay++;
    this.requests.ask(request, (_, isMade) => {
      this.#changesUnderWay--;
      if (!isMade) this.#chooser.show(this.#overview);
      done?.();
    });
  }
}

// Whether a column is on neither side, or a side has none.
function needsChoosing({ columns, sides }) {
  const isUnused = ({ number }) => !sides.flat().includes(number);
  return sides.some((side) => !side.length) || (columns.length > 2 && columns.some(isUnused));
}

export default () => {
  let link;
  return {
    initialize({ model }) {
      link = new Link(model);
      return () => link.close();
    },
    render({ model, el }) {
      const life = new AbortController();
      el.append(new DeckTable(link, new Words(model.get("words")), life.signal).element);
      return () => life.abort();
    },
  };
};
