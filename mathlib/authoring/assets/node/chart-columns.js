// Drop from a Vega spec the tables and columns that nothing in it reads.
import { reads } from "./chart-reads.js";

/** @typedef {import("./chart-reads.js").Part} Part */

const ROW_ID = "_vgsid_"; // selections read it without naming it

/** Every object in a spec, but not in its rows. @param {Part} part @returns {Generator<Part>} */
function* objects(part) {
  if (!part || typeof part !== "object") return;
  if (!Array.isArray(part)) yield part;
  for (const [key, inner] of Object.entries(part)) if (key !== "values") yield* objects(inner);
}

/** The tables, or marks, that a mark, scale, table or lookup draws its rows from. @param {Part} part */
const sources = (part) =>
  [part.source, part.data, part.from, part.from?.data, part.from?.facet?.data]
    .flat()
    .concat(Array.isArray(part.fields) ? part.fields.map((/** @type {Part} */ field) => field?.data) : []);

/** The columns that `datum[key]` may be, where the key is a parameter.
 * @param {Part} key @param {Part[]} signals @returns {string[]} */
function choices(key, signals) {
  const signal = signals.find(({ name }) => key.type === "Identifier" && name === key.name);
  if (!signal || signal.on || signal.update || (signal.bind && !signal.bind.options)) {
    throw new Error(
      "it works out the name of a column, so the columns to publish cannot be told; " +
        "use transform_fold and a filter, or datum[parameter] with a list of options",
    );
  }
  return [signal.value, ...(signal.bind?.options ?? [])].map(String);
}

/** @param {Part} spec which is changed */
export function dropUnread(spec) {
  /** @type {Part[]} */
  const tables = spec.data ?? [];
  const shell = { ...spec, usermeta: null, data: tables.map(({ values, ...table }) => table) };
  const parts = [...objects(shell)];
  const signals = parts.flatMap((part) => part.signals ?? []);
  const expressions = parts.flatMap((part) =>
    ["signal", "expr", "update", "test"]
      .filter((key) => typeof part[key] === "string")
      .map((key) => reads({ [key]: part[key] })),
  );
  const byEvents = reads(signals).columns; // an event may carry a row of any table

  /** The columns of a table that are read: undefined if nothing uses it, and null if all are shown.
   * @param {string} name @returns {Set<string> | null | undefined} */
  function needed(name) {
    const users = parts.filter((part) => sources(part).includes(name));
    const mentions = expressions.filter(({ words }) => words.has(name));
    const columns = new Set([ROW_ID, ...byEvents, ...mentions.flatMap(({ words }) => [...words])]);
    let isUsed = mentions.length > 0;
    for (const user of [...users, ...shell.data.filter((/** @type {Part} */ table) => table.name === name)]) {
      const further = user.name && user.name !== name ? needed(user.name) : undefined;
      const isTable = shell.data.includes(user);
      if (isTable && user.name !== name && further === undefined) continue;
      const found = reads(user, user.type === "lookup");
      if (further === null || found.wholeRow) return null;
      isUsed ||= !isTable || further !== undefined;
      const chosen = found.computed.flatMap((key) => choices(key, signals));
      for (const column of [...found.columns, ...chosen, ...(further ?? [])]) columns.add(column);
    }
    return isUsed ? columns : undefined;
  }

  spec.data = tables.flatMap((table) => {
    const columns = needed(table.name);
    if (!table.values || table.name.endsWith("_store") || columns === null) return [table];
    if (columns === undefined) return [{ name: table.name }];
    if (!Array.isArray(table.values)) throw new Error("its data is not a list of rows; give it a DataFrame");
    const values = table.values.map((/** @type {Part} */ row) =>
      Object.fromEntries(Object.entries(row).filter(([key]) => columns.has(key))),
    );
    return [{ ...table, values }];
  });
}
