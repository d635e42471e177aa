// The editable example: joins the fields, the editor, the buttons and Python.
import { find, widgetData } from "../dom.js";
import { draftOf } from "../example/draft.js";
import { fragmentFor, linkedCode, linkedExample } from "../example/link.js";
import { createPanel } from "../example/panel.js";
import { python, TIME_LIMIT_SECONDS } from "../python/client.js";
import { Failure } from "../python/failure.js";

/** @param {HTMLElement} element */
export async function mount(element) {
  /** @type {string} */
  const original = widgetData(element).code;
  const examples = [...document.querySelectorAll('[data-widget="example"]')];
  const number = examples.indexOf(element) + 1;
  const listing = find(element, ".ml-example__listing");
  const fieldBox = find(element, ".ml-example__fields");
  const panel = createPanel(element, original);
  const draft = draftOf(number, original);
  let code = original;
  /** The run in progress. @type {object | undefined} */
  let running;
  /** Set from the first run of code that differs in more than its values, until Reset. @type {object | undefined} */
  let owner;
  /** @type {ReturnType<typeof loadTools> | undefined} */
  let loading;
  /** Where the listing was pressed, which is where the editor's cursor belongs. */
  let pressed = { x: 0, y: 0 };

  async function loadTools() {
    const { createEditor, connectFields, skeleton } = await import("../example/editing.js");
    const focused = listing.contains(document.activeElement);
    const editor = createEditor(listing, code, (edited) => {
      code = edited;
      fields.follow(code);
      panel.label(code);
      draft.save(code);
      if (!running) panel.say("Ctrl+Enter runs the code.");
      // The link now holds older code, which a reload would bring back.
      if (linkedExample() === number)
        history.replaceState(history.state, "", location.pathname + location.search);
    });
    if (focused) editor.focusAt(pressed);
    const fields = connectFields(fieldBox, code, editor.write, panel.complain);
    fields.catchUp();
    return { editor, fields, rewritten: () => code !== original && skeleton(code) !== skeleton(original) };
  }

  async function tools() {
    loading ??= loadTools();
    try {
      return await loading;
    } catch {
      // A browser remembers a failed import until the page loads again.
      panel.fail({ message: "The editor could not be downloaded. Check your connection." }, () =>
        location.reload(),
      );
      return undefined;
    }
  }

  async function run() {
    const loaded = await tools();
    if (!loaded || running) return;
    const { editor, fields, rewritten } = loaded;
    if (!fields.check()) return fields.focusInvalid();
    fields.follow(code, true);
    if (rewritten()) owner ??= {};
    const mine = { code };
    running = mine;
    panel.busy(true);
    panel.clearError();
    editor.blame();
    try {
      const onStart = () => panel.say(`Running, for at most ${TIME_LIMIT_SECONDS} seconds…`);
      panel.show(mine.code, await python.run(mine.code, { owner, onStart, onProgress: panel.progress }));
    } catch (error) {
      if (running !== mine) return; // Reset has spoken already
      const failure = error instanceof Failure ? error : new Failure("python", { message: String(error) });
      if (failure.kind === "stopped") panel.say("Stopped.");
      else panel.fail(failure, failure.kind === "download" ? run : undefined);
      if (code === mine.code) editor.blame(failure.line);
    }
    running = undefined;
    panel.busy(false);
    panel.label(code);
  }

  function stop() {
    if (running) python.stop();
  }

  async function reset() {
    const loaded = await tools();
    if (!loaded) return;
    stop();
    running = owner = undefined;
    const edited = code !== original;
    if (edited) loaded.editor.write(original);
    loaded.editor.blame();
    loaded.fields.follow(code, true);
    panel.busy(false);
    panel.clearError();
    panel.showPublished();
    panel.label(code);
    panel.say(edited ? "Reset. Ctrl+Z in the code brings your edit back." : "Reset.");
  }

  async function share() {
    try {
      history.replaceState(history.state, "", await fragmentFor(number, code));
    } catch (error) {
      return panel.fail({ message: /** @type {Error} */ (error).message });
    }
    try {
      await navigator.clipboard.writeText(location.href);
      panel.say("A link to this code is copied.");
    } catch {
      panel.say("A link to this code is in the address bar.");
    }
  }

  /** Put code from elsewhere in the editor. It never runs unasked. @param {string} text @param {string} notice */
  async function adopt(text, notice) {
    const loaded = await tools();
    if (!loaded) return;
    const { href } = location;
    loaded.editor.write(text);
    history.replaceState(history.state, "", href); // this is no edit by the reader, so a link stays
    loaded.fields.follow(code, true);
    panel.clearError();
    panel.say(notice);
  }

  async function openLink() {
    const wanted = linkedExample();
    if (Number.isNaN(wanted) || (examples[wanted - 1] ?? examples[0]) !== element) return;
    const linked = wanted === number ? await linkedCode() : undefined;
    if (linked === undefined) {
      panel.fail({ message: "This link is damaged, perhaps cut short, so its edit could not be opened." });
    } else {
      await adopt(linked, "This code came from a link. Read it, then run it.");
    }
    element.closest("details")?.setAttribute("open", "");
    element.scrollIntoView();
  }

  for (const [name, action] of Object.entries({ run, stop, reset, share })) {
    const button = find(element, `button[name="${name}"]`, HTMLButtonElement);
    button.onclick = action;
    button.disabled = false;
  }
  for (const input of fieldBox.querySelectorAll("input")) input.readOnly = false;
  panel.busy(false);

  element.addEventListener("focusin", tools, { once: true });
  listing.addEventListener("pointerdown", ({ x, y }) => {
    pressed = { x, y };
  });
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    if (!event.ctrlKey && !event.metaKey && !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    run();
  });
  addEventListener("hashchange", () => element.isConnected && openLink());

  const saved = draft.load();
  if (saved !== null) await adopt(saved, "Your earlier edit is back.");
  await openLink();
}
