/** The text of worker.js, bundled. node/bundle.js fills it in. */
declare const WORKER_SOURCE: string;
