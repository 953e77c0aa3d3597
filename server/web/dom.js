// Builds elements. Strings only ever become text nodes, so nothing that the server says is markup.
import { words } from "./settings.js";

/** @typedef {Node | string | false | null} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter((child) => child !== false && child !== null));
  return element;
}

/** @param {string} label @param {HTMLElement} control */
export function field(label, control) {
  control.id = control.getAttribute("name") ?? "";
  return el("div", { class: "field" }, el("label", { for: control.id }, label), control);
}

/** A web address as a link, and any other as text. @param {string} url */
export function address(url) {
  return /^https?:\/\//i.test(url) ? el("a", { href: url, target: "_blank", rel: "noreferrer" }, url) : url;
}

/** What has been typed and not yet sent. It outlasts a reload. */
export const drafts = sessionStorage;

/**
 * Keeps a control's value while its view is left or drawn again.
 * @template {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control
 * @param {Control} control
 */
export function drafted(control, key = control.name) {
  control.value = drafts.getItem(key) ?? control.value;
  control.addEventListener("input", () => drafts.setItem(key, control.value));
  return control;
}

/** @param {unknown} error */
export function alertOf(error) {
  return el("p", { class: "notice bad", role: "alert" }, error instanceof Error ? error.message : String(error));
}

/** Where a view says how its actions went. It runs one at a time. */
export class Notices {
  element = el("div", { class: "notices", "aria-live": "polite" });
  #isBusy = false;

  /** @param {string} text */
  say(text) {
    this.element.replaceChildren(el("p", { class: "notice" }, text));
  }

  /** @param {HTMLElement} control @param {() => Promise<void>} action */
  async attempt(control, action) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    // A disabled control would lose the keyboard's focus.
    control.ariaBusy = "true";
    this.element.replaceChildren();
    try {
      await action();
    } catch (error) {
      this.element.replaceChildren(alertOf(error));
    } finally {
      this.#isBusy = false;
      control.ariaBusy = null;
    }
  }

  /** @param {string} label @param {() => Promise<void>} action */
  button(label, action, kind = "") {
    const button = el("button", { type: "button", class: kind }, label);
    button.addEventListener("click", () => this.attempt(button, action));
    return button;
  }

  /** It asks first, since a second tap on another button may land on it. @param {() => Promise<void>} cancel */
  cancelButton(cancel) {
    const say = words().progress;
    return this.button(say.cancel, async () => (confirm(say.confirm) ? cancel() : undefined));
  }

  /** @param {string} kind @param {() => Promise<void>} action @param {Child[]} children */
  form(kind, action, ...children) {
    const form = el("form", { class: kind }, ...children);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.attempt(event.submitter ?? form, action);
    });
    return form;
  }
}
