// Give each text the largest size, in millimetres, at which it fits its card.
function fitTexts(largest, largestBroken) {
  const texts = [...document.querySelectorAll("p")].map((p) => ({ p, fits: 0, over: 2 * largest }));
  const padding = 2 * parseFloat(getComputedStyle(document.querySelector("li")).paddingTop);
  const overflows = (p) =>
    p.scrollWidth > p.clientWidth || p.offsetHeight > p.parentNode.clientHeight - padding;
  // All the sizes are set before any is measured, so that each step lays out the page once.
  for (let step = 0; step < 9; step++) {
    for (const text of texts) {
      text.size = Math.min(largest, (text.fits + text.over) / 2);
      text.p.style.fontSize = `${text.size}mm`;
      // A word is broken only if it would otherwise be too small to read.
      const mayBreak = text.size <= largestBroken;
      text.p.style.overflowWrap = mayBreak ? "" : "normal";
      text.p.style.hyphens = mayBreak ? "" : "none";
    }
    for (const text of texts) text[overflows(text.p) ? "over" : "fits"] = text.size;
  }
  for (const { p, fits, size } of texts) {
    p.style.fontSize = `${fits || size}mm`;
    p.style.overflowWrap = "";
    p.style.hyphens = fits > largestBroken ? "none" : "";
  }
}
