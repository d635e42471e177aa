// Bundle the browser's scripts and styles into the folder named on the command line.
import { readFile } from "node:fs/promises";
import { build } from "esbuild";
import { common, offered, usualRem } from "./bundling.js";

/** Every current browser reads WOFF2, so KaTeX's two older font formats stay behind.
 * @type {import("esbuild").Plugin} */
const woff2Only = {
  name: "woff2-only",
  setup({ onLoad }) {
    onLoad({ filter: /katex\.min\.css$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace(/,url\([^)]+\.(woff|ttf)\) format\("\w+"\)/g, ""),
      loader: "css",
    }));
  },
};

const outdir = process.argv[2];

// The worker can fetch nothing, so the page carries it as text.
const worker = await build({
  ...common,
  entryPoints: ["browser/python/worker.js"],
  external: ["node:*", "ws"], // Pyodide imports these only under Node
  write: false,
});

/** @satisfies {import("esbuild").BuildOptions} */
const served = {
  ...common,
  outdir,
  entryNames: "[name]-[hash]",
  chunkNames: "chunks/[name]-[hash]",
  assetNames: "fonts/[name]-[hash]",
  loader: { ".woff2": "file" },
};

await build({
  ...served,
  entryPoints: { main: "browser/main.js", style: "styles/index.css", ...offered },
  splitting: true,
  define: { WORKER_SOURCE: JSON.stringify(worker.outputFiles[0].text) },
  plugins: [woff2Only],
});

await build({ ...served, entryPoints: { other: "styles/other-themes.css" }, plugins: [woff2Only, usualRem] });
