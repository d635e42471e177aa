// Do at build time the transforms that no reader can change, so that rows which a fixed filter drops,
// and those behind a mean or a histogram, need not be published.
import { reads } from "./chart-reads.js";

/** @typedef {import("./chart-reads.js").Part} Part */

// Functions whose results are the same in every browser. Those of dates follow the reader's time zone.
const FIXED = new Set(
  `datum NaN E LN2 LN10 LOG2E LOG10E PI SQRT1_2 SQRT2 MIN_VALUE MAX_VALUE if
  isArray isBoolean isDate isDefined isFinite isNaN isNumber isObject isString isValid toBoolean toNumber toString
  abs acos asin atan atan2 ceil clamp cos exp floor hypot log max min pow round sin sqrt tan
  extent indexof inrange join lastindexof length lerp peek reverse sequence slice sort span
  format lower pad parseFloat parseInt regexp replace split substring test trim truncate upper`.split(/\s+/),
);
const ROW_BY_ROW = new Set(["filter", "formula", "timeunit"]);
const MULTIPLYING = new Set(["flatten", "fold"]);
const SUMMARIZING = new Set(["aggregate", "kde", "loess", "pivot", "quantile", "regression"]);

/** Split transforms into those that can run now, and those left to the browser.
 * @param {Part[]} transforms @param {Set<string>} fixed names @param {Set<string>} tables that are settled */
function split(transforms, fixed, tables) {
  /** @type {Part[][]} */
  const [now, later] = [[], []];
  for (const [index, step] of transforms.entries()) {
    const { names, columns, computed } = reads(step, true);
    const isFixed =
      [...names].every((name) => fixed.has(name)) &&
      step.type !== "timeunit" &&
      (step.type !== "lookup" || tables.has(step.from)) &&
      // Spread out, the rows would weigh more and hide nothing.
      (!MULTIPLYING.has(step.type) || transforms.slice(index).some((next) => SUMMARIZING.has(next.type)));
    /** @param {Part} held */
    const mayPass = (held) =>
      step.type === "filter" &&
      !computed.length &&
      ROW_BY_ROW.has(held.type) &&
      ![held.as].flat().some((name) => columns.has(name));
    if (isFixed && later.every(mayPass)) {
      now.push(step);
      if (step.signal) fixed.add(step.signal);
    } else later.push(step);
  }
  return [now, later];
}

/** JSON has no infinity or NaN. As text they compare and calculate the same, where null would be zero.
 * @param {Part} row */
const plain = (row) =>
  Object.fromEntries(
    Object.entries(row).map(([key, value]) => [
      key,
      typeof value === "number" && !Number.isFinite(value) ? String(value) : value,
    ]),
  );

/**
 * @param {Part} spec
 * @param {(spec: Part, read: (view: import("vega").View) => void) => Promise<void>} run
 * @returns {Promise<Part>} a spec that shows the same, where each table starts from its settled rows
 */
export async function settle(spec, run) {
  /** @type {Part[]} */
  const signals = spec.signals ?? [];
  const constants = signals.filter((s) => Object.keys(s).sort().join() === "name,value");
  const fixed = new Set([...FIXED, ...constants.map((signal) => signal.name)]);
  /** What is left to do after the settled rows of each table. @type {Map<string, Part[]>} */
  const left = new Map();
  const [whole, replaced] = [new Set(), new Set()];
  /** @type {Part[]} */
  const early = [];
  for (const table of spec.data ?? []) {
    const hasDates = /"(date|utc)/.test(JSON.stringify(Object.values(table.format?.parse ?? {})));
    const isRoot = table.values && !hasDates && !table.name.endsWith("_store"); // a selection writes to its store
    const inherited = isRoot ? [] : left.get(table.source);
    if (!inherited?.every((step) => ROW_BY_ROW.has(step.type))) continue;
    const [now, later] = split([...inherited, ...(table.transform ?? [])], fixed, whole);
    if (isRoot || now.length) replaced.add(table.name);
    early.push({ ...table, transform: now });
    left.set(table.name, later);
    if (!later.length) whole.add(table.name);
  }

  const settled = { ...spec, signals: [...signals] };
  await run({ signals: constants, data: early }, (view) => {
    settled.data = spec.data?.map((/** @type {Part} */ table) =>
      replaced.has(table.name)
        ? { name: table.name, values: view.data(table.name).map(plain), transform: left.get(table.name) }
        : table,
    );
    const { names } = reads({
      ...settled,
      data: settled.data?.map((/** @type {Part} */ t) => ({ transform: t.transform })),
    });
    for (const { signal: name } of early.flatMap((table) => table.transform)) {
      if (!names.has(name)) continue;
      const value = view.signal(name);
      const { start, stop, step } = value; // of bins, which are a function
      settled.signals.push({ name, value: typeof value === "function" ? { start, stop, step } : value });
    }
  });
  return settled;
}
