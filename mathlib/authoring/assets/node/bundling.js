// What the bundle of the plugin and that of an author's widgets have in common.
import { readFile } from "node:fs/promises";

/** @satisfies {import("esbuild").BuildOptions} */
export const common = { bundle: true, format: "esm", minify: true, logLevel: "warning" };

/** The modules that a widget imports as "mathlib/NAME". The type checker needs the list too, so it holds it.
 * @type {Record<string, string>} */
export const offered = Object.fromEntries(
  Object.entries(JSON.parse(await readFile("tsconfig.json", "utf8")).compilerOptions.paths).map(
    ([name, [file]]) => [name.replace("mathlib/", ""), file],
  ),
);

/** Sizes are written for Material, whose rem is 20 pixels and not the usual 16.
 * @type {import("esbuild").Plugin} */
export const usualRem = {
  name: "usual-rem",
  setup({ onLoad }) {
    onLoad({ filter: /\.css$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace(/([\d.]+)rem\b/g, (_, size) => `${size * 1.25}rem`),
      loader: "css",
    }));
  },
};
