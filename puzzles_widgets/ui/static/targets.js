// The places that stand for moves: which is under a point, and which lies next in a direction.

const probe = document.createElement("canvas").getContext("2d");

// The share of a start's width that is always the start's, and how fast a way from it widens.
const CORE = 0.45;
const SPREAD = 0.55;

class Area {
  #path = null;

  constructor(box, outline) {
    Object.assign(this, { box, outline, x: box[0] + box[2] / 2, y: box[1] + box[3] / 2 });
  }

  distanceTo({ x, y }) {
    return Math.hypot(this.x - x, this.y - y);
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

// Where a route starts or ends. A piece is a spot that is the origin of a move.
class Spot extends Area {
  enabled = true;
  isPiece = false;

  // Whether a point is clear of this spot's middle, and in the direction of another spot.
  leadsThrough(point, end) {
    const length = this.distanceTo(end);
    const [wayX, wayY] = [(end.x - this.x) / length, (end.y - this.y) / length];
    const along = (point.x - this.x) * wayX + (point.y - this.y) * wayY;
    const across = (point.x - this.x) * wayY - (point.y - this.y) * wayX;
    return along > (CORE * this.box[2]) / 2 && Math.abs(across) < SPREAD * along;
  }
}

class Target extends Area {
  constructor([move, box, outline, label, enabled, highlight, routes, extras = {}], spots) {
    super(box, outline);
    const { sound, key, origin } = extras;
    Object.assign(this, { move, label, enabled, highlight, sound, key, origin: spots.get(origin) });
    this.routes = routes.map(([start, end]) => ({
      start: spots.get(start),
      end: spots.get(end),
      target: this,
    }));
    if (!this.origin) return;
    this.origin.isPiece = true;
    this.routes.push({ start: this.origin, end: this, target: this });
  }

  // Whether a click on it only plays its sound again.
  get replays() {
    return Boolean(this.sound) && !this.enabled;
  }
}

class Targets extends Map {
  #spots = new Map();

  add(targets, spots) {
    for (const [key, entry] of Object.entries(spots)) this.#spots.set(+key, new Spot(...entry));
    for (const [key, entry] of Object.entries(targets)) this.set(key, new Target(entry, this.#spots));
  }

  clear() {
    super.clear();
    this.#spots.clear();
  }

  startAt(point) {
    for (const spot of this.#spots.values()) {
      if (spot.holds(point) && this.routesFrom(spot).length) return spot;
    }
    return null;
  }

  routesFrom(spot) {
    const found = [];
    for (const { enabled, routes } of spot ? this.values() : []) {
      for (const route of routes) if (enabled && route.start === spot) found.push(route);
    }
    return found;
  }

  movesOf(piece) {
    return [...this.values()].filter(({ enabled, origin }) => enabled && origin && origin === piece);
  }

  at(point) {
    let found = null;
    for (const target of this.values()) {
      if (!target.origin && target.holds(point) && !found?.enabled) found = target;
    }
    return found;
  }

  // The target under a point, if the point is on one of its routes, between the start and the end.
  onTheWayAt(point) {
    const target = this.at(point);
    const isOnTheWay = ({ start, end }) => start.leadsThrough(point, end) && end.leadsThrough(point, start);
    return target?.enabled && target.routes.some(isOnTheWay) ? target : null;
  }

  withKey(key) {
    return [...this.values()].find((target) => target.enabled && target.key === key);
  }

  // As for the pointer, the picked piece's moves lie above the pieces, and those above the squares.
  stops(picked) {
    const all = [...this.values()];
    const moves = this.movesOf(picked);
    const origins = new Set(all.filter(({ enabled }) => enabled).map(({ origin }) => origin));
    const isUnder = (areas, stop) => areas.some((area) => area.holds(stop));
    const pieces = [...origins].filter((piece) => piece && (piece === picked || !isUnder(moves, piece)));
    const above = [...moves, ...pieces];
    const others = all.filter((target) => !target.origin && (target.enabled || !isUnder(above, target)));
    return new Stops([...above, ...others]);
  }
}

// The targets and pieces that the arrow keys visit.
class Stops {
  constructor(all) {
    this.all = all;
  }

  nearest(point) {
    return this.#least((target) => target.distanceTo(point));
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
    for (const target of this.all) {
      const value = cost(target);
      if (value < least) [best, least] = [target, value];
    }
    return best;
  }
}
