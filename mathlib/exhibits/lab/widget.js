// The project lab: its controls and its link hold the settings, and mathlib refits on them.
import { find, widgetData } from "mathlib/dom";
import { readNumber } from "mathlib/number";
import { lengthsAt, place } from "../plot.js";
import { mountPicker } from "./picker.js";
import { Results } from "./results.js";
import { fromLink, Refusal, request, toLink, training } from "./settings.js";

/** @typedef {import("./settings.js").Settings} Settings */

const REACH = 7; // how near a click must be to a held-out record to mean it, in the picture's units
const LINK_DELAY_MS = 150; // browsers refuse an address that changes at every step of a slider

/** @param {HTMLElement} widget */
export function mount(widget) {
  /** @type {import("./settings.js").Lab} */
  const lab = widgetData(widget);
  const results = new Results(widget, lab, request(lab.start, lab));
  const field = (/** @type {string} */ name) => find(widget, `[name="${name}"]`, HTMLInputElement);
  const choice = find(widget, "select", HTMLSelectElement);
  const heldOut = new Map(
    lab.table
      .filter(({ record }) => lab.heldOut.includes(record))
      .map((row) => [String(row.record), [row.bill_length_mm, row.flipper_length_mm]]),
  );
  const tick = mountPicker(find(widget, ".ml-lab__picker"), lab, (records) =>
    change({ records: records.join("-"), rows: undefined }),
  );
  let settings = lab.start;
  let linkTimer = 0;

  function fillFields() {
    const record = settings.record === undefined ? "" : String(readNumber(settings.record));
    const [bill, flipper] = heldOut.get(record) ?? [settings.bill, settings.flipper];
    field("rows").value = settings.rows ?? String(settings.records?.match(/[^-]+/g)?.length ?? 0);
    field("alpha").value = settings.alpha ?? "";
    field("bill").value = String(bill);
    field("flipper").value = String(flipper);
    choice.value = record;
    find(widget, `[value="${settings.model}"]`, HTMLInputElement).checked = true;
  }

  function refit() {
    widget.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
    try {
      const rows = training(settings, lab);
      tick(rows);
      field("rows-slider").valueAsNumber = rows.length;
      const asked = request(settings, lab);
      field("alpha-slider").valueAsNumber = Math.log10(asked.alpha);
      field("alpha-slider").setAttribute("aria-valuetext", String(asked.alpha));
      results.show(asked);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      widget.querySelector(`[name="${error.key}"]`)?.setAttribute("aria-invalid", "true");
      results.refuse(error.message);
    }
  }

  /** @param {Settings} changes */
  function remember(changes) {
    settings = { ...settings, ...changes };
    clearTimeout(linkTimer);
    linkTimer = window.setTimeout(() => {
      if (widget.isConnected)
        history.replaceState(history.state, "", toLink(new URL(location.href), settings, lab));
    }, LINK_DELAY_MS);
  }

  /** @param {Settings} changes */
  function change(changes) {
    remember(changes);
    fillFields();
    refit();
  }

  /** @param {string} record */
  const inspect = (record) => change({ record, bill: undefined, flipper: undefined });
  /** @param {(string | number)[]} lengths */
  const invent = ([bill, flipper] = [field("bill").value, field("flipper").value]) =>
    change({ record: undefined, bill: String(bill), flipper: String(flipper) });
  /** @param {string} name @param {string} type @param {(value: string) => void} act */
  function on(name, type, act) {
    for (const control of widget.querySelectorAll(`[name="${name}"]`)) {
      control.addEventListener(type, () => act(/** @type {HTMLInputElement} */ (control).value));
    }
  }

  on("rows", "change", (rows) => change({ rows, records: undefined }));
  on("rows-slider", "input", (rows) => change({ rows, records: undefined }));
  on("alpha", "change", (alpha) => change({ alpha }));
  on("alpha-slider", "input", (power) =>
    change({ alpha: String(Number((10 ** Number(power)).toPrecision(2))) }),
  );
  on("model", "change", (model) => remember({ model }));
  on("record", "change", (record) => (record ? inspect(record) : invent()));
  on("bill", "change", () => invent());
  on("flipper", "change", () => invent());
  on("refit", "click", refit);
  on("restart", "click", () =>
    change({ records: undefined, bill: undefined, flipper: undefined, ...lab.start }),
  );

  find(widget, '[data-part="held-out"]').addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement) || !target.dataset.record) return;
    inspect(target.dataset.record);
    choice.focus();
  });
  find(widget, '[data-part="plot"]').addEventListener("click", (event) => {
    const lengths = lengthsAt(lab.axes, find(widget, ".ml-plot", SVGSVGElement), event);
    const [x, y] = place(lab.axes, lengths);
    const gaps = [...heldOut.values()]
      .map((each) => place(lab.axes, each))
      .map(([a, b]) => Math.hypot(a - x, b - y));
    const gap = Math.min(...gaps);
    if (gap <= REACH) inspect([...heldOut.keys()][gaps.indexOf(gap)]);
    else invent(lengths);
  });

  for (const control of widget.querySelectorAll(":disabled")) control.removeAttribute("disabled");
  let damage = "";
  try {
    settings = fromLink(new URL(location.href), lab);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    damage = `This link is damaged, so the lab starts afresh. ${error.message}`;
  }
  fillFields();
  refit();
  if (damage) results.refuse(damage);
}
