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
