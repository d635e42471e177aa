// The home page's lab. It must answer before any Python could load, so it measures three distances itself,
// from averages that mathlib fitted. A test compares it with mathlib over the whole plot.
import { find, html, widgetData } from "mathlib/dom";
import { lengthsAt, place } from "../plot.js";

/**
 * @typedef {object} Model What `home_lab` leaves in the page.
 * @property {import("../plot.js").Axes} axes
 * @property {{key: string, name: string}[]} species
 * @property {number[]} mean
 * @property {number[]} deviation
 * @property {number[][]} centroids
 * @property {number} farthest
 */

/** @param {Model} model @param {number[]} lengths */
function distancesFrom({ mean, deviation, centroids }, lengths) {
  const scaled = lengths.map((mm, j) => (mm - mean[j]) / deviation[j]);
  return centroids.map((average) => Math.hypot(...scaled.map((value, j) => value - average[j])));
}

/** @param {HTMLElement} widget */
export function mount(widget) {
  /** @type {Model} */
  const model = widgetData(widget);
  const plot = find(widget, ".ml-plot", SVGSVGElement);
  const probe = find(plot, ".ml-plot__probe", SVGGElement);
  const verdict = find(widget, ".ml-home-lab__head span strong");
  const sliders = [...widget.querySelectorAll("input")];
  const readings = widget.querySelectorAll(".ml-field span span");
  const lines = plot.querySelectorAll("line");
  const bars = widget.querySelectorAll(".ml-bars > div");
  let sentence = "";

  function draw() {
    const lengths = sliders.map((slider) => slider.valueAsNumber);
    const distances = distancesFrom(model, lengths);
    const nearest = distances.indexOf(Math.min(...distances));
    const { key, name } = model.species[nearest];
    const [x, y] = place(model.axes, lengths);
    readings[0].textContent = `${lengths[0].toFixed(1)} mm`;
    readings[1].textContent = `${lengths[1]} mm`;
    probe.setAttribute("transform", `translate(${x} ${y})`);
    verdict.replaceChildren(html("span", { class: "ml-species", "data-species": key }, name));
    distances.forEach((distance, k) => {
      lines[k].setAttribute("x1", String(x));
      lines[k].setAttribute("y1", String(y));
      lines[k].toggleAttribute("data-nearest", k === nearest);
      find(bars[k], ".ml-bar > span").style.width = `${(100 * distance) / model.farthest}%`;
      bars[k].children[2].textContent = distance.toFixed(2);
    });
    const each = distances.map((distance, k) => `${model.species[k].name} ${distance.toFixed(2)}`);
    sentence = `Nearest average: ${name}. Distances: ${each.join(", ")}.`;
  }

  // Once a move has ended, so that a screen reader does not read out every step of a drag.
  function announce() {
    find(widget, '[role="status"]').textContent = sentence;
  }

  /** @param {PointerEvent} event */
  function follow(event) {
    if (!plot.hasPointerCapture(event.pointerId)) return;
    for (const [j, mm] of lengthsAt(model.axes, plot, event).entries()) sliders[j].valueAsNumber = mm;
    draw();
  }

  widget.addEventListener("input", draw);
  widget.addEventListener("change", announce);
  plot.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    plot.setPointerCapture(event.pointerId);
    follow(event);
  });
  plot.addEventListener("pointermove", follow);
  plot.addEventListener("lostpointercapture", announce);
  for (const slider of sliders) slider.disabled = false;
}
