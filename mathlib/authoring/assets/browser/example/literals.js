// Finds an example's initial values while the reader types. `literal` in dataflow.py has the same rule.
import { pythonLanguage } from "@codemirror/lang-python";

/** @typedef {import("@lezer/common").SyntaxNode} Node */
/** @typedef {{kind: "number" | "string" | "boolean" | "list", text: string, from: number, to: number}} Literal */

const PUNCTUATION = new Set(["[", "]", "(", ")", ",", ";", "Comment"]);

/** @param {Node} node */
function children(node) {
  const found = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (!PUNCTUATION.has(child.name)) found.push(child);
  }
  return found;
}

/** @param {Node} node @param {string} code @returns {Literal | undefined} */
function literal(node, code) {
  const { name, from, to } = node;
  const text = code.slice(from, to);
  const inner = children(node);
  if (inner.some((child) => child.type.isError)) return undefined;
  if (name === "ParenthesizedExpression" && inner.length === 1) return literal(inner[0], code);
  if (name === "ArrayExpression") {
    const items = inner.map((item) => literal(item, code)?.text);
    return items.length && items.every(Boolean)
      ? { kind: "list", text: `[${items.join(", ")}]`, from, to }
      : undefined;
  }
  if (text.includes("\n")) return undefined;
  const signed = name === "UnaryExpression" && /^[-+]/.test(text) && inner[1]?.name === "Number";
  if ((name === "Number" || signed) && !/j$/i.test(text)) return { kind: "number", text, from, to };
  if (name === "Boolean") return { kind: "boolean", text, from, to };
  const quoted =
    name === "String" || (name === "ContinuedString" && inner.every((part) => part.name === "String"));
  return quoted && /^[ru]?(["']).*\1$/i.test(text) ? { kind: "string", text, from, to } : undefined;
}

/** Each name's first top-level `name = literal`. @param {string} code */
export function initialValues(code) {
  /** @type {Map<string, Literal>} */
  const found = new Map();
  const lines = children(pythonLanguage.parser.parse(code).topNode);
  for (const statement of lines.flatMap((line) =>
    line.name === "StatementGroup" ? children(line) : [line],
  )) {
    const [target, sign, value, extra] = children(statement);
    const simple = statement.name === "AssignStatement" && !extra && !statement.getChild(",");
    if (!simple || target.name !== "VariableName" || sign.name !== "AssignOp" || !value) continue;
    const name = code.slice(target.from, target.to);
    const given = literal(value, code);
    if (given && !found.has(name)) found.set(name, given);
  }
  return found;
}

/** The kind of literal that the text is, if it is one and nothing more. @param {string} text */
export function kindOf(text) {
  const code = `x = ${text}`;
  const value = initialValues(code).get("x");
  // The text goes before whatever follows it on its line, so that must still be read as it was.
  const closed = initialValues(`${code}; y = 0`).has("y");
  return closed && value?.from === code.length - text.length && value.to === code.length
    ? value.kind
    : undefined;
}

/** The code without its initial values. @param {string} code */
export const skeleton = (code) =>
  [...initialValues(code).values()].reduceRight(
    (rest, { from, to }) => rest.slice(0, from) + rest.slice(to),
    code,
  );
