// A checkbox for each record that may train. Held-out records have none.
import { html } from "mathlib/dom";

/** @type {Record<string, number>} */
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** Tab stops once in a species, and the arrow keys move within it. @param {HTMLInputElement[]} boxes */
function rove(boxes) {
  boxes.forEach((box, i) => {
    box.tabIndex = i ? -1 : 0;
    box.addEventListener("focus", () => {
      for (const other of boxes) other.tabIndex = other === box ? 0 : -1;
    });
    box.addEventListener("keydown", (event) => {
      if (!(event.key in STEPS) || event.altKey || event.metaKey) return;
      event.preventDefault();
      boxes.at((i + STEPS[event.key]) % boxes.length)?.focus();
    });
  });
}

/**
 * Fill the fold, and give back the function that ticks exactly these records.
 * @param {HTMLElement} fold @param {import("./settings.js").Lab} lab @param {(records: number[]) => void} onPick
 */
export function mountPicker(fold, lab, onPick) {
  const boxes = new Map(lab.pool.map((record) => [record, html("input", { type: "checkbox" })]));
  const tick = (/** @type {number[]} */ records) => {
    for (const [record, box] of boxes) box.checked = records.includes(record);
  };
  const clear = html("button", { type: "button", class: "ml-button" }, "Clear all");
  const help =
    "Each shows its record number, then bill and flipper length. Arrow keys move within a species.";
  fold.append(html("p", { class: "ml-status" }, help));

  for (const [species, name] of Object.entries(lab.names)) {
    const labels = lab.table.flatMap(
      ({ record, bill_length_mm: bill, flipper_length_mm: flipper, ...row }) => {
        const box = boxes.get(record);
        if (!box || row.species !== species) return [];
        const lengths = `${bill.toFixed(1)}, ${flipper}`;
        box.setAttribute("aria-label", `Record ${record}: ${lengths} mm`);
        return html("label", {}, box, html("b", {}, String(record)), lengths);
      },
    );
    const legend = html("legend", {}, html("span", { class: "ml-species", "data-species": species }, name));
    const group = html("fieldset", {}, legend, html("div", {}, ...labels));
    rove([...group.querySelectorAll("input")]);
    fold.append(group);
  }
  fold.append(clear);

  fold.addEventListener("change", () => onPick(lab.pool.filter((record) => boxes.get(record)?.checked)));
  clear.addEventListener("click", () => {
    tick([]);
    onPick([]);
  });
  return tick;
}
