// A finished report: the HTML export in a sandbox, and the ways to take it away.

import { post, request, taskPath } from "./api.js";
import { Notices, drafted, el, field } from "./dom.js";
import { language, theme, words } from "./settings.js";

/** Fetched first, so that a refusal is shown and not saved. @param {string} path */
async function download(path) {
  const response = await request(path);
  const named = response.headers.get("content-disposition")?.match(/filename="(.+)"/)?.[1];
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: named ?? path.slice(path.lastIndexOf("/") + 1) }).click();
  URL.revokeObjectURL(href);
}

/** A button and the panel that it opens. @param {string} id @param {string} label @param {HTMLElement[]} children */
function menu(id, label, ...children) {
  const panel = el("div", { id, popover: "", class: "card" }, ...children);
  return { button: el("button", { popovertarget: id }, label), panel };
}

/** @param {import("./api.js").Task} task */
export async function reportView(task) {
  const say = words().report;
  const notices = new Notices();
  const path = taskPath(task.task_id);
  // Each runs one action at a time, and mail may be slow.
  const mailing = new Notices();
  // In the frame, a missing file would show as raw JSON.
  await Promise.all(["sources", "evidence"].map((name) => request(`${path}/artifacts/research-${name}.json`)));

  async function copy() {
    if (!isSecureContext) throw new Error(say.noClipboard);
    await navigator.clipboard.writeText((task.report ?? "").replace(/ ?(?<!\\)<!--.*?-->/g, "").trimEnd());
    notices.say(say.copied);
  }

  const files = Object.entries({
    "export/html": "HTML",
    "export/pdf": "PDF",
    "export/docx": "Word",
    "artifacts/research-report.md": "Markdown",
    "export/bibtex": "BibTeX",
    "export/ris": "RIS",
    "artifacts/research-plan.md": say.plan,
    "artifacts/research-sources.json": say.sources,
    "artifacts/research-evidence.json": say.evidence,
  }).map(([file, label]) => notices.button(label, () => download(`${path}/${file}`).finally(() => downloads.panel.hidePopover()), "quiet"));
  const downloads = menu("downloads", say.download, ...files);

  const to = drafted(el("input", { name: "to", type: "email", multiple: "", autocomplete: "email", autofocus: "" }));
  async function send() {
    const query = new URLSearchParams({ to_addrs: to.value });
    /** @type {{sent_to: string[]}} */
    const mailed = await post(`${path}/email?${query}`).finally(() => mail.panel.hidePopover());
    mailing.say(say.sent(mailed.sent_to.join(", ")));
  }
  const form = mailing.form("stack", send, field(say.to, to), el("small", {}, say.toHint), el("button", { class: "primary" }, say.send));
  const mail = menu("mail", say.mail, form);

  const next = el("textarea", { name: "next", rows: "3", required: "", autofocus: "" });
  async function ask() {
    /** @type {import("./api.js").Task} */
    const asked = await post("research/async", { topic: next.value, follow_up: task.task_id, review_plan: true }).finally(() => followUp.panel.hidePopover());
    location.hash = `#/task/${asked.task_id}`;
  }
  const followUp = menu("follow-up", say.followUp, notices.form("stack", ask, field(say.next, next), el("button", { class: "primary" }, words().ask.submit)));

  return el(
    "main",
    { class: "report" },
    el("div", { class: "toolbar" }, el("h1", {}, task.topic), followUp.button, followUp.panel, notices.button(say.copy, copy), downloads.button, downloads.panel, mail.button, mail.panel),
    notices.element,
    mailing.element,
    el("iframe", {
      title: say.name,
      sandbox: "allow-scripts allow-popups allow-popups-to-escape-sandbox",
      src: `${path}/export/html#lang=${language()}&theme=${theme()}`,
    }),
  );
}
