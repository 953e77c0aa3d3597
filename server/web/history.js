// Every task, the newest first.

import { get, request, taskPath } from "./api.js";
import { Notices, el } from "./dom.js";
import { language, words } from "./settings.js";
import { statusBadge } from "./status.js";

const PAGE = 50;
const MOST = 1000;
const REFRESH_MILLISECONDS = 3000;

/** @param {AbortSignal} left */
export async function historyView(left) {
  const say = words().history;
  const notices = new Notices();
  const dates = new Intl.DateTimeFormat(language(), { dateStyle: "medium", timeStyle: "short" });
  const list = el("ul", { class: "tasks card" });
  const empty = el("p", { class: "lead" }, say.empty);
  const more = notices.button(say.more, () => load((wanted += PAGE)));
  let wanted = PAGE;
  let shown = "";

  /** @param {import("./api.js").Task} task */
  function row(task) {
    async function remove() {
      if (!confirm(say.confirm(task.topic))) return;
      await request(taskPath(task.task_id), { method: "DELETE" });
      item.remove();
      empty.hidden = list.hasChildNodes();
    }
    const item = el(
      "li",
      {},
      el("a", { href: `#/task/${task.task_id}` }, task.topic),
      el("div", { class: "row" }, statusBadge(task.status), el("time", { datetime: task.created_at }, dates.format(new Date(task.created_at)))),
      notices.button(say.remove, remove, "quiet"),
    );
    return item;
  }

  /** All is asked for again, since a new task moves the others down. @param {number} count */
  async function load(count) {
    /** @type {import("./api.js").Task[]} */
    const tasks = await get(`research?limit=${count}`);
    if (JSON.stringify(tasks) === shown) return;
    shown = JSON.stringify(tasks);
    list.replaceChildren(...tasks.map(row));
    more.hidden = tasks.length < count || count >= MOST;
    empty.hidden = list.hasChildNodes();
  }

  await load(wanted);
  // It holds still under the keyboard, and a failed refresh is tried again.
  const timer = setInterval(() => (left.aborted ? clearInterval(timer) : list.contains(document.activeElement) || load(wanted).catch(() => {})), REFRESH_MILLISECONDS);
  return el("main", {}, el("h1", {}, say.name), notices.element, empty, list, more);
}
