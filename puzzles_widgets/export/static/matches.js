// The games that an exported page stores in the browser, one for each board.
//
// A match is { version, start, moves, offer, time, isInPlay, void }. Version 1 has only the four
// in the middle. `time` is when a person last changed it, and `void` is why it does not count.

// The match after a MatchChanged, which brings a new start or more moves.
function updated(before, change, time) {
  const { start, moves } = change.update;
  const earlier = start === undefined ? before : { start, moves: [] };
  if (!earlier?.moves) return null; // it was forgotten while this was on its way
  return {
    version: 2,
    start: earlier.start,
    moves: [...earlier.moves, ...moves],
    offer: change.offer,
    time,
    isInPlay: change.is_in_play,
    void: change.void,
  };
}

// Stores a match, and says whether it is stored whole. One that does not fit leaves a stub, so that
// a reload can report the loss.
function storeMatch(storage, board, match) {
  if (storage.write(board, match)) return Boolean(match.start);
  storage.write(board, { ...match, start: null, moves: [] });
  return false;
}

// Outside a course each tab has a game of its own, so two tabs never mix theirs. The browser has
// the one that was played last, for a pupil who comes back another day.
class TabMatches {
  #tab = new JsonStorage(tabStorage, `puzzles-widgets:${exported.id}::`);
  #browser = new JsonStorage(browserStorage, `puzzles-widgets:${exported.id}::`);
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
  update(board, change) {
    const before = this.#latest.get(board);
    const time = change.is_played || !before ? Date.now() : before.time;
    const match = updated(before, change, time);
    if (!match) return true;
    const isNewest = this.#isNewest(board);
    this.#latest.set(board, match);
    storeMatch(this.#tab, board, match);
    if (match.offer && (isNewest || change.is_played)) return storeMatch(this.#browser, board, match);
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
  #storage;
  #latest = new Map();
  #lastSeen = new Map();

  constructor(pupil) {
    this.#storage = new JsonStorage(browserStorage ?? tabStorage, `puzzles-widgets:${exported.id}:${pupil}:`);
  }

  get(board) {
    return this.isTakenAway(board) ? this.#storage.read(board) : this.#latest.get(board);
  }

  take(board) {
    this.#remember(board, this.get(board));
    return this.#latest.get(board);
  }

  isTakenAway(board) {
    return this.#lastSeen.get(board) !== this.#storage.text(board);
  }

  update(board, change) {
    const match = updated(this.#latest.get(board), change, Date.now());
    if (!match) return true;
    const isStored = storeMatch(this.#storage, board, match) && Boolean(browserStorage);
    this.#remember(board, match);
    return isStored || !match.offer;
  }

  // A trace stays, to show that the pupil has had the deal that was set.
  forget(board) {
    if (this.isTakenAway(board)) return;
    const trace = { version: 2, time: Date.now() };
    this.#storage.write(board, trace);
    this.#remember(board, trace);
  }

  #remember(board, match) {
    this.#latest.set(board, match);
    this.#lastSeen.set(board, this.#storage.text(board));
  }
}
