// Flips and the flourish for a win. They cover nothing from the pointer, and nothing waits for them.

const HALF = { duration: 85, easing: "ease-in" };
const CARD_RIM = 4.5;
const CLOSING = [{ transform: "scaleX(1)" }, { transform: "scaleX(0.04)" }];

function mayAnimate() {
  return !matchMedia("(prefers-reduced-motion: reduce)").matches && !document.hidden;
}

function covers([x, y, width, height], [left, top]) {
  return left >= x && left <= x + width && top >= y && top <= y + height;
}

function withRim([x, y, width, height]) {
  return [x - CARD_RIM, y - CARD_RIM, width + 2 * CARD_RIM, height + 2 * CARD_RIM];
}

function copySide(view, card, side = make("canvas", "")) {
  const source = withRim(card).map((length) => (length * view.canvas.width) / view.facts.size[0]);
  [side.width, side.height] = source.slice(2).map(Math.ceil);
  side.getContext("2d").drawImage(view.canvas, ...source, 0, 0, side.width, side.height);
  return side;
}

// A card turning over. It covers the card with a copy of what the canvas showed when it was made.
class Flip {
  #closing = null;

  constructor(view, card) {
    Object.assign(this, { view, card, side: copySide(view, card) });
    this.cover = make("div", "pw-flip", this.side);
  }

  // The first half, which needs nothing from the kernel. The card then waits on its edge.
  begin() {
    if (this.#closing) return;
    place(this.cover, withRim(this.card), this.view.facts.size);
    this.view.effects.append(this.cover);
    this.#closing = this.side.animate(CLOSING, { ...HALF, fill: "forwards" });
  }

  // The second half shows whatever the canvas holds by then, which may be the same side.
  async finish({ came, went }) {
    this.begin();
    const on = (items) => items.filter(({ entry }) => covers(this.card, entry.box));
    const opening = { ...HALF, direction: "reverse" };
    const delay = Math.max(0, HALF.duration - (this.#closing.currentTime ?? 0));
    for (const { element } of on(went)) {
      this.view.items.element.append(element);
      element.animate(CLOSING, { ...HALF, fill: "forwards" }).onfinish = () => element.remove();
    }
    for (const { element } of on(came)) {
      element.animate(CLOSING, { ...opening, delay, fill: "backwards" });
    }
    try {
      await this.#closing.finished;
      if (this.view.canvas) copySide(this.view, this.card, this.side);
      await this.side.animate(CLOSING, { ...opening, fill: "forwards" }).finished;
    } finally {
      this.cover.remove();
    }
  }
}

function flourish(stage) {
  const sky = make("div", "pw-sky");
  const colours = ["--first", "--accent", "--second", "--note"];
  const drifts = Array.from({ length: 28 }, (_, index) => {
    const speck = make("i", "");
    speck.style.background = cssColour(colours[index % colours.length]);
    speck.style.left = `${4 + Math.random() * 92}%`;
    speck.style.top = `${35 + Math.random() * 60}%`;
    sky.append(speck);
    const end = `translate(${Math.random() * 40 - 20}px, -90px) rotate(${Math.random() * 240}deg)`;
    return speck.animate([{ opacity: 0 }, { opacity: 0.9, offset: 0.2 }, { transform: end }], {
      duration: 1300,
      delay: 150 + Math.random() * 500,
      easing: "ease-out",
    }).finished;
  });
  stage.append(sky);
  Promise.allSettled(drifts).then(() => sky.remove());
}
