// The frame around every view, and which view the address asks for.

import { get, taskPath } from "./api.js";
import { askView } from "./ask.js";
import { auditView } from "./audit.js";
import { checkView } from "./check.js";
import { alertOf, el } from "./dom.js";
import { historyView } from "./history.js";
import { planView } from "./plan.js";
import { progressView } from "./progress.js";
import { reportView } from "./report.js";
import { language, switchLanguage, switchTheme, theme, words } from "./settings.js";

let shown = new AbortController();

/** @param {AbortSignal} left Fires when another view takes this one's place. */
async function view(left) {
  const [, name, id = ""] = location.hash.split("/");
  if (name === "history") return historyView(left);
  if (name === "check") return checkView();
  if (name === "audit") return auditView();
  if (name !== "task") return askView();
  /** @type {import("./api.js").Task} */
  const task = await get(taskPath(id));
  const refresh = () => left.aborted || draw();
  if (task.status === "completed") return reportView(task);
  if (task.status === "awaiting_approval") return planView(task, refresh);
  return progressView(task, refresh, left);
}

/** @param {string} id @param {string} text @param {string} label @param {() => void} change */
function setting(id, text, label, change) {
  const button = el("button", { id, class: "quiet", "aria-label": label, title: label }, text);
  button.addEventListener("click", () => {
    change();
    const frame = document.querySelector("iframe");
    if (!frame || id !== "switch-theme") return draw(`#${id}`);
    // Drawing a report again would close its open claim.
    document.documentElement.dataset.theme = theme();
    frame.src = frame.src.replace(/theme=\w+$/, `theme=${theme()}`);
    document.querySelector("header")?.replaceWith(header());
    document.getElementById(id)?.focus();
  });
  return button;
}

function header() {
  const say = words();
  const links = Object.entries({ "#/": say.ask.name, "#/check": say.check.name, "#/audit": say.audit.name, "#/history": say.history.name }).map(
    ([href, name]) => el("a", { href, "aria-current": href === (location.hash || "#/") ? "page" : "false" }, name),
  );
  return el(
    "header",
    {},
    el("a", { class: "brand", href: "#/", "aria-label": "Admiralty" }, el("img", { src: "web/icon.svg", alt: "" }), el("span", {}, "Admiralty")),
    el("nav", {}, ...links),
    setting("switch-language", say.otherLanguage, say.otherLanguage, switchLanguage),
    setting("switch-theme", "◐", say.switchTo[theme() === "dark" ? "light" : "dark"], switchTheme),
  );
}

/** @param {string} focused Where the keyboard goes on from. */
async function draw(focused = "[data-start]") {
  shown.abort();
  shown = new AbortController();
  const left = shown.signal;
  document.documentElement.lang = language();
  document.documentElement.dataset.theme = theme();
  const main = await view(left).catch((error) => el("main", {}, alertOf(error)));
  if (left.aborted) return;
  main.tabIndex = -1;
  document.body.replaceChildren(header(), main);
  document.title = [main.querySelector("h1")?.textContent, "Admiralty"].filter(Boolean).join(" · ");
  const start = document.querySelector(focused);
  (start instanceof HTMLElement ? start : main).focus({ preventScroll: true });
  scrollTo(0, 0);
}

addEventListener("hashchange", () => draw());
draw();
