// Reads and changes the sub-questions in a plan's Markdown, and leaves the rest of it as it is.

/** A `###` heading with its lines, up to the next heading. */
const PART = /^### +(?:(sq\d+): *)?(.*)\n((?:(?!##).*\n)*)/gm;
const DEPENDS = /^- Depends on: *(.*)\n/im;

/** @param {string} markdown */
export function unescaped(markdown) {
  return markdown.replace(/\\([!-/:-@[-`{-~])/g, "$1");
}

/** @param {string} plan */
export function subQuestions(plan) {
  return [...plan.matchAll(PART)].map(([, , text]) => unescaped(text));
}

/** @param {string} plan @param {(at: number, id: string | undefined, whole: string, lines: string) => string} change */
function changed(plan, change) {
  let at = 0;
  return plan.replace(PART, (whole, id, _, lines) => change(at++, id, whole, lines));
}

/** @param {string} lines @returns {string[]} */
function parents(lines) {
  return lines.match(DEPENDS)?.[1].match(/sq\d+/g) ?? [];
}

/** Its queries and focus go, as they were made from its old words. @param {string} plan @param {number} place @param {string} text */
export function reworded(plan, place, text) {
  const words = text.replace(/\s+/g, " ").replace(/[\\`<]/g, "\\$&");
  return changed(plan, (at, id, whole, lines) => (at === place ? `### ${id ? `${id}: ` : ""}${words}\n${lines.replace(/^- (?:Query|Focus):.*\n/gim, "")}` : whole));
}

/** What depended on it comes to depend on what it did. @param {string} plan @param {number} place */
export function without(plan, place) {
  const [, gone, , own] = [...plan.matchAll(PART)][place];
  return changed(plan, (at, _, whole, lines) => {
    const mended = [...new Set(parents(lines).flatMap((id) => (id === gone ? parents(own) : [id])))];
    return at === place ? "" : whole.replace(DEPENDS, mended.length > 0 ? `- Depends on: ${mended.join(", ")}\n` : "");
  });
}

/** @param {string} plan */
export function withAnother(plan) {
  return plan.replace(/^## Options$/m, "### \n\n$&");
}
