// Anyone's cited report, pasted or uploaded, and how its sentences stand.

import { request } from "./api.js";
import { Notices, address, drafted, el, field } from "./dom.js";
import { words } from "./settings.js";

/**
 * @typedef {keyof typeof import("./words.js").en.audit.verdicts} Verdict
 * @typedef {{url: string, domain_tier: number, verdict: Verdict, quotes: string[], error: string | null}} Citation
 * @typedef {{claim: string, verdict: Verdict, citations: Citation[], parts: {claim: string, verdict: Verdict}[]}} Sentence
 * @typedef {{share_supported: number | null, unchecked: number, sentences: Sentence[], uncited: string[]}} Audit
 */

/** Kept while the view is left or drawn again. @type {Audit | null} */
let latest = null;

/** @param {Verdict} verdict */
function badge(verdict, suffix = "") {
  return el("span", { class: `badge ${verdict}` }, words().audit.verdicts[verdict], suffix);
}

/** @param {Citation} cited */
function citation(cited) {
  const say = words().audit;
  return el(
    "div",
    { class: "citation" },
    el("small", {}, address(cited.url), ` · ${say.tier} ${cited.domain_tier} · ${say.verdicts[cited.verdict]}`, cited.error && ` · ${cited.error}`),
    ...cited.quotes.map((quote) => el("blockquote", {}, quote)),
  );
}

/** Which of a sentence's several claims did not hold. @param {Sentence} sentence */
function failedParts({ parts }) {
  return parts.filter((part) => parts.length > 1 && part.verdict !== "supported").map((part) => el("p", {}, badge(part.verdict), " ", part.claim));
}

/** @param {Audit} audit */
function findings({ share_supported: share, unchecked, sentences, uncited }) {
  const say = words().audit;
  const verdicts = sentences.map((sentence) => sentence.verdict);
  const counts = [...new Set(verdicts)].map((verdict) => badge(verdict, ` ${verdicts.filter((other) => other === verdict).length}`));
  return el(
    "div",
    { class: "stack" },
    el("h2", {}, say.findings),
    el("p", {}, share === null ? say.noShare : say.share(Math.floor(share * 100), unchecked)),
    el("div", { class: "row" }, ...counts),
    ...sentences.map((sentence) => el("article", { class: "card" }, badge(sentence.verdict), el("p", {}, sentence.claim), ...failedParts(sentence), ...sentence.citations.map(citation))),
    uncited.length > 0 && el("section", { class: "card" }, el("h2", {}, say.uncited), el("ul", {}, ...uncited.map((text) => el("li", {}, text)))),
  );
}

export function auditView() {
  const say = words().audit;
  const notices = new Notices();
  const text = drafted(el("textarea", { name: "pasted", rows: "8" }));
  const upload = el("input", { name: "upload", type: "file", accept: ".md,.txt,.html,.docx,.pdf" });
  const results = el("section", { class: "findings", tabindex: "-1" }, latest && findings(latest));
  // Whichever was given last is what is checked.
  text.addEventListener("input", () => (upload.value = ""));
  const forget = () => {
    latest = null;
    results.replaceChildren();
  };
  for (const control of [text, upload]) control.addEventListener("input", forget);

  async function check() {
    const [file, pasted] = [upload.files?.[0], text.value];
    if (!file && !text.value.trim()) throw new Error(say.empty);
    const query = new URLSearchParams({ format: file?.name.match(/\.(\w+)$/)?.[1].toLowerCase() ?? "md" });
    forget();
    notices.say(say.working);
    /** @type {Audit} */
    const audit = await (await request(`audit?${query}`, { method: "POST", body: file ?? text.value })).json();
    // A chosen file is not kept, so its findings would come back under the pasted text.
    latest = file || text.value !== pasted || !text.isConnected ? null : audit;
    notices.element.replaceChildren();
    results.append(findings(audit));
    results.focus();
  }

  return el(
    "main",
    {},
    el("h1", {}, say.title),
    el("p", { class: "lead" }, say.lead),
    notices.form("card stack", check, field(say.paste, text), el("div", { class: "options" }, field(say.upload, upload), el("button", { class: "primary" }, say.submit))),
    notices.element,
    results,
  );
}
