// Starts Python in the worker, and then adds the reader to it.

import { free, HOME, shellOf, unpack } from "./bundles.js";
import { loadModels } from "./models.js";
import * as pictures from "./pictures.js";
import * as pixels from "./pixels.js";

/** @import { Files, Release } from "./bundles.js" */

const SNAPSHOT = `${HOME}runtime/snapshot`;

/** @type {Record<string, () => number>} */
const heaps = {};
/** @type {Record<string, Function>} */
const loops = { ...pixels };

/** @type {() => Record<string, number>} */
export const heapSizes = () =>
  Object.fromEntries(Object.entries(heaps).map(([name, size]) => [name, size()]));

/** @type {(release: Release, ...names: string[]) => Promise<Files[]>} */
const unpackAll = (release, ...names) =>
  Promise.all(names.map((name) => unpack(release.bundles[name])));

/** Gives Pyodide, with the night's code imported. With `proven`, this version has run here before.
 * @type {(release: Release, proven: boolean) => Promise<any>} */
export async function loadPython(release, proven) {
  const cache = await caches.open(shellOf(release.id));
  const [[engine, library, code], { loadPyodide }, { default: createPyodideModule }, snapshot] =
    await Promise.all([
      unpackAll(release, "python", "library", "code"),
      import(`${HOME}runtime/pyodide.mjs`),
      import(`${HOME}runtime/pyodide.asm.mjs`),
      proven ? cache.match(SNAPSHOT).then((kept) => kept?.arrayBuffer()) : undefined,
    ]);
  if (!proven) checkWasm(engine);
  // Pyodide can only fetch its files. After it, nothing in the worker has any use for the network.
  const files = new Map([...engine, ...library]);
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => new Response(files.get(String(url).slice(HOME.length)), { headers });
  const pyodide = await loadPyodide({
    indexURL: HOME,
    createPyodideModule,
    lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
    // A copy of Python's memory after its imports saves a third of the next start.
    ...(snapshot ? { _loadSnapshot: snapshot } : { _makeSnapshot: true }),
  });
  for (const { buffer } of files.values()) free(buffer);
  addFiles(pyodide, code);
  if (snapshot) free(snapshot);
  else {
    pyodide.runPython("import gc, scanner.site.nights; gc.freeze()");
    const memory = pyodide.makeMemorySnapshot();
    cache.put(SNAPSHOT, new Response(memory)).catch(() => {}); // with no room, starts stay slower
    free(memory.buffer);
  }
  heaps.Python = () => pyodide._module.HEAPU8.length;
  return pyodide;
}

/** @type {(python: Promise<any>, release: Release, proven: boolean) => Promise<void>} */
export async function loadReader(python, release, proven) {
  const [numpy, engine, weights] = await unpackAll(release, "numpy", "onnxruntime", "models");
  if (!proven) checkWasm(engine);
  const [wasm] = engine.values();
  const [pyodide, models] = await Promise.all([python, loadModels(wasm)]);
  free(wasm.buffer);
  addFiles(pyodide, new Map([...numpy, ...weights]));
  pyodide.registerJsModule("js_models", models);
  pyodide.registerJsModule("js_pictures", { ...pictures });
  pyodide.registerJsModule("js_pixels", { run: runOnArrays });
  heaps["ONNX Runtime"] = models.heapBytes;
}

/** Calls a function of `pixels.js` on Python's arrays, where they lie.
 * @type {(name: string, ...args: any[]) => void} */
function runOnArrays(name, ...args) {
  const views = args.map((arg) => arg.getBuffer?.());
  try {
    loops[name](...views.map((view, i) => view?.data ?? args[i]));
  } finally {
    for (const view of views) view?.release();
  }
}

/** Left to itself, Pyodide would wait for ever in a browser that is too old. @param {Files} files */
function checkWasm(files) {
  for (const [name, bytes] of files)
    if (!WebAssembly.validate(bytes)) throw new WebAssembly.CompileError(`${name} is refused.`);
}

/** @type {(pyodide: any, files: Files) => void} */
function addFiles({ FS }, files) {
  for (const [name, bytes] of files) {
    const path = `/lib/python3.14/site-packages/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes, { canOwn: true });
  }
}
