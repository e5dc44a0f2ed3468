// Files to and from the kernel.

// Small, and few on their way at once, so that on a slow network other messages still get through.
const PIECE_BYTES = 128_000;
const PIECES_AHEAD = 3;
const TENTHS = { minimumFractionDigits: 1, maximumFractionDigits: 1, numberingSystem: "latn" };
const ARCHIVE = /\.(zip|apkg|colpkg)$/i; // stands for many files, so only the limit on all applies

function download(name, bytes) {
  const link = make("a", "");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/json" }));
  Object.assign(link, { download: name, hidden: true });
  document.body.append(link); // VS Code sees no click on a link that is not in the page.
  link.click();
  link.remove();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

class Uploads {
  #latest = null;

  constructor(link, words, limits) {
    Object.assign(this, { link, words, limits });
  }

  askForFiles(button, parent) {
    const input = make("input", "");
    Object.assign(input, { type: "file", hidden: true, multiple: button.matches(".pw-many") });
    input.onchange = () => this.#upload(button, [...input.files]);
    parent.replaceChildren(input);
    input.click();
  }

  // It ends early if another begins, or if its button goes with its dialog.
  async #upload(button, files) {
    this.#latest?.abort();
    const life = new AbortController();
    this.#latest = life;
    const total = files.reduce((sum, file) => sum + file.size, 0);
    const progress = progressBar(button, total, this.words, life.signal);
    const onTheirWay = [];
    let arrived = 0;
    let wake = () => {};
    const onReceipt = ({ kind }) => {
      if (kind !== "upload-received") return;
      arrived += onTheirWay.shift() ?? 0;
      progress(arrived);
      wake();
    };
    this.link.on("message", onReceipt, life.signal);
    this.link.on("state", () => life.abort(), life.signal);
    const untilAtMost = async (count) => {
      while (onTheirWay.length > count) await new Promise((resolve) => (wake = resolve));
    };

    let problem = sizeProblem(files, total, this.limits, this.words);
    this.link.send({ kind: "upload-start" });
    for (const [name, file] of problem ? [] : byName(files)) {
      try {
        for (let start = 0; start === 0 || start < file.size; start += PIECE_BYTES) {
          const piece = await file.slice(start, start + PIECE_BYTES).arrayBuffer();
          if (life.signal.aborted) return;
          if (!button.isConnected) {
            this.link.send({ kind: "upload-start" }); // which frees what has arrived
            return life.abort();
          }
          onTheirWay.push(piece.byteLength);
          this.link.send({ kind: "upload-piece", name }, [piece]);
          await untilAtMost(PIECES_AHEAD);
        }
      } catch (error) {
        const values = { file: this.words.isolated(file.name), reason: error.message };
        problem = this.words.gettext("{file} could not be read: {reason}", values);
      }
    }
    await untilAtMost(0);
    this.link.send({ kind: "upload-end", button: modelIdOf(button), problem });
    life.abort();
  }
}

function sizeProblem(files, total, [mostForOne, mostInAll], words) {
  const big = files.find(({ name, size }) => size > mostForOne && !ARCHIVE.test(name));
  if (big) {
    const values = { file: words.isolated(big.name), size: mostForOne / 1e6 };
    return words.gettext("{file} is too big: a file may take at most {size} MB.", values);
  }
  if (total <= mostInAll) return "";
  return words.gettext("An upload may take at most {size} MB in all.", { size: mostInAll / 1e6 });
}

// Phones give every photo one name.
function byName(files) {
  const named = new Map();
  for (const file of files) {
    let { name } = file;
    for (let n = 2; named.has(name); n++) name = file.name.replace(/(\.[^.]*)?$/, ` ${n}$1`);
    named.set(name, file);
  }
  return named;
}

// Shows how much has arrived, until the signal. Returns the function that moves it on.
function progressBar(button, total, words, signal) {
  const [bar, amount] = [make("progress", ""), make("span", "")];
  const element = make("div", "pw-progress", bar, amount);
  const megabytes = (bytes) => (bytes / 1e6).toLocaleString(words.language, TENTHS);
  const show = (bytes) => {
    Object.assign(bar, { max: total || 1, value: bytes });
    amount.textContent = words.gettext("{done} of {size} MB", { done: megabytes(bytes), size: megabytes(total) });
  };
  bar.setAttribute("aria-label", words.gettext("Upload"));
  show(0);
  if (total > PIECE_BYTES) (button.closest(".pw-menus, .pw-row") ?? button).after(element);
  signal.addEventListener("abort", () => element.remove());
  return show;
}

function modelIdOf(element) {
  return element.closest("[class*='pw-id-']")?.className.match(/pw-id-(\S+)/)[1];
}
