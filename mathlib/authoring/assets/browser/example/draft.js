// Keeps an edit for as long as the tab is open, through reloads and visits to other pages.

/** @param {number} example @param {string} original */
export function draftOf(example, original) {
  // With the original in the key, a draft never outlives the example that it was made from.
  const key = `ml-example ${location.pathname} ${example} ${original}`;
  /** Storage may be forbidden or full; the edit is then in the editor alone. @template T @param {() => T} use */
  const attempt = (use) => {
    try {
      return use();
    } catch {
      return null;
    }
  };
  return {
    load: () => attempt(() => sessionStorage.getItem(key)),
    /** @param {string} code */
    save: (code) =>
      attempt(() => (code === original ? sessionStorage.removeItem(key) : sessionStorage.setItem(key, code))),
  };
}
