// All that editing needs, in one download that waits until the reader turns to an example.
export { createEditor } from "./editor.js";
export { connectFields } from "./fields.js";
export { skeleton } from "./literals.js";
