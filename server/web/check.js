// One claim, with its grade and the quotes on both sides.
import { post } from "./api.js";
import { chosenDocuments, documentsPicker } from "./documents.js";
import { Notices, address, drafted, el, field } from "./dom.js";
import { words } from "./settings.js";

/**
 * @typedef {{url: string, domain_tier: number, quote: string}} Citation
 * @typedef {{claim: string, admiralty_credibility: number, working: string | null, supporting: Citation[], contradicting: Citation[]}} Checked
 */

/** @param {string} heading @param {Citation[]} citations */
function side(heading, citations) {
  const quoted = citations.map((cited) =>
    el("div", { class: "citation" }, el("blockquote", {}, cited.quote), el("small", {}, address(cited.url), ` · ${words().audit.tier} ${cited.domain_tier}`)),
  );
  return quoted.length > 0 && el("section", {}, el("h3", {}, heading), ...quoted);
}

/** @param {Checked} checked */
function verdict({ claim, admiralty_credibility: grade, working, supporting, contradicting }) {
  const say = words().check;
  const finding = say.findings[Math.sign(supporting.length) + 2 * Math.sign(contradicting.length)];
  const tone = grade <= 3 ? "supported" : grade === 5 ? "contradicted" : "not_found";
  return el(
    "article",
    { class: "card" },
    el("h2", {}, finding),
    el("span", { class: `badge ${tone}` }, say.grades[grade - 1]),
    el("p", {}, claim),
    working !== null && el("p", {}, working),
    side(say.for, supporting),
    side(say.against, contradicting),
  );
}

export async function checkView() {
  const say = words().check;
  const notices = new Notices();
  const claim = drafted(el("textarea", { name: "claim", rows: "2", required: "", "data-start": "" }));
  const result = el("section", { class: "findings", tabindex: "-1" });

  async function check() {
    result.replaceChildren();
    notices.say(say.working);
    result.append(verdict(await post("check", { claim: claim.value, ...chosenDocuments() })));
    notices.element.replaceChildren();
    result.focus();
  }

  const form = notices.form("card stack", check, field(say.claim, claim), await documentsPicker(), el("button", { class: "primary" }, say.submit));
  return el("main", {}, el("h1", {}, say.title), el("p", { class: "lead" }, say.lead), form, notices.element, result);
}
