// What the browser draws over the board by itself: highlights, a picked start, and previews.

function svg(tag, className = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.setAttribute("class", className);
  return element;
}

class Marks {
  element = svg("svg");
  #hover = svg("path", "pw-hover");
  #cursor = svg("path", "pw-cursor");
  #start = svg("path", "pw-start");
  #ends = svg("path", "pw-ends");
  #carried = svg("path", "pw-carried");
  #previews = new Map();

  constructor() {
    this.element.append(this.#ends, this.#start, this.#hover, this.#cursor, this.#carried);
    this.element.setAttribute("aria-hidden", "true");
  }

  show({ hovered, focused, start, ends, carried }, { seats, active }) {
    trace(this.#hover, hovered);
    trace(this.#cursor, focused);
    outline(this.#start, start?.outline ?? "");
    outline(this.#ends, ends.map((end) => end.outline).join(""));
    this.element.classList.toggle("pw-piece", Boolean(start?.isPiece && ends.length));
    outline(this.#carried, carried && start ? start.outline : "");
    if (!carried) return;
    this.#carried.setAttribute("transform", `translate(${carried})`);
    this.#carried.style.fill = cssColour(`--${seats[active[0]]?.[2] ?? "ink"}`);
  }

  // Only the first of several quick clicks is sure to be the mover's.
  preview(targets, { preview, seats, active }) {
    for (const [target, path] of this.#previews) {
      if (targets.includes(target)) continue;
      path.remove();
      this.#previews.delete(target);
    }
    for (const target of targets.filter((target) => !this.#previews.has(target))) {
      const path = svg("path", "pw-preview-mark");
      const colour = (!this.#previews.size && seats[active[0]]?.[2]) || "ink";
      trace(path, target);
      if (preview === "line") path.style.stroke = cssColour(`--${colour}`);
      this.#previews.set(target, this.element.appendChild(path));
    }
  }
}

function outline(path, data) {
  if ((path.getAttribute("d") ?? "") !== data) path.setAttribute("d", data);
}

function trace(path, target) {
  if (path.target === target) return;
  path.target = target;
  const [data, fill, stroke, width] = target?.highlight ?? [target?.outline ?? "", "--accent", "", 0];
  outline(path, data);
  Object.assign(path.style, {
    fill: cssColour(fill),
    fillOpacity: target?.highlight ? 1 : 0.22,
    stroke: cssColour(stroke),
    strokeWidth: width,
  });
}
