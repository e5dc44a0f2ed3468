// Files to and from the kernel.

const PIECE_BYTES = 1_000_000;

function download(name, bytes) {
  const link = make("a", "");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/json" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function askForFiles(model, button, parent) {
  const input = make("input", "");
  Object.assign(input, { type: "file", hidden: true, multiple: button.matches(".pw-many") });
  input.onchange = () => upload(model, modelIdOf(button), [...input.files]);
  parent.replaceChildren(input);
  input.click();
}

function sizeProblem(files, [mostForOne, mostInAll]) {
  const big = files.find((file) => file.size > mostForOne);
  if (big) return `${big.name} is too big: a file may take at most ${mostForOne / 1e6} MB.`;
  const total = files.reduce((sum, file) => sum + file.size, 0);
  return total > mostInAll ? `An upload may take at most ${mostInAll / 1e6} MB in all.` : "";
}

async function upload(model, button, files) {
  let problem = sizeProblem(files, model.get("limits"));
  model.send({ kind: "upload-start" });
  const names = new Set();
  for (const file of problem ? [] : files) {
    let { name } = file;
    // Phones give every photo one name.
    for (let n = 2; names.has(name); n++) name = file.name.replace(/(\.[^.]*)?$/, ` ${n}$1`);
    names.add(name);
    try {
      for (let start = 0; start === 0 || start < file.size; start += PIECE_BYTES) {
        const piece = await file.slice(start, start + PIECE_BYTES).arrayBuffer();
        model.send({ kind: "upload-piece", name }, undefined, [piece]);
      }
    } catch (error) {
      problem = `${file.name} could not be read: ${error.message}`;
    }
  }
  model.send({ kind: "upload-end", button, problem });
}

function modelIdOf(element) {
  return element.closest("[class*='pw-id-']")?.className.match(/pw-id-(\S+)/)[1];
}
