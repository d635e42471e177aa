// The few DOM helpers that widgets share. None of them parses text as HTML.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {Element} T
 * @param {T} node @param {Attributes} attributes @param {(Node | string)[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) node.setAttribute(name, value === true ? "" : String(value));
  }
  node.append(...children);
  return node;
}

/**
 * A new HTML element. An attribute that is false or undefined is left out; a string child is text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {(Node | string)[]} children
 */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/**
 * A new SVG element, made as `html` makes one.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {(Node | string)[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * The first match, which must exist and be of the given class (any HTML element, if none is given).
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} parent @param {string} selector @param {new () => T} [type]
 * @returns {T}
 */
export function find(parent, selector, type) {
  const node = parent.querySelector(selector);
  if (!(node instanceof (type ?? HTMLElement))) throw new Error(`Nothing matches ${selector}`);
  return /** @type {T} */ (node);
}

/**
 * The JSON that the build left inside a widget. Put its script in a <template>: Material's instant navigation
 * runs every other script of a new page as JavaScript, whatever its type.
 * @param {Element} widget
 */
export function widgetData(widget) {
  const holder = widget.querySelector("template")?.content ?? widget;
  return JSON.parse(holder.querySelector('script[type="application/json"]')?.textContent ?? "");
}
