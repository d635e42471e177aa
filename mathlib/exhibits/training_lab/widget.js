// The training lab: sends the reader's settings to mathlib, and plays the run that comes back.
import { find, widgetData } from "mathlib/dom";
import { python } from "mathlib/python";
import { Player } from "./player.js";
import { field, key, read, reconcile, write } from "./settings.js";

/** @param {HTMLElement} lab */
export function mount(lab) {
  const { presets, settings: defaults, run: built } = widgetData(lab);
  const form = find(lab, "form", HTMLFormElement);
  const trainButton = find(form, "button");
  const [verdict, error] = [find(lab, '[role="status"]'), find(lab, ".ml-error")];
  const presetButtons = [...lab.querySelectorAll("[data-preset]")];
  const player = new Player(lab, built);
  let shown = key(defaults);
  /** The request that is awaited. A newer one makes its answer stale. @type {object | undefined} */
  let pending;

  /** @param {string} words */
  function say(words, outcome = "") {
    if (verdict.textContent !== words) verdict.textContent = words;
    verdict.dataset.outcome = outcome;
  }

  /** Forget any request, and say whether the pictures belong to the settings in the form. */
  function settle(note = "") {
    const current = key(read(form));
    pending = undefined;
    trainButton.textContent = "Train";
    verdict.style.removeProperty("--done");
    error.textContent = "";
    for (const input of form.elements) input.removeAttribute("aria-invalid");
    for (const button of presetButtons) {
      const preset = presets[button.getAttribute("data-preset") ?? ""];
      button.setAttribute("aria-pressed", String(key(preset) === current));
    }
    if (current === shown) say(note + player.run.verdict, player.run.outcome);
    else say(`${note}The pictures show the previous run. Press Train to use these settings.`);
  }

  /** @param {Error & {kind?: string}} failure */
  function fail({ kind, message }) {
    settle(kind === "stopped" ? "Stopped. " : "");
    if (kind !== "stopped") error.textContent = message;
    const culprit = /^The (rate|seed) must/.exec(message);
    if (culprit) field(form, culprit[1]).setAttribute("aria-invalid", "true");
  }

  /** Python trains a little at each call. @param {Record<string, unknown>} settings @param {object} request */
  async function askPython(settings, request) {
    /** @param {string} words */
    const onProgress = (words) => pending === request && say(words);
    say("Training…");
    while (pending === request) {
      const options = { onProgress, onStart: () => onProgress("Training…") };
      const answer = await python.call("mathlib.exhibits.training_lab.runs.advance", settings, options);
      if (answer.frames) return answer;
      if (pending === request) verdict.style.setProperty("--done", answer.progress);
    }
  }

  /** Bring the player to the start of the form's run, and tell whether that worked. */
  async function train() {
    const settings = read(form);
    settle();
    let run = key(settings) === shown ? player.run : key(settings) === key(defaults) ? built : undefined;
    if (!run) {
      const request = {};
      pending = request;
      player.halt();
      trainButton.textContent = "Stop";
      run = await askPython(settings, request).catch((failure) => {
        if (pending === request) fail(failure);
      });
      if (pending !== request) return false;
    }
    shown = key(settings);
    player.load(run);
    settle();
    return true;
  }

  async function trainAndPlay() {
    if (!(await train())) return;
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) player.rest(player.last);
    else player.toggle();
  }

  form.addEventListener("input", (event) => settle(reconcile(form, event.target)));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (pending) python.stop();
    else trainAndPlay();
  });
  for (const button of presetButtons) {
    button.addEventListener("click", () => {
      write(form, presets[button.getAttribute("data-preset") ?? ""]);
      trainAndPlay();
    });
  }
  const actions = { play: () => player.toggle(), step: () => player.step(), back: () => player.back() };
  for (const [name, act] of Object.entries(actions)) {
    find(lab, `[data-action="${name}"]`).addEventListener("click", async () => {
      if (pending) return;
      // Pause always pauses; otherwise changed settings are trained first.
      if (player.timer || key(read(form)) === shown || (await train())) act();
    });
  }
  for (const control of lab.querySelectorAll(":disabled")) control.removeAttribute("disabled");
  settle();
}
