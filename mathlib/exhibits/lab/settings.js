// The lab's settings, as the text that its fields and its link hold, and what they ask of Python.
// The rules are Python's: it states the limits on numbers, and judges a selection of records itself.
import { readNumber } from "mathlib/number";

/**
 * @typedef {Partial<Record<(typeof KEYS)[number], string>>} Settings
 * @typedef {{record: number, species: string, bill_length_mm: number, flipper_length_mm: number}} Penguin
 * @typedef {object} Lab What `project_lab` leaves in the page.
 * @property {Penguin[]} table
 * @property {Record<string, string>} names
 * @property {number[]} pool
 * @property {number[]} heldOut
 * @property {string[]} models
 * @property {import("../plot.js").Axes} axes
 * @property {Record<string, {rule: string, least: number, most: number}>} limits
 * @property {Settings} start
 * @property {string} fit
 * @property {string} penguin
 */

const KEYS = /** @type {const} */ (["rows", "records", "alpha", "model", "record", "bill", "flipper"]);

/** A setting that cannot be used. The message is for the reader. */
export class Refusal extends Error {
  /** @param {string} key @param {string} message */
  constructor(key, message) {
    super(message);
    this.key = key;
  }
}

/** @param {string} text */
const quoted = (text) => `“${text.length > 24 ? `${text.slice(0, 24)}…` : text}”`;

/** @param {string} key @param {string | undefined} given @param {string} rule @param {(value: number) => boolean} allows */
function number(key, given, rule, allows) {
  const text = given?.trim() ?? "";
  const value = readNumber(text);
  if (!allows(value)) throw new Refusal(key, `${rule}, ${text ? `not ${quoted(text)}` : "but it is empty"}.`);
  return value;
}

/** @param {"rows" | "alpha" | "bill" | "flipper"} key @param {Settings} settings @param {Lab} lab */
function limited(key, settings, lab) {
  const { rule, least, most } = lab.limits[key];
  const allows = (/** @type {number} */ n) =>
    n >= least && n <= most && (key !== "rows" || Number.isInteger(n));
  return number(key, settings[key], rule, allows);
}

/** The numbers of the training records. @param {Settings} settings @param {Lab} lab */
export function training(settings, lab) {
  const { records } = settings;
  if (records === undefined) return lab.pool.slice(0, limited("rows", settings, lab));
  const rule = "A record's number must be a whole number";
  return records ? records.split("-").map((text) => number("records", text, rule, Number.isSafeInteger)) : [];
}

/** @param {Settings} settings @param {Lab} lab */
function penguin(settings, lab) {
  if (settings.record !== undefined) {
    const rule = "The record to inspect must be a held-out one";
    return number("record", settings.record, rule, (record) => lab.heldOut.includes(record));
  }
  return [limited("bill", settings, lab), limited("flipper", settings, lab)];
}

/** The arguments of exhibits/lab/results.py's `view`, or a Refusal. @param {Settings} settings @param {Lab} lab */
export function request(settings, lab) {
  return {
    training: training(settings, lab),
    alpha: limited("alpha", settings, lab),
    penguin: penguin(settings, lab),
  };
}

/** The settings in a link, or a Refusal. Keys that are not the lab's are left alone. @param {URL} url @param {Lab} lab */
export function fromLink({ searchParams: query }, lab) {
  const settings = { ...lab.start };
  for (const key of KEYS) {
    const [value, again] = query.getAll(key);
    if (again !== undefined) throw new Refusal(key, `It gives ${quoted(key)} more than once.`);
    if (value !== undefined) settings[key] = value;
  }
  if (query.has("records")) {
    if (query.has("rows")) throw new Refusal("rows", "It gives both a number of rows and a list of records.");
    settings.rows = undefined;
  }
  if (query.has("bill") || query.has("flipper")) {
    if (query.has("record")) throw new Refusal("record", "It gives both a record and lengths to inspect.");
    settings.record = undefined;
  }
  if (!lab.models.includes(settings.model ?? "")) {
    const known = lab.models.join(", ");
    throw new Refusal("model", `The model must be one of ${known}, not ${quoted(settings.model ?? "")}.`);
  }
  request(settings, lab);
  return settings;
}

/** The same address with these settings, less those at their first value. @param {URL} url @param {Settings} settings @param {Lab} lab */
export function toLink(url, settings, lab) {
  const link = new URL(url);
  for (const key of KEYS) {
    const value = settings[key];
    if (value === undefined || value === lab.start[key]) link.searchParams.delete(key);
    else link.searchParams.set(key, value);
  }
  return link;
}
