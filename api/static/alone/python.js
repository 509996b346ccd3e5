// Starts Python in the worker, and then adds the reader to it.

import { free, HOME, unpack } from "./bundles.js";
import { loadModels } from "./models.js";
import * as pictures from "./pictures.js";

/** @import { Files, Release } from "./bundles.js" */

/** @type {Record<string, () => number>} */
const heaps = {};

/** @type {() => Record<string, number>} */
export const heapSizes = () =>
  Object.fromEntries(Object.entries(heaps).map(([name, size]) => [name, size()]));

/** @type {(release: Release, ...names: string[]) => Promise<Files[]>} */
const unpackAll = (release, ...names) =>
  Promise.all(names.map((name) => unpack(release.bundles[name])));

/** Gives Pyodide. With `proven`, this browser has run this version before.
 * @type {(release: Release, proven: boolean) => Promise<any>} */
export async function loadPython(release, proven) {
  const [[engine, library, code], { loadPyodide }, { default: createPyodideModule }] =
    await Promise.all([
      unpackAll(release, "python", "library", "code"),
      import(`${HOME}runtime/pyodide.mjs`),
      import(`${HOME}runtime/pyodide.asm.mjs`),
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
  });
  free(engine.get("pyodide.asm.wasm").buffer);
  free(library.get("python_stdlib.zip").buffer);
  addFiles(pyodide, code);
  pyodide.registerJsModule("js_pictures", { ...pictures });
  heaps.Python = () => pyodide._module.HEAPU8.length;
  return pyodide;
}

/** @type {(python: Promise<any>, release: Release, proven: boolean) => Promise<void>} */
export async function loadReader(python, release, proven) {
  const [numpy, engine, weights] = await unpackAll(release, "numpy", "onnxruntime", "models");
  if (!proven) checkWasm(engine);
  const [pyodide, models] = await Promise.all([python, loadModels([...engine.values()][0])]);
  free(engine.get("ort.wasm").buffer);
  addFiles(pyodide, new Map([...numpy, ...weights]));
  pyodide.registerJsModule("js_models", models);
  heaps["ONNX Runtime"] = models.heapBytes;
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
