// Asks Python for the lab's results, and keeps the last good ones on show.
import { find, html } from "mathlib/dom";
import { python } from "mathlib/python";
import { patch, treeOf } from "mathlib/tree";

/** @typedef {ReturnType<typeof import("./settings.js").request>} Request */

export class Results {
  /** @type {Request | undefined} While Python is busy only the latest request waits, so a slider never lags. */
  #waiting;
  #busy = false;

  /** @param {HTMLElement} widget @param {import("./settings.js").Lab} lab @param {Request} first */
  constructor(widget, lab, first) {
    this.widget = widget;
    this.lab = lab;
    this.first = this.shown = JSON.stringify(first);
    this.fit = lab.fit;
    this.status = find(widget, '[role="status"]');
    this.error = find(widget, ".ml-error");
    this.progress = find(widget, "progress", HTMLProgressElement);
    this.button = find(widget, '[name="refit"]');
    this.parts = [...widget.querySelectorAll("[data-part]")];
    this.built = this.parts.map((part) => [...part.childNodes].map(treeOf));
  }

  /** @param {Request} request */
  async show(request) {
    this.error.textContent = "";
    this.button.textContent = "Refit";
    this.#waiting = request;
    if (this.#busy) {
      if (JSON.stringify(request) === this.first && !this.progress.hidden) python.stop();
      return;
    }
    this.#busy = true;
    this.widget.toggleAttribute("data-busy", true);
    while (this.#waiting) {
      const next = this.#waiting;
      this.#waiting = undefined;
      await this.#answer(next);
    }
    this.#busy = false;
    this.widget.toggleAttribute("data-busy", false);
  }

  /** Say what is wrong, and what the results that stay belong to. @param {string} message */
  refuse(message) {
    this.#waiting = undefined;
    this.error.textContent = message;
    this.status.textContent = `Still showing ${this.fit}`;
  }

  /** @param {Request} request */
  async #answer(request) {
    const key = JSON.stringify(request);
    let said = "";
    try {
      if (key !== this.shown) said = key === this.first ? this.#restore() : await this.#refit(request);
    } catch (failure) {
      const { kind, message } = /** @type {import("mathlib/python").Failure} */ (failure);
      if (this.#waiting) return;
      if (kind !== "python") this.button.textContent = "Try again";
      return this.refuse(message);
    } finally {
      this.progress.hidden = true;
    }
    this.shown = key;
    const spoken = html("span", { class: "ml-spoken" }, said);
    this.status.replaceChildren(this.error.textContent ? `Still showing ${this.fit}` : this.fit, spoken);
  }

  /** The build's own results need no Python. */
  #restore() {
    for (const [i, part] of this.parts.entries()) patch(part, this.built[i]);
    this.fit = this.lab.fit;
    return ` ${this.lab.penguin}`;
  }

  /** @param {Request} request */
  async #refit(request) {
    const onProgress = (/** @type {string} */ text, /** @type {number} */ fraction) => {
      if (this.status.textContent !== text) this.status.textContent = text;
      this.progress.hidden = false;
      this.progress.value = fraction;
    };
    const keywords = { table: this.lab.table, ...request };
    const view = await python.call("mathlib.exhibits.lab.results.view", keywords, { onProgress });
    for (const part of this.parts) patch(part, [view.parts[part.getAttribute("data-part") ?? ""]]);
    this.fit = view.fit;
    return ` ${view.penguin}`;
  }
}
