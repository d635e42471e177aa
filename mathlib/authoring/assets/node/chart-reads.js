// What a part of a Vega spec reads: signals, functions, and columns of its rows.
import { parseExpression, splitAccessPath } from "vega";

/** A piece of a spec or of an expression's tree, which this code walks without regard to its kind.
 * @typedef {any} Part */

/** @typedef {object} Reads
 * @property {Set<string>} names of signals and functions
 * @property {Set<string>} columns
 * @property {Set<string>} words every string and property in an expression
 * @property {Part[]} computed each `key` of a `datum[key]`
 * @property {boolean} wholeRow */

const EXPRESSIONS = new Set(["signal", "expr", "update", "init", "test", "filter"]);
const COLUMNS = new Set(["field", "fields", "groupby"]);
// A transform names columns under many keys, so all its strings count but these.
const NOT_COLUMNS = new Set(["type", "as", "ops", "op", "from", "method", "order", "offset", "units"]);
const GEOMETRY = ["type", "geometry", "geometries", "coordinates", "features"];

/** @param {Part} node @returns {boolean} */
function isRow(node) {
  if (node.type === "ConditionalExpression") return isRow(node.consequent) || isRow(node.alternate);
  if (node.type === "MemberExpression") return (node.property.name ?? node.property.value) === "datum";
  return node.name === "datum" || node.name === "parent";
}

/** @param {Part} node @param {Reads} found */
function readExpression(node, found) {
  if (node.type === "Identifier") found.names.add(node.name);
  if (typeof node.value === "string") found.words.add(node.value);
  if (node.type === "MemberExpression") {
    const key = node.computed ? node.property.value : node.property.name;
    if (key !== undefined) found.words.add(String(key));
    if (isRow(node.object) && key !== undefined) found.columns.add(String(key));
    else if (isRow(node.object)) found.computed.push(node.property);
  }
  for (const [key, inner] of Object.entries(node)) {
    if (key === "key" || (key === "property" && !node.computed)) continue;
    for (const child of [inner].flat()) if (child?.type) readExpression(child, found);
  }
}

/** @param {Part} part @param {boolean} [isTransform] */
export function reads(part, isTransform = false) {
  /** @type {Reads} */
  const found = { names: new Set(), columns: new Set(), words: new Set(), computed: [], wholeRow: false };

  /** @param {Part} value @param {string} key @param {boolean} inTransform */
  function walk(value, key, inTransform) {
    if (Array.isArray(value)) for (const item of value) walk(item, key, inTransform);
    else if (value && typeof value === "object") {
      if (/^geo(shape|path|json)$/.test(value.type)) for (const name of GEOMETRY) found.columns.add(name);
      for (const [inner, item] of Object.entries(value)) {
        const isOutput = inner === "signal" && inTransform && "type" in value;
        if (!isOutput)
          walk(
            item,
            COLUMNS.has(key) && !EXPRESSIONS.has(inner) ? key : inner,
            inTransform || inner === "transform",
          );
      }
    } else if (typeof value !== "string") return;
    else if (EXPRESSIONS.has(key)) {
      const tree = parseExpression(value);
      found.wholeRow ||= key === "signal" && isRow(tree);
      readExpression(tree, found);
    } else if (COLUMNS.has(key) || (inTransform && !NOT_COLUMNS.has(key))) {
      found.columns.add(value).add(splitAccessPath(value).find((step) => step !== "datum") ?? value);
    }
  }

  walk(part, "", isTransform);
  return found;
}
