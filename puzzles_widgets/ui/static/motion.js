// Flips and the flourish for a win. They cover nothing from the pointer, and nothing waits for them.

const HALF_FLIP = 85;
const CARD_RIM = 4.5;
const CLOSING = [{ transform: "scaleX(1)" }, { transform: "scaleX(0)" }];

function mayMove() {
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

// `side` is a copy of what the card showed before the canvas was painted over.
async function flip(view, card, side, { came, went }) {
  const cover = make("div", "pw-flip", side);
  const on = (items) => items.filter(({ entry }) => covers(card, entry.box));
  const closing = { duration: HALF_FLIP, easing: "ease-in", fill: "forwards" };
  const opening = { duration: HALF_FLIP, easing: "ease-in", direction: "reverse" };

  place(cover, withRim(card), view.facts.size);
  view.effects.append(cover);
  for (const { element } of on(went)) {
    view.items.element.append(element);
    element.animate(CLOSING, closing).onfinish = () => element.remove();
  }
  for (const { element } of on(came)) {
    element.animate(CLOSING, { ...opening, delay: HALF_FLIP, fill: "backwards" });
  }
  try {
    await side.animate(CLOSING, closing).finished;
    if (view.canvas) copySide(view, card, side);
    await side.animate(CLOSING, { ...opening, fill: "forwards" }).finished;
  } finally {
    cover.remove();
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
