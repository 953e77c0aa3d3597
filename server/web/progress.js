// A task that is under way, or that stopped short of a report.

import { get, post, taskPath } from "./api.js";
import { Notices, alertOf, el } from "./dom.js";
import { words } from "./settings.js";
import { statusBadge } from "./status.js";

/** @typedef {import("./api.js").Task} Task */

const LATEST = 5;
const STAGES = ["retrieve", "draft", "verify"];

/** Each sub-question, with the stage that it has reached. @param {Task} task */
function parts(task) {
  const say = words().progress;
  const steps = task.log.filter((entry) => entry.node !== "warning" && entry.node !== "error");
  const last = steps.at(-1)?.node ?? "plan";
  const isPastStages = last !== "plan" && !STAGES.includes(last);
  return task.sub_questions.map((part) => {
    const own = steps.findLast((entry) => entry.sub_question === part.id && STAGES.includes(entry.node));
    const reached = own && isPastStages ? STAGES.length : STAGES.indexOf(own?.node ?? "");
    const stages = STAGES.map((stage, index) =>
      el("li", { class: index < reached ? "done" : "", "aria-current": index === reached ? "step" : "false" }, say.nodes[stage]),
    );
    return el("li", { "data-part": part.id }, el("div", {}, part.text, el("ol", { class: "stages" }, ...stages)));
  });
}

/** @param {import("./api.js").LogEntry} entry */
function logLine(entry) {
  const node = el("b", {}, words().progress.nodes[entry.node] ?? entry.node);
  return el("li", {}, node, el("span", {}, [entry.msg, ...entry.detail].join(" · ")));
}

/** @param {Task} task @param {() => void} refresh @param {AbortSignal} left */
export function progressView(task, refresh, left) {
  const say = words().progress;
  const notices = new Notices();
  const path = taskPath(task.task_id);
  const isUnderWay = task.status === "queued" || task.status === "running";
  const standing = el("div", { class: "row", role: "status" });
  const list = el("ol", { class: "parts card" });
  const log = el("ol", { class: "log" });
  const latest = el("ol", { class: "log", "aria-label": say.latest });

  function show() {
    const now = task.log.findLast((entry) => entry.node !== "warning");
    standing.replaceChildren(statusBadge(task.status), isUnderWay ? (say.nodes[now?.node ?? ""] ?? say.waiting) : "");
    list.replaceChildren(...parts(task));
    latest.replaceChildren(...task.log.filter((entry) => isUnderWay && entry.detail.length > 0).slice(-LATEST).map(logLine));
    log.append(...task.log.slice(log.childElementCount).map(logLine));
  }

  function follow() {
    const events = new EventSource(`${path}/events`);
    left.addEventListener("abort", () => events.close());
    events.addEventListener("log", async (event) => {
      if (Number(event.lastEventId) <= task.log.length) return;
      task.log.push(JSON.parse(event.data));
      task.status = "running";
      // The sub-questions are known once planned, and again once an edited plan has started.
      if (task.log.slice(-2).some((entry) => entry.node === "plan")) task.sub_questions = (await get(path)).sub_questions;
      show();
    });
    events.addEventListener("status", () => {
      events.close();
      refresh();
    });
    events.addEventListener("open", show);
    events.addEventListener("error", () => standing.replaceChildren(el("p", { class: "notice bad" }, events.readyState === EventSource.CLOSED ? say.lost : say.reconnecting)));
  }

  show();
  if (isUnderWay && !left.aborted) follow();
  return el(
    "main",
    { class: isUnderWay ? "progress live" : "progress" },
    standing,
    el("h1", {}, task.topic),
    task.error !== null && alertOf(task.error),
    latest,
    list,
    el("details", {}, el("summary", {}, say.log), log),
    notices.element,
    isUnderWay && notices.cancelButton(() => post(`${path}/cancel`).then(refresh)),
    !isUnderWay && notices.button(say.retry, () => post(`${path}/retry`).then(refresh), "primary"),
  );
}
