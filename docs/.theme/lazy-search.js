// Material fetches its search index and worker with every page, and has no setting to wait. This script runs
// before Material's and holds both back until the reader turns to search. Should Material come to load them
// some other way, nothing is held back and search works as it would without this file.
// It replaces two globals, so it is this site's own choice and no part of the plugin.

/** @type {Promise<unknown>} */
const wanted = new Promise((resolve) => {
  // A shared search, or a result whose words are to be highlighted.
  if (/[?&][qh]=/.test(location.search)) resolve(null);
  for (const type of ["focusin", "change"]) {
    addEventListener(type, ({ target }) => {
      if (target instanceof Element && target.closest(".md-search, #__search")) resolve(null);
    });
  }
});

window.XMLHttpRequest = class extends XMLHttpRequest {
  /** @param {[string, string | URL]} request */
  open(...request) {
    super.open(...request);
    if (String(request[1]).endsWith("/search/search_index.json")) {
      this.send = () => void wanted.then(() => super.send());
    }
  }
};

window.Worker = new Proxy(Worker, {
  construct(Real, [url, options], subclass) {
    if (!/\/workers\/search\.[^/]*js$/.test(url)) return Reflect.construct(Real, [url, options], subclass);
    const standIn = new EventTarget();
    const worker = wanted.then(() => {
      const real = new Real(url, options);
      real.onmessage = ({ data }) => standIn.dispatchEvent(new MessageEvent("message", { data }));
      return real;
    });
    return Object.assign(standIn, {
      /** @param {unknown} message */
      postMessage: (message) => worker.then((real) => real.postMessage(message)),
    });
  },
});
