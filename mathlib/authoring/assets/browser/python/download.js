// Fetches the runtime's files and keeps them. A name holds its content's hash, so a kept file is never stale.
import { manifest } from "../manifest.js";
import { Failure } from "./failure.js";

/** @typedef {(text: string, fraction: number) => void} OnProgress */

const SILENT_SECONDS = 30;

/** @param {Blob} packed */
const unpack = (packed) =>
  new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();

/** @param {string} url @param {AbortSignal} signal @param {(bytes: number) => void} onBytes */
async function receive(url, signal, onBytes) {
  // The browser's own cache could hold a damaged copy, which every retry would then get.
  const response = await fetch(url, { signal, cache: "no-cache" });
  if (!response.ok || !response.body) throw new Error(String(response.status));
  const counter = new TransformStream({
    transform(chunk, stream) {
      onBytes(chunk.length);
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).blob();
}

/**
 * @param {AbortSignal} signal @param {OnProgress} onProgress
 * @returns {Promise<import("./interpreter.js").Parts>}
 */
export async function download(signal, onProgress) {
  const { base, python: sizes } = manifest();
  const urls = Object.keys(sizes).map((path) => new URL(path, base).href);
  if (!urls.length)
    throw new Failure("download", {
      message: "This site was built without Python. A widget that calls it needs `python` in its settings.",
    });
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  // Plain HTTP and some private windows have no cache storage; there the HTTP cache is all there is.
  const cache = await Promise.resolve()
    .then(() => caches.open(`mathlib ${new URL(".", base).pathname}`))
    .catch(() => undefined);

  const giveUp = new AbortController();
  const either = AbortSignal.any([signal, giveUp.signal]);
  let received = 0;
  let silence = 0;
  /** @param {number} bytes */
  function advance(bytes) {
    if (either.aborted) return;
    clearTimeout(silence);
    silence = window.setTimeout(() => giveUp.abort(), SILENT_SECONDS * 1000);
    received += bytes;
    onProgress(`Downloading Python (${(total / 1e6).toFixed(1)} MB, once)…`, Math.min(received / total, 1));
  }

  /** @param {string} url */
  async function part(url) {
    const kept = await cache
      ?.match(url)
      .then((response) => response?.blob())
      .catch(() => undefined);
    const unpacked = kept && (await unpack(kept).catch(() => undefined));
    if (kept && unpacked) {
      received += kept.size;
      return unpacked;
    }
    advance(0);
    const packed = await receive(url, either, advance);
    const bytes = await unpack(packed); // gzip's checksum refuses a damaged file before it is kept
    await cache?.put(url, new Response(packed)).catch(() => {}); // a full disk costs only the keeping
    return bytes;
  }

  try {
    const parts = await Promise.all(
      urls.map(async (url) => [url.replace(/^.*\/|-\w+\.bin$/g, ""), await part(url)]),
    );
    for (const old of (await cache?.keys()) ?? []) if (!urls.includes(old.url)) cache?.delete(old);
    return Object.fromEntries(parts);
  } catch (error) {
    const moved = error instanceof Error && error.message === "404";
    const advice = moved ? "The site may have been updated: reload the page" : "Check your connection";
    throw new Failure("download", { message: `Python could not be downloaded. ${advice} and try again.` });
  } finally {
    giveUp.abort();
    clearTimeout(silence);
  }
}
