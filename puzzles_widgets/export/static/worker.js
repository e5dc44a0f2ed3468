// The worker of an exported page. It starts Pyodide from the page's own data, and runs worker.py.

const INDEX = "page:/";
const SOURCES = "/runtime";
const KERNEL = "puzzles_widgets.export.worker";
const WASM_PAGE = 65536;
const EMPTY_ZIP = Uint8Array.of(80, 75, 5, 6, ...Array(18).fill(0));

let python = null;
let kernel = null;
let queue = Promise.resolve(); // of messages, which are handled one at a time

const report = (kind, facts) => postMessage({ text: JSON.stringify({ kind, ...facts }) });

// In a page from file:// or in a sandboxed frame, only a data: address can be imported.
function importBytes(name, bytes) {
  const source = `${textOf(bytes)}\n//# sourceURL=${name}`;
  return import(`data:text/javascript;charset=utf-8,${encodeURIComponent(source)}`);
}

// Pyodide would fetch its two big files, which the page has. Nothing else may be fetched.
function supply(wasm, snapshot) {
  self.fetch = async (url) => {
    if (String(url).startsWith(INDEX)) return new Response(EMPTY_ZIP);
    throw new TypeError("An exported page asks no host for anything.");
  };
  const compiling = WebAssembly.compileStreaming(unpacked(wasm, "application/wasm"));
  WebAssembly.instantiateStreaming = async (_, imports) => {
    try {
      const module = await compiling;
      const instance = await WebAssembly.instantiate(module, imports);
      const { memory } = instance.exports; // Pyodide does not make room for a snapshot itself.
      const lacking = (snapshot?.length ?? 0) - memory.buffer.byteLength;
      if (lacking > 0) memory.grow(Math.ceil(lacking / WASM_PAGE));
      return { module, instance };
    } catch (error) {
      // Pyodide would only warn, and wait for ever.
      report(error instanceof WebAssembly.CompileError ? "TooOld" : "Failed", { problem: `${error}` });
      throw error;
    }
  };
}

// The function that starts Pyodide with some more options.
async function starterFor(parts) {
  const reading = filesIn(parts.python);
  const loader = await filesIn(parts.loader);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => importBytes(name, loader.get(name))),
  );
  async function fsInit(FS) {
    for (const [name, bytes] of await reading) {
      const path = `${SOURCES}/${name}`;
      FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      FS.writeFile(path, bytes, { canOwn: true });
    }
    report("Progress", { share: 0.4 });
  }
  const lockFileContents = JSON.parse(textOf(loader.get("pyodide-lock.json")));
  const usual = { indexURL: INDEX, lockFileContents, createPyodideModule, fsInit };
  return (options) => loadPyodide({ ...usual, env: { PYTHONPATH: SOURCES }, ...options });
}

// Most of a first visit goes on importing. Python's memory is then kept, before it holds anything
// of this page's, and later visits start from there. The options for that are private to Pyodide.
async function start({ parts, snapshot }) {
  supply(parts.wasm, snapshot);
  const load = await starterFor(parts);
  if (snapshot) python = await load({ _loadSnapshot: snapshot }).catch(console.warn);
  if (!python) {
    python = await load({ _makeSnapshot: true });
    report("Progress", { share: 0.65 });
    python.runPython(`from ${KERNEL} import import_widgets; import_widgets()`);
    snapshot = python.makeMemorySnapshot();
    postMessage({ snapshot }, [snapshot.buffer]);
  }
  report("Progress", { share: 0.9 });
  const post = (text, buffers) => postMessage({ text, buffers: buffers.toJs() });
  kernel = python.pyimport(KERNEL).Worker(await unpacked(parts.contents).text(), post);
}

async function handle({ start: runtime, text, buffers = [], ticket }) {
  try {
    if (runtime) await start(runtime);
    else kernel?.receive(text, python.toPy(buffers));
  } catch (error) {
    console.error(error);
    // A widget's own errors are shown in the widget.
    if (!ticket || error.pyodide_fatal_error) {
      report("Failed", { problem: `${error.message ?? error}`.trim().split("\n").at(-1) });
    }
  }
  if (ticket) report("Done", { ticket });
}

onmessage = ({ data }) => {
  queue = queue.then(() => handle(data));
};
//# sourceURL=worker.js
