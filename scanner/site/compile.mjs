// Compiles the Python sources in a folder's `sources/` with Pyodide, which is in its `pyodide/`.
// Bytecode fits one version of Python, and that is seldom the one that builds the site.

import { join } from "node:path";
import { pathToFileURL } from "node:url";

const folder = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide/pyodide.mjs")));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/sources", join(folder, "sources"));
pyodide.runPython(`
import json, py_compile
mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
for key, path in json.load(open("/sources/paths.json")).items():
    source = f"/sources/{key}.py"
    optimize = 0 if path.startswith("scanner/") else 2  # docstrings are a sixth of the download
    py_compile.compile(source, source + "c", path, True, optimize, mode)
`);
