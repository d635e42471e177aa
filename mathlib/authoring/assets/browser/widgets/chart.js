// A figure starts as the build's SVG. On demand Vega redraws it, with its sliders and tooltips.
import { find, html, widgetData } from "../dom.js";

/** What the chart's own text marks say, such as a readout that follows a slider. @param {Element} picture */
const readout = (picture) =>
  [...picture.querySelectorAll(".mark-text.role-mark text")].map((text) => text.textContent).join(". ");

/** @param {HTMLElement} widget */
export function mount(widget) {
  const button = find(widget, "button", HTMLButtonElement);
  const [picture, controls, error] = [".ml-chart__picture", ".ml-chart__controls", ".ml-error"].map(
    (selector) => find(widget, selector),
  );

  async function start() {
    const { default: embed } = await import("vega-embed");
    const [live, sliders] = [
      html("div", { "aria-hidden": "true" }),
      html("div", { class: "ml-chart__sliders" }),
    ];
    const { view } = await embed(live, widgetData(widget), {
      actions: false,
      renderer: "svg",
      bind: sliders,
      tooltip: { theme: "ml", disableDefaultStyle: false },
    });
    const spoken = html("p", { class: "ml-spoken", role: "status" });
    picture.replaceChildren(live);
    await view.resize().runAsync(); // text can be measured now that it is on the page
    const hint = html(
      "p",
      { class: "ml-status", tabindex: -1 },
      "Point at a mark, or tap it, for its values.",
    );
    controls.replaceChildren(sliders.querySelector("input, select") ? sliders : hint, spoken);
    sliders.addEventListener("change", async () => {
      await view.runAsync();
      spoken.textContent = readout(picture);
    });
    find(controls, "input, select, .ml-status").focus({ preventScroll: true });
    widget.dataset.live = "";
  }

  button.addEventListener("click", async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    error.textContent = "";
    try {
      await start();
    } catch {
      // A browser remembers a failed import until the page is loaded again.
      error.textContent = "The live figure could not be loaded. Check your connection and reload the page.";
    }
    button.ariaBusy = null;
  });
  button.disabled = false;
}
