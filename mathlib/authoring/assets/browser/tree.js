// Between the page and the trees of mathlib/markup.py. A string becomes text, never HTML.
import { html, svg } from "./dom.js";

/** @typedef {string | [any, Record<string, string>, ...any[]]} Tree */

/** The tree that a node shows now. @param {Node} node @returns {Tree} */
export function treeOf(node) {
  if (!(node instanceof Element)) return node.textContent ?? "";
  const attributes = Object.fromEntries([...node.attributes].map(({ name, value }) => [name, value]));
  return [node.localName, attributes, ...[...node.childNodes].map(treeOf)];
}

/** An empty node of the tree's kind. @param {Element} parent @param {Tree} tree @returns {ChildNode} */
function blank(parent, tree) {
  if (typeof tree === "string") return new Text();
  return parent instanceof SVGElement || tree[0] === "svg" ? svg(tree[0]) : html(tree[0]);
}

/**
 * Make these trees the parent's children, touching only what differs. That keeps the focus and each table's
 * scroll position, and spares the browser from styling hundreds of rows anew.
 * @param {Element} parent @param {Tree[]} trees
 */
export function patch(parent, trees) {
  const old = [...parent.childNodes];
  for (const extra of old.slice(trees.length)) extra.remove();
  trees.forEach((tree, i) => {
    const name = typeof tree === "string" ? "#text" : tree[0];
    const node = old[i]?.nodeName.toLowerCase() === name ? old[i] : blank(parent, tree);
    if (typeof tree === "string") {
      if (node.nodeValue !== tree) node.nodeValue = tree;
    } else if (node instanceof Element) {
      const [, attributes, ...children] = tree;
      for (const key of node.getAttributeNames()) if (!(key in attributes)) node.removeAttribute(key);
      for (const [key, value] of Object.entries(attributes)) {
        if (node.getAttribute(key) !== value) node.setAttribute(key, value);
      }
      patch(node, children);
    }
    if (!old[i]) parent.append(node);
    else if (node !== old[i]) old[i].replaceWith(node);
  });
}
