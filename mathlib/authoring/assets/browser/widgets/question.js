// Takes the reader's answer and compares it with the value that the build computed.
import { find, widgetData } from "../dom.js";
import { readNumber } from "../number.js";

/** @typedef {{answer: number, places?: number, choices?: string[]}} Question */

/** Whether the answer is right, or null if it is none, and what to say.
 * @param {Question} question @param {HTMLElement} form @returns {[boolean | null, string]} */
function judge({ answer, places = 0, choices }, form) {
  if (choices) {
    const chosen = form.querySelector(":checked")?.getAttribute("value");
    if (!chosen) return [null, "Choose an answer first."];
    return Number(chosen) === answer ? [true, "Right."] : [false, "Not that one. Try again, or read on."];
  }
  const text = find(form, "input", HTMLInputElement).value;
  // 47% is 0.47, unless the question itself counts in percent, as it does if the answer is 47.
  const given = readNumber(Math.abs(answer) > 1 ? text.replace(/%\s*$/, "") : text, places);
  if (Number.isNaN(given)) return [null, "Type a number, such as -0.25."];
  const [error, unit] = [Math.abs(given - answer), 10 ** -places];
  const rounded = Number(answer.toFixed(places));
  if (error <= unit * 0.500001 || Math.abs(given - rounded) < unit * 0.5) return [true, "Right."];
  if (Math.abs(given + answer) <= unit) return [false, "Not yet. Check the sign."];
  if (places && error <= 5 * unit) return [false, "Very close. Keep more digits along the way."];
  return [false, "Not yet. Try again, or open the hint."];
}

/** @param {HTMLElement} form */
export function mount(form) {
  const verdict = find(form, "output");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [right, words] = judge(widgetData(form), form);
    verdict.textContent = words;
    verdict.dataset.right = String(right);
    // Having chosen, the reader gets the reasons: the fold that follows the question.
    const reveal = form.nextElementSibling;
    if (right !== null && form.querySelector('[type="radio"]') && reveal instanceof HTMLDetailsElement) {
      reveal.open = true;
    }
  });
  find(form, "button", HTMLButtonElement).disabled = false;
}
