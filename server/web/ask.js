// The question, with its language, length and revisions.

import { post } from "./api.js";
import { chosenDocuments, documentsPicker } from "./documents.js";
import { Notices, drafted, drafts, el, field } from "./dom.js";
import { words } from "./settings.js";

const LANGUAGES = { en: "English", zh: "中文", fr: "Français", de: "Deutsch", es: "Español", ja: "日本語" };
const REVISIONS = { 0: "0", 1: "1", 2: "2", 3: "3" };

/** The empty choice leaves it to the server. @param {string} name @param {Record<string, string>} choices */
function choice(name, choices) {
  const options = Object.entries(choices).map(([value, label]) => el("option", { value }, label));
  return drafted(el("select", { name }, el("option", { value: "" }, words().ask.preset), ...options));
}

export async function askView() {
  const say = words().ask;
  const notices = new Notices();
  const topic = drafted(el("textarea", { name: "topic", rows: "3", required: "", placeholder: say.example, "data-start": "" }));
  const language = choice("language", LANGUAGES);
  const length = choice("length", say.lengths);
  const revisions = choice("revisions", REVISIONS);
  const submit = el("button", { class: "primary" }, say.submit);

  async function ask() {
    /** @type {import("./api.js").Task} */
    const task = await post("research/async", {
      topic: topic.value,
      language: language.value || undefined,
      length: length.value || undefined,
      max_revisions: revisions.value ? Number(revisions.value) : undefined,
      review_plan: true,
      ...chosenDocuments(),
    });
    drafts.removeItem(topic.name);
    location.hash = `#/task/${task.task_id}`;
  }

  topic.addEventListener("keydown", (event) => {
    // While Chinese is being composed, Enter picks the characters.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    submit.click();
  });
  const options = [field(say.language, language), field(say.length, length), field(say.revisions, revisions)];
  return el(
    "main",
    { class: "ask" },
    el("h1", {}, say.title),
    el("p", { class: "lead" }, say.lead),
    notices.form("card stack", ask, field(say.question, topic), await documentsPicker(), el("div", { class: "options" }, ...options, submit)),
    notices.element,
    el("ol", { class: "steps" }, ...say.steps.map(([name, how]) => el("li", {}, el("strong", {}, name), how))),
  );
}
