// The parts of an exported page, as runtime.py packs them. Both the page and its worker read some.

function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let n = 0; n < bytes.length; n++) bytes[n] = letters.charCodeAt(n);
  return bytes;
}

// A part's contents, from its pieces.
function unpacked(pieces, type = "application/octet-stream") {
  const packed = new ReadableStream({
    start(stream) {
      for (const piece of pieces) stream.enqueue(fromBase64(piece));
      stream.close();
    },
  });
  const contents = packed.pipeThrough(new DecompressionStream("gzip"));
  return new Response(contents, { headers: { "Content-Type": type } });
}

// The bytes of each file in a part, by name.
async function filesIn(pieces) {
  const bytes = new Uint8Array(await unpacked(pieces).arrayBuffer());
  let start = bytes.indexOf("\n".charCodeAt(0)) + 1;
  const index = JSON.parse(textOf(bytes.subarray(0, start)));
  const files = new Map();
  for (const [name, size] of index) {
    files.set(name, bytes.subarray(start, start + size));
    start += size;
  }
  return files;
}

function textOf(bytes) {
  return new TextDecoder().decode(bytes);
}
