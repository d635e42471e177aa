// Between millimeters and places on the plot that exhibits/plot.py draws.

/** @typedef {{mm: number[], at: number[]}[]} Axes */

/** @param {number} value @param {number[]} from @param {number[]} to */
const rescale = (value, [a, b], [c, d]) => c + ((value - a) / (b - a)) * (d - c);

/** Where a bill and flipper length lie in the picture. @param {Axes} axes @param {number[]} lengths */
export const place = (axes, lengths) => axes.map(({ mm, at }, j) => rescale(lengths[j], mm, at));

/**
 * The lengths under a pointer, kept within the axes and as fine as the table's: a tenth, and a whole millimeter.
 * @param {Axes} axes @param {SVGSVGElement} plot @param {MouseEvent} event
 */
export function lengthsAt(axes, plot, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(plot.getScreenCTM()?.inverse());
  const [bill, flipper] = axes.map(({ mm, at }, j) =>
    Math.min(Math.max(rescale([x, y][j], at, mm), mm[0]), mm[1]),
  );
  return [Math.round(bill * 10) / 10, Math.round(flipper)];
}
