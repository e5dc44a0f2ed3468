// The games that an exported page keeps in the browser, one for each board.
//
// A match is { version, start, moves, offer, time, isInPlay, void }. Version 1 has only the four
// in the middle. `time` is when a person last changed it, and `void` is why it does not count.

// The match after Python's news, which brings a new start or more moves.
function updated(before, news, time) {
  const { start, moves } = news.update;
  const earlier = start === undefined ? before : { start, moves: [] };
  if (!earlier?.moves) return null; // it was forgotten while this was on its way
  return {
    version: 2,
    start: earlier.start,
    moves: [...earlier.moves, ...moves],
    offer: news.offer,
    time,
    isInPlay: news.is_in_play,
    void: news.void,
  };
}

// Says whether it was kept whole. One that does not fit leaves a stub, so that a reload can own up
// to the loss.
function keepMatch(shelf, board, match) {
  if (shelf.write(board, match)) return Boolean(match.start);
  shelf.write(board, { ...match, start: null, moves: [] });
  return false;
}

// Outside a course each tab has a game of its own, so two tabs never mix theirs. The browser has
// the one that was played last, for a pupil who comes back another day.
class TabMatches {
  #tab = new Shelf(tabStorage, `puzzles-widgets:${exported.lesson}::`);
  #browser = new Shelf(browserStorage, `puzzles-widgets:${exported.lesson}::`);
  #latest = new Map();

  get(board) {
    return this.#latest.get(board) ?? this.#tab.read(board) ?? this.#browser.read(board);
  }

  // The match to go on with, which is this tab's from now on.
  take(board) {
    this.#latest.set(board, this.get(board));
    return this.#latest.get(board);
  }

  isTakenAway() {
    return false;
  }

  // Says false if a game in play will not outlast this page.
  update(board, news) {
    const before = this.#latest.get(board);
    const match = updated(before, news, news.is_played || !before ? Date.now() : before.time);
    if (!match) return true;
    const isNewest = this.#isNewest(board);
    this.#latest.set(board, match);
    keepMatch(this.#tab, board, match);
    if (match.offer && (isNewest || news.is_played)) return keepMatch(this.#browser, board, match);
    if (!match.offer && isNewest) this.#browser.erase(board);
    return true;
  }

  forget(board) {
    if (this.#isNewest(board)) this.#browser.erase(board);
    this.#tab.erase(board);
    this.#latest.delete(board);
  }

  // Whether the browser has no other tab's game.
  #isNewest(board) {
    const shared = this.#browser.read(board);
    return !shared || shared.time === this.#latest.get(board)?.time;
  }
}

// In a course a pupil has one game, which is in the tab that took it last. With a copy in each,
// one tab could peek for another, or be its Undo.
class CourseMatches {
  #shelf;
  #latest = new Map();
  #lastSeen = new Map();

  constructor(pupil) {
    this.#shelf = new Shelf(browserStorage ?? tabStorage, `puzzles-widgets:${exported.lesson}:${pupil}:`);
  }

  get(board) {
    return this.isTakenAway(board) ? this.#shelf.read(board) : this.#latest.get(board);
  }

  take(board) {
    this.#remember(board, this.get(board));
    return this.#latest.get(board);
  }

  isTakenAway(board) {
    return this.#lastSeen.get(board) !== this.#shelf.text(board);
  }

  update(board, news) {
    const match = updated(this.#latest.get(board), news, Date.now());
    if (!match) return true;
    const isKept = keepMatch(this.#shelf, board, match) && Boolean(browserStorage);
    this.#remember(board, match);
    return isKept || !match.offer;
  }

  // A trace stays, to show that the pupil has had the deal that was set.
  forget(board) {
    if (this.isTakenAway(board)) return;
    const trace = { version: 2, time: Date.now() };
    this.#shelf.write(board, trace);
    this.#remember(board, trace);
  }

  #remember(board, match) {
    this.#latest.set(board, match);
    this.#lastSeen.set(board, this.#shelf.text(board));
  }
}
