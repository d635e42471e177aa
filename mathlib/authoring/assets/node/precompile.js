// Compile the modules that the browser's Python imports at every start, so that no reader waits for that.
// Arguments: NumPy's wheel, and the zip to write, which gets stdlib/NAME.pyc and numpy/NAME.pyc.
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [wheel, output] = process.argv.slice(2);
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } }); // the same bytes from every build
pyodide.unpackArchive(new Uint8Array(readFileSync(wheel)), "zip", { extractDir: "/numpy" });
pyodide.runPython(`
import sys
sys.path.append("/numpy")
import ast, dataclasses, importlib.util, inspect, json, marshal, numpy.random, numpy.typing, zipfile

with zipfile.ZipFile("/compiled.zip", "w") as compiled:
    for path, loader in sorted({
        spec.origin: spec.loader
        for module in list(sys.modules.values())
        if (spec := getattr(module, "__spec__", None)) and (spec.origin or "").endswith(".py")
    }.items()):
        part, name = ("stdlib", path.partition(".zip/")[2]) if ".zip/" in path else path[1:].split("/", 1)
        documented = part == "numpy" or "pyodide" in name  # these two read their own docstrings
        code = compile(loader.get_data(path), name, "exec", dont_inherit=True, optimize=0 if documented else 2)
        compiled.writestr(f"{part}/{name}c", importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
`);
writeFileSync(output, pyodide.FS.readFile("/compiled.zip"));
