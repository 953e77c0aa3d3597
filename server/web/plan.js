// The plan that awaits approval: its sub-questions as a list, its briefing, and the Markdown that will run.
import { post, taskPath } from "./api.js";
import { Notices, drafted, el, field } from "./dom.js";
import { reworded, subQuestions, unescaped, withAnother, without } from "./plan-text.js";
import { words } from "./settings.js";
import { statusBadge } from "./status.js";

/** The server words a briefing in English. @param {string} line */
function translated(line) {
  return words().plan.phrases.reduce((text, [english, own]) => text.replace(english, own), line);
}

/** The closing block quote, whose bold lines head its lists. @param {string} plan */
function briefing(plan) {
  const lines = plan.slice(plan.lastIndexOf("\n## ")).matchAll(/^> (?:\*\*(.+)\*\*|(?:- )?(.+))$/gm);
  return [...lines].map(([, heading, item]) => (heading ? el("dt", {}, translated(heading)) : el("dd", {}, translated(unescaped(item)))));
}

/** The Markdown, folded away, with its lines numbered. @param {HTMLTextAreaElement} text */
function editor(text) {
  const say = words().plan;
  const numbers = el("pre", { "aria-hidden": "true" });
  const number = () => numbers.replaceChildren(Array.from(text.value.split("\n"), (_, at) => at + 1).join("\n"));
  text.addEventListener("input", number);
  text.addEventListener("scroll", () => (numbers.scrollTop = text.scrollTop));
  number();
  return el("details", { class: "card editor" }, el("summary", {}, say.markdown), el("div", {}, numbers, field(say.text, text)));
}

/** @param {import("./api.js").Task} task @param {() => void} refresh */
export function planView(task, refresh) {
  const say = words().plan;
  const notices = new Notices();
  const path = taskPath(task.task_id);
  const text = drafted(el("textarea", { name: "plan", spellcheck: "false", wrap: "off" }, task.plan), task.task_id);
  const markdown = editor(text);
  const parts = el("ol", { class: "parts" });

  /** @param {string} plan */
  function write(plan) {
    text.value = plan;
    text.dispatchEvent(new Event("input"));
  }

  /** Writes a plan with one sub-question more or less. @param {string} plan @param {number} focused */
  async function rewrite(plan, focused) {
    write(plan);
    list();
    [...parts.querySelectorAll("textarea")].at(focused)?.focus();
  }

  /** @param {string} question @param {number} at */
  function row(question, at) {
    const box = el("textarea", { rows: "2", "aria-label": say.part(at + 1) }, question);
    box.addEventListener("input", () => write(reworded(text.value, at, box.value)));
    const remove = notices.button("✕", () => rewrite(without(text.value, at), Math.max(at - 1, 0)), "quiet");
    remove.ariaLabel = remove.title = say.remove(at + 1);
    return el("li", {}, box, remove);
  }

  const list = () => parts.replaceChildren(...subQuestions(text.value).map(row));
  text.addEventListener("input", () => document.activeElement === text && list());
  list();

  /** A refusal that names a line shows it. */
  async function approve() {
    await post(`${path}/approve`, { plan: text.value }).catch((error) => {
      const number = Number(error.message.match(/line (\d+)/)?.[1]);
      if (number) {
        const lines = text.value.split("\n");
        const end = lines.slice(0, number).join("\n").length;
        markdown.open = true;
        text.setSelectionRange(end - (lines[number - 1]?.length ?? 0), end);
        text.focus();
        text.scrollTop = ((number - 4) * text.scrollHeight) / lines.length;
      }
      throw error;
    });
    refresh();
  }

  return el(
    "main",
    { class: "plan" },
    statusBadge(task.status),
    el("h1", {}, task.topic),
    el("p", { class: "lead" }, say.lead),
    el(
      "div",
      { class: "stack" },
      el("section", { class: "card" }, el("h2", {}, say.parts), parts, notices.button(say.add, () => rewrite(withAnother(text.value), -1), "quiet")),
      markdown,
      el("section", { class: "card" }, el("h2", {}, say.briefing), el("dl", {}, ...briefing(task.plan ?? ""))),
    ),
    el("div", { class: "decision" }, notices.element, notices.button(say.approve, approve, "primary"), notices.cancelButton(() => post(`${path}/cancel`).then(refresh))),
  );
}
