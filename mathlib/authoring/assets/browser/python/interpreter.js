// Starts Pyodide with NumPy and the project. The worker uses this file, and so do tests under Node.
import { loadPyodide } from "pyodide";

/** The unpacked files of render/runtime_files.py. @typedef {Record<string, ArrayBuffer>} Parts */

const PROJECT = "/project";

/**
 * @param {Parts} parts
 * @param {Parameters<typeof loadPyodide>[0]} source where Pyodide finds its own files
 * @returns {Promise<(request: string) => string>} `answer` of example_run.py
 */
export async function start(parts, source) {
  const { lock, numpy } = parts;
  const pyodide = await loadPyodide({
    ...source,
    lockFileContents: new TextDecoder().decode(lock),
    jsglobals: Object.create(null),
    stdout() {},
    stderr() {},
  });
  pyodide.unpackArchive(new Uint8Array(numpy), "zip", {
    extractDir: pyodide.runPython("import site; site.getsitepackages()[0]"),
  });
  for (const [name, part] of Object.entries(parts)) {
    if (/^(project|data)/.test(name))
      pyodide.unpackArchive(new Uint8Array(part), "zip", { extractDir: PROJECT });
  }
  const answer = pyodide.runPython(`
import os, sys
os.chdir("${PROJECT}")
sys.path.insert(0, "${PROJECT}")
sys.dont_write_bytecode = False  # the project is imported afresh for each run
from mathlib.authoring.sandbox.example_run import answer
answer`);
  return (request) => answer(request, PROJECT);
}
