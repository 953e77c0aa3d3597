// Opens a claim's evidence and filters by grade. It writes no markup: the page holds it all.
(() => {
  "use strict";

  const root = document.documentElement;
  const panel = /** @type {HTMLElement} */ (document.getElementById("evidence"));
  const body = /** @type {HTMLElement} */ (document.getElementById("evidence-body"));
  /** @type {HTMLElement | null} */
  let chosen = null;

  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

  function followAddress() {
    const asked = new URLSearchParams(location.hash.slice(1));
    const lang = asked.get("lang");
    const theme = asked.get("theme");
    if (lang === "en" || lang === "zh") root.dataset.lang = lang;
    if (theme === "light" || theme === "dark") root.dataset.theme = theme;
    else delete root.dataset.theme;
  }

  /** @param {HTMLElement} claim */
  function open(claim) {
    const named = (claim.dataset.claim ?? "").split(" ").map((id) => document.getElementById(`evidence-${id}`));
    const templates = named.filter((template) => template instanceof HTMLTemplateElement);
    if (templates.length === 0) return;
    chosen?.setAttribute("aria-expanded", "false");
    chosen = claim;
    claim.setAttribute("aria-expanded", "true");
    body.replaceChildren(...templates.map((template) => template.content.cloneNode(true)));
    // Only the server has the documents themselves.
    const isServed = location.pathname.endsWith("/export/html");
    for (const link of isServed ? all("[data-file]") : []) link.setAttribute("href", `../sources/${link.dataset.file}`);
    panel.classList.add("open");
    panel.scrollTop = 0;
    panel.focus({ preventScroll: true });
  }

  function close() {
    panel.classList.remove("open");
    body.replaceChildren();
    chosen?.setAttribute("aria-expanded", "false");
    chosen?.focus({ preventScroll: true });
    chosen = null;
  }

  /** @param {HTMLElement} button */
  function toggleGrade(button) {
    button.setAttribute("aria-pressed", String(button.getAttribute("aria-pressed") !== "true"));
    const grades = all('[data-filter][aria-pressed="true"]').map((it) => it.dataset.filter);
    for (const claim of all("[data-claim]")) {
      claim.hidden = grades.length > 0 && !grades.includes(claim.dataset.grade);
    }
    // Under a filter, a block stays if it has a claim left, and a heading if such a block follows.
    let keptBelow = { section: false, part: false };
    for (const block of all("article > *").reverse()) {
      let kept = block.querySelector("[data-claim]:not([hidden])") !== null;
      if (block.matches("h2")) {
        kept = keptBelow.section;
        keptBelow = { section: false, part: false };
      } else if (block.matches("h3")) {
        kept = keptBelow.part;
        keptBelow.part = false;
      } else if (kept) {
        keptBelow = { section: true, part: true };
      }
      block.hidden = grades.length > 0 && !kept && !block.matches(".notes, h2:has(+ p + .notes), h2:has(+ .notes), .method");
    }
    if (chosen?.hidden) close();
  }

  document.addEventListener("click", (event) => {
    if (!(event.target instanceof Element)) return;
    const target = event.target.closest('[data-claim], [data-filter], #close, a[href^="#"]');
    if (!(target instanceof HTMLElement)) return;
    if (target.dataset.claim) open(target);
    else if (target.dataset.filter) toggleGrade(target);
    else if (target.id === "close") close();
    else {
      // Following the link would drop the language and theme from the address.
      event.preventDefault();
      document.getElementById(target.getAttribute("href")?.slice(1) ?? "")?.focus();
    }
  });

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Escape") close();
    if ((key === "Enter" || key === " ") && target instanceof HTMLElement && target.dataset.claim) {
      event.preventDefault();
      open(target);
    }
  });

  window.addEventListener("hashchange", followAddress);
  followAddress();
})();
