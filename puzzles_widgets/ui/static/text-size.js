// Larger text, which is the browser's own setting. The document's mark is all that others look at.

const TEXT_SIZE_PREFIX = "puzzles-widgets:";
const TEXT_SIZE_KEY = "large-text";
const textSizeStorage = new JsonStorage(browserStorage, TEXT_SIZE_PREFIX);

function showTextSize(isLarge) {
  document.documentElement.toggleAttribute("data-pw-large", isLarge);
  for (const button of document.querySelectorAll(".pw-text-size")) button.setAttribute("aria-pressed", isLarge);
}

function toggleTextSize() {
  const isLarge = !document.documentElement.hasAttribute("data-pw-large");
  textSizeStorage.write(TEXT_SIZE_KEY, isLarge);
  showTextSize(isLarge);
}

// Where nothing can be stored, the document stays as it is.
function recallTextSize() {
  showTextSize(textSizeStorage.read(TEXT_SIZE_KEY) ?? document.documentElement.hasAttribute("data-pw-large"));
}

function followTextSize(signal) {
  recallTextSize();
  addEventListener("storage", ({ key }) => key === TEXT_SIZE_PREFIX + TEXT_SIZE_KEY && recallTextSize(), { signal });
}
