// Small helpers for the other scripts, which Python joins into one module.

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function cssColour(name) {
  return name.startsWith("--") ? `var(--pw-${name.slice(2)})` : name || "none";
}

// A view is rendered before it joins the page, so its ancestors are not there yet.
function whenInPage(element, signal, mount) {
  const observer = new ResizeObserver(() => {
    if (!element.isConnected) return;
    observer.disconnect();
    mount();
  });
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Tells a double click, or a double tap, from two clicks that were both meant.
class Presses {
  // If the press in progress is the second of two, the element that took the first.
  first = null;
  #last = null;
  #before = null;

  constructor(element, signal) {
    const on = (type, handle) => element.addEventListener(type, handle, { capture: true, signal });
    on("pointerdown", (event) => {
      const { pointerType, target, timeStamp, clientX: x, clientY: y } = event;
      const before = this.#last;
      this.#before = before;
      this.#last = { isTouch: pointerType === "touch", target, timeStamp, x, y };
      const isSoon = before && timeStamp - before.timeStamp < 350;
      const isNear = isSoon && Math.hypot(x - before.x, y - before.y) < 20;
      this.first = this.#last.isTouch && isNear ? before.target : null;
    });
    // For a mouse, the system counts.
    on("mousedown", ({ detail }) => {
      if (detail > 1 && this.#before && !this.#last.isTouch) this.first = this.#before.target;
    });
  }
}
