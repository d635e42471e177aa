// Steps through the network's picture and the page's list of steps together. Python drew every number.
import { find, widgetData } from "mathlib/dom";

/** @param {HTMLElement} widget */
export function mount(widget) {
  /** @type {string[]} What each step finds, in words. */
  const spoken = widgetData(widget);
  const items = [...find(widget, ":scope > ol").children];
  if (items.length !== spoken.length) {
    throw new Error(`The diagram has ${spoken.length} steps, but its list has ${items.length} items`);
  }
  const controls = find(widget, ".ml-diagram__controls");
  const slider = find(controls, '[type="range"]', HTMLInputElement);
  const all = find(controls, '[type="checkbox"]', HTMLInputElement);
  const buttons = [...controls.querySelectorAll("button")];

  function show() {
    const step = slider.valueAsNumber;
    widget.toggleAttribute("data-all", all.checked);
    for (const part of widget.querySelectorAll("[data-steps]")) {
      const steps = String(part.getAttribute("data-steps")).split(" ").map(Number);
      part.toggleAttribute("data-now", steps.includes(step));
      part.toggleAttribute("data-later", part.tagName === "text" && steps[0] > step);
    }
    for (const [index, item] of items.entries()) item.ariaCurrent = index + 1 === step ? "step" : null;
    // Not `disabled`, which would drop the keyboard's focus at either end.
    for (const button of buttons) button.ariaDisabled = String(!items[step - 1 + Number(button.value)]);
    slider.ariaValueText = `${step} of ${items.length}`;
  }

  function move() {
    show();
    const index = slider.valueAsNumber - 1;
    const title = items[index].querySelector("strong")?.textContent ?? "";
    find(controls, '[role="status"]').textContent = `Step ${slider.ariaValueText}. ${title} ${spoken[index]}`;
  }

  for (const button of buttons) {
    button.addEventListener("click", () => {
      slider.valueAsNumber += Number(button.value); // a range keeps itself within its ends
      move();
    });
  }
  slider.addEventListener("input", move);
  all.addEventListener("change", show);
  for (const control of [slider, all, ...buttons]) control.disabled = false;
  show();
}
