// The places that stand for moves: which is under a point, and which lies next in a direction.

const probe = document.createElement("canvas").getContext("2d");

class Target {
  #path = null;

  constructor([move, box, outline, label, enabled, highlight]) {
    Object.assign(this, { move, box, outline, label, enabled, highlight });
    this.x = box[0] + box[2] / 2;
    this.y = box[1] + box[3] / 2;
  }

  holds({ x, y }, slack = 0) {
    const [, , width, height] = this.box;
    if (Math.abs(x - this.x) > width / 2 + slack) return false;
    if (Math.abs(y - this.y) > height / 2 + slack) return false;
    this.#path ??= new Path2D(this.outline);
    if (probe.isPointInPath(this.#path, x, y)) return true;
    probe.lineWidth = 2 * slack;
    return slack > 0 && probe.isPointInStroke(this.#path, x, y);
  }
}

class Targets extends Map {
  add(key, entry) {
    this.set(key, new Target(entry));
  }

  at(point) {
    let found = null;
    for (const target of this.values()) {
      if (target.holds(point) && !found?.enabled) found = target;
    }
    return found;
  }

  nearest({ x, y }) {
    return this.#least((target) => Math.hypot(target.x - x, target.y - y));
  }

  first() {
    return this.#least((target) => target.y * 1e3 + target.x + (target.enabled ? 0 : 1e9));
  }

  // Left and right keep to a row. Up and down take the very next row, as near to `column` as they
  // can, so that where rows are staggered, as lines between dots are, all can be reached.
  next(from, [dx, dy], column) {
    return this.#least((target) => {
      const down = target.y - from.y;
      const isSameRow = Math.abs(down) < from.box[3] / 4;
      if (dx) return isSameRow && (target.x - from.x) * dx > 1 ? (target.x - from.x) * dx : Infinity;
      if (isSameRow || down * dy < 0) return Infinity;
      return Math.round((down * dy) / 20) * 1e6 + Math.abs(target.x - column + 0.1);
    });
  }

  #least(cost) {
    let [best, least] = [null, Infinity];
    for (const target of this.values()) {
      const value = cost(target);
      if (value < least) [best, least] = [target, value];
    }
    return best;
  }
}
