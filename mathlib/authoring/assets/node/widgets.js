// Bundle an author's widgets. In: JSON as the argument. Out: JSON with the files, and what they were made from.
import { readdirSync } from "node:fs";
import { basename, resolve } from "node:path";
import { build } from "esbuild";
import { common, offered, usualRem } from "./bundling.js";

/** @type {{root: string, sources: string[], bundle: string, material: boolean}} */
const { root, sources, bundle, material } = JSON.parse(process.argv[2]);

/** The plugin's modules stay outside, so that a page has one Python for its widgets and examples.
 * @type {import("esbuild").Plugin} */
const fromPlugin = {
  name: "mathlib",
  setup({ onResolve }) {
    onResolve({ filter: /^mathlib(\/|$)/ }, ({ path }) => {
      const name = path.replace("mathlib/", "");
      const file = name in offered && readdirSync(bundle).find((each) => each.startsWith(`${name}-`));
      const known = Object.keys(offered).map((each) => `mathlib/${each}`);
      const text = `There is no ${path}; import from ${known.join(", ")}`;
      return file ? { path: `../${file}`, external: true } : { errors: [{ text }] };
    });
  },
};

const { outputFiles, metafile } = await build({
  ...common,
  absWorkingDir: root,
  entryPoints: sources,
  outdir: "widgets",
  entryNames: "[name]-[hash]",
  splitting: true,
  write: false,
  metafile: true,
  loader: Object.fromEntries(
    [".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".woff2"].map((suffix) => [suffix, "dataurl"]),
  ),
  plugins: material ? [fromPlugin] : [fromPlugin, usualRem],
}).catch(() => process.exit(1)); // esbuild has named the file and the line

const entries = Object.entries(metafile.outputs).flatMap(([file, { entryPoint, exports, cssBundle }]) =>
  entryPoint
    ? [
        [
          resolve(root, entryPoint),
          { files: [file, cssBundle ?? []].flat().map((f) => basename(f)), exports },
        ],
      ]
    : [],
);
process.stdout.write(
  JSON.stringify({
    files: Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path), text])),
    entries: Object.fromEntries(entries),
    inputs: Object.keys(metafile.inputs).map((file) => resolve(root, file)),
  }),
);
