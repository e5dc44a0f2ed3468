// The worker of an exported page. It starts Pyodide from the page's own data, and runs _worker.py.

const INDEX = "page:/";
const SOURCES = "/runtime";
const BYTECODE = "/bytecode";
const MADE_AT = 1e12; // one date for every source, or its bytecode from an earlier visit is stale
const EMPTY_ZIP = Uint8Array.of(80, 75, 5, 6, ...Array(18).fill(0));

let python = null;
let kernel = null;
let turn = Promise.resolve();
const compiled = new Set();

const report = (kind, facts) => postMessage({ text: JSON.stringify({ kind, ...facts }) });

// In a page from file:// or in a sandboxed frame, only a data: address can be imported.
function importBytes(name, bytes) {
  const source = `${textOf(bytes)}\n//# sourceURL=${name}`;
  return import(`data:text/javascript;charset=utf-8,${encodeURIComponent(source)}`);
}

function writeAll(FS, folder, files) {
  for (const [name, bytes] of files) {
    const path = `${folder}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes, { canOwn: true });
    FS.utime(path, MADE_AT, MADE_AT);
  }
}

async function start({ parts, bytecode }) {
  // Pyodide would fetch its two big files, which the page has. Nothing else may be fetched.
  self.fetch = async (url) => {
    if (String(url).startsWith(INDEX)) return new Response(EMPTY_ZIP);
    throw new TypeError("An exported page asks no host for anything.");
  };
  // Compiled beside the rest of the start. If it is refused, Pyodide would only wait for ever.
  const compiling = WebAssembly.compileStreaming(unpacked(parts.wasm, "application/wasm"));
  WebAssembly.instantiateStreaming = async (_, imports) => {
    try {
      const module = await compiling;
      return { module, instance: await WebAssembly.instantiate(module, imports) };
    } catch (error) {
      report(error instanceof WebAssembly.CompileError ? "old" : "failed", { problem: `${error}` });
      throw error;
    }
  };
  const [loader, files] = await Promise.all([parts.loader, parts.python].map(filesIn));
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => importBytes(name, loader.get(name))),
  );
  for (const path of bytecode.keys()) compiled.add(path);
  python = await loadPyodide({
    indexURL: INDEX,
    lockFileContents: JSON.parse(textOf(loader.get("pyodide-lock.json"))),
    createPyodideModule,
    env: { PYTHONPATH: SOURCES, PYTHONPYCACHEPREFIX: BYTECODE },
    fsInit(FS) {
      FS.mkdir(BYTECODE);
      writeAll(FS, SOURCES, files);
      writeAll(FS, BYTECODE, bytecode);
      report("progress", { share: 0.35 });
    },
  });
  report("progress", { share: 0.65 });
  const post = (text, buffers) => postMessage({ text, buffers: buffers.toJs() });
  const lesson = await unpacked(parts.lesson).text();
  kernel = python.pyimport("puzzles_widgets.app.offline._worker").Worker(lesson, post);
  report("progress", { share: 0.9 });
}

// The runtime's bytecode that this visit had to make. The teacher's own code is not among it.
function newBytecode(folder = SOURCES.slice(1), found = new Map()) {
  for (const name of python.FS.readdir(`${BYTECODE}/${folder}`)) {
    const path = `${folder}/${name}`;
    if (name.startsWith(".") || compiled.has(path)) continue;
    if (name.endsWith(".pyc")) {
      found.set(path, python.FS.readFile(`${BYTECODE}/${path}`));
      compiled.add(path);
    } else {
      newBytecode(path, found);
    }
  }
  return found;
}

async function handle({ start: runtime, wantsBytecode, text, buffers = [], ticket }) {
  try {
    if (runtime) await start(runtime);
    else if (wantsBytecode) postMessage({ bytecode: newBytecode() });
    else kernel?.receive(text, python.toPy(buffers));
  } catch (error) {
    console.error(error);
    // A widget's own errors are shown in the widget.
    if (!ticket || error.pyodide_fatal_error) {
      report("failed", { problem: `${error.message ?? error}`.trim().split("\n").at(-1) });
    }
  }
  if (ticket) report("done", { ticket });
}

onmessage = ({ data }) => (turn = turn.then(() => handle(data)));
