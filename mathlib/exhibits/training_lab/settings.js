// The lab's form, as the keywords of mathlib.exhibits.training_lab.runs.filming. Python judges their values.
import { find } from "mathlib/dom";
import { readNumber } from "mathlib/number";

/** @typedef {Record<string, string | number | null>} Settings */

const WORDS = ["activation", "start"];
const TWO_UNIT_STARTS = ["course", "stall"];

/** @param {HTMLFormElement} form @param {string} name */
export const field = (form, name) =>
  /** @type {HTMLInputElement | HTMLSelectElement} */ (find(form, `[name="${name}"]`));

/** What is no number becomes null. @param {string} text */
function number(text) {
  const value = readNumber(text);
  return Number.isFinite(value) ? value : null;
}

/** @param {HTMLFormElement} form @returns {Settings} */
export const read = (form) =>
  Object.fromEntries(
    [...new FormData(form)].map(([name, text]) => [
      name,
      WORDS.includes(name) ? `${text}` : number(`${text}`),
    ]),
  );

/** @param {HTMLFormElement} form @param {Settings} settings */
export function write(form, settings) {
  for (const [name, value] of Object.entries(settings)) field(form, name).value = String(value);
}

/** The same text for the same settings, whatever their order. @param {Settings} settings */
export const key = (settings) => JSON.stringify(settings, Object.keys(settings).sort());

/**
 * The course's own weights fit two hidden units only, so the field that was not just changed gives way.
 * @param {HTMLFormElement} form @param {EventTarget | null} changed @returns {string} what was done, if anything
 */
export function reconcile(form, changed) {
  const [units, start] = [field(form, "units"), field(form, "start")];
  if (units.value === "2" || !TWO_UNIT_STARTS.includes(start.value)) return "";
  if (changed === start) {
    units.value = "2";
    return "That start has two hidden units. ";
  }
  start.value = "random";
  return "The start is now random, to fit that many units. ";
}
