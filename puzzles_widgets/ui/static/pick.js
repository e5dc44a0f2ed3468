// The first half of a move, which the kernel never hears of: a piece, or the start of a route.

class Pick {
  start = null;
  // What a screen reader is to say of a piece that was just picked or put back.
  news = "";

  constructor(store) {
    this.store = store;
  }

  // Picks a start. Given the same one again, or null, it puts back what was picked.
  toggle(start) {
    const { words } = this.store;
    const before = this.start;
    this.start = start === before ? null : start;
    if (this.start?.isPiece) {
      this.news = words.gettext("Piece picked. Its moves: {moves}.", { moves: this.#movesOf(start) });
    } else {
      this.news = before?.isPiece ? words.gettext("Piece put back.") : "";
    }
  }

  drop() {
    this.start = null;
    this.news = "";
  }

  // A piece has no label of its own. It takes that of the square under it, or else of its moves.
  labelOf(piece) {
    const { targets, words } = this.store;
    const square = targets.at(piece);
    if (!square || square.enabled) return this.#movesOf(piece);
    return words.gettext("{piece}, can move", { piece: words.isolated(square.label) });
  }

  #movesOf(piece) {
    const { targets, words } = this.store;
    return words.listed(targets.movesOf(piece).map(({ label }) => label));
  }
}
