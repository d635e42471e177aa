// A field for each initial value. The code is the one truth; a field shows a piece of it and writes back to it.
import { find, html } from "../dom.js";
import { initialValues, kindOf } from "./literals.js";

/** @typedef {import("./literals.js").Literal} Literal */

const WIDE_FIELD = 14; // characters; render/example.py agrees
const WANTED = {
  number: "a number",
  string: "text in quotation marks",
  boolean: "True or False",
  list: "a list of values in square brackets",
};

/** The pages print a true minus sign and phones type curly quotes; Python reads neither. @param {string} text */
const tidy = (text) => (kindOf(text.trim()) ? text : text.replace(/−/g, "-").replace(/[“”]/g, '"')).trim();

/** @param {string} name @param {string} text */
const newField = (name, text) =>
  html(
    "label",
    { class: text.length > WIDE_FIELD ? "ml-field ml-field--wide" : "ml-field" },
    html("span", {}, name),
    html("input", { name, autocomplete: "off", autocapitalize: "off", spellcheck: "false" }),
  );

/**
 * @param {HTMLElement} box @param {string} code @param {(text: string, at: Literal) => void} write
 * @param {(message: string) => void} complain is told what is wrong with the fields, or "" once nothing is
 */
export function connectFields(box, code, write, complain) {
  let values = initialValues(code);
  // While a line is half typed its field stays, or the editor would jump under the reader's hands.
  let settled = new Set(values.keys());
  let writing = false;
  const inputs = () => [...box.querySelectorAll("input")];

  /** @param {HTMLInputElement} input */
  function problem({ name, value }) {
    const wanted = values.get(name);
    if (!wanted || kindOf(tidy(value)) === wanted.kind) return undefined;
    const start = value.trim() ? `${name} must be` : `${name} is empty. It must be`;
    const sample = wanted.kind === "boolean" ? "" : `, such as ${wanted.text.slice(0, 60)}`;
    return `${start} ${WANTED[wanted.kind]}${sample}.`;
  }

  /** @param {HTMLInputElement} input */
  function take(input) {
    const at = values.get(input.name);
    if (!at || problem(input)) return;
    input.removeAttribute("aria-invalid");
    writing = true;
    if (tidy(input.value) !== at.text) write(tidy(input.value), at);
    writing = false;
    if (!box.querySelector("[aria-invalid]")) complain("");
  }

  /** Mark each field that Python could not use, and say what is wrong. True if all are usable. */
  function check() {
    const faulty = inputs().filter(problem);
    for (const input of faulty) input.setAttribute("aria-invalid", "true");
    complain(faulty.map(problem).join(" "));
    return faulty.length === 0;
  }

  // "-" and "1e" are on the way to a number, so a field is judged only when the reader leaves it.
  box.addEventListener("change", check);
  box.addEventListener("input", ({ target }) => target instanceof HTMLInputElement && take(target));

  return {
    /** Take in what was typed while the editor was on its way. */
    catchUp() {
      inputs().forEach(take);
      if (inputs().some((input) => input !== document.activeElement && problem(input))) check();
    },

    /** Follow a change to the code. With `settle`, drop the fields that it no longer has. @param {string} code */
    follow(code, settle = false) {
      const before = values;
      values = initialValues(code);
      if (writing) return;
      if (settle) settled = new Set(values.keys());
      for (const input of inputs())
        if (!values.has(input.name) && !settled.has(input.name)) input.parentElement?.remove();
      const shown = new Set(inputs().map(({ name }) => name));
      for (const [name, { text }] of values) if (!shown.has(name)) box.append(newField(name, text));
      for (const input of inputs()) {
        const text = values.get(input.name)?.text;
        if (!settle && shown.has(input.name) && text === before.get(input.name)?.text) continue;
        if (tidy(input.value) !== text) input.value = text ?? "";
        input.disabled = text === undefined;
        input.placeholder = text === undefined ? "see the code" : "";
        input.removeAttribute("aria-invalid");
      }
    },

    check,

    focusInvalid: () => find(box, "[aria-invalid]").focus(),
  };
}
