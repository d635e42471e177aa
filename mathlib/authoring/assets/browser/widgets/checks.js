// The switch at a page's foot: mark each checked number and formula, and say how it was checked.
import { find, html } from "../dom.js";

const KEY = "mathlib-show-checks";

/** @param {HTMLElement} foot */
export function mount(foot) {
  const toggle = find(foot, "input", HTMLInputElement);
  const page = foot.parentElement ?? document.body;
  const tip = html("div", { class: "ml-tip", id: "ml-tip", role: "tooltip", hidden: true });
  foot.append(tip);
  const marked = [...page.querySelectorAll("[data-check]")];

  /** @param {EventTarget | null} target */
  function explain(target) {
    const element = target instanceof Element && toggle.checked ? target.closest("[data-check]") : null;
    if (target === tip) return;
    page.querySelector('[aria-describedby="ml-tip"]')?.removeAttribute("aria-describedby");
    tip.hidden = !element;
    if (!element) return;
    tip.textContent = element.getAttribute("data-how");
    element.setAttribute("aria-describedby", tip.id);
    const [box, frame] = [element.getBoundingClientRect(), foot.getBoundingClientRect()];
    tip.style.top = `${box.bottom - frame.top + 6}px`;
    tip.style.left = "0";
    tip.style.left = `${Math.max(0, Math.min(box.left - frame.left, frame.width - tip.offsetWidth))}px`;
  }

  function apply() {
    page.classList.toggle("ml-show-checks", toggle.checked);
    // A display takes focus anyway, so that a keyboard can scroll it.
    for (const element of marked.filter((each) => !each.matches(".ml-display"))) {
      if (toggle.checked) element.setAttribute("tabindex", "0");
      else element.removeAttribute("tabindex");
    }
    explain(null);
  }

  toggle.addEventListener("change", () => {
    apply();
    sessionStorage.setItem(KEY, String(toggle.checked));
  });
  for (const type of ["click", "focusin"]) page.addEventListener(type, (event) => explain(event.target));
  page.addEventListener("keydown", (event) => event.key === "Escape" && explain(null));
  toggle.disabled = false;
  toggle.checked = sessionStorage.getItem(KEY) === "true";
  apply();
}
