// Chooses what is searched: the server's collections, and files that are dropped in.
import { get, request } from "./api.js";
import { Notices, el, field } from "./dom.js";
import { words } from "./settings.js";

/** What is ticked, in every view. @type {{collections: Set<string>, uploads: Set<string>}} */
const ticked = { collections: new Set(), uploads: new Set() };

/** The fields of a request. With nothing ticked, the server's usual sources are searched. */
export function chosenDocuments() {
  return { collections: [...ticked.collections], uploads: [...ticked.uploads] };
}

export async function documentsPicker() {
  const say = words().documents;
  const notices = new Notices();
  const list = el("ul", { class: "documents" });
  const files = el("input", { name: "files", type: "file", multiple: "" });
  const zone = el("fieldset", { class: "drop" }, el("legend", {}, say.title), list, field(say.add, files), el("small", {}, say.hint), notices.element);

  /** @param {string} name */
  const path = (name) => `documents/${encodeURIComponent(name)}`;

  /** @param {keyof typeof ticked} kind @param {string} name */
  function row(kind, name) {
    const box = el("input", { type: "checkbox" });
    box.checked = ticked[kind].has(name);
    box.addEventListener("change", () => (box.checked ? ticked[kind].add(name) : ticked[kind].delete(name)));
    const remove = notices.button(say.remove, () => request(path(name), { method: "DELETE" }).then(load).then(() => files.focus()), "quiet");
    remove.ariaLabel = `${say.remove} ${name}`;
    return el("li", {}, el("label", {}, box, name), kind === "uploads" && remove);
  }

  async function load() {
    /** @type {{collections: string[], uploads: string[]}} */
    const { collections, uploads } = await get("documents");
    ticked.uploads = new Set(uploads.filter((name) => ticked.uploads.has(name)));
    list.replaceChildren(...collections.map((name) => row("collections", name)), ...uploads.map((name) => row("uploads", name)));
  }

  /** One file that is refused does not stop the others. @param {File[]} added */
  async function upload(added) {
    /** @type {string[]} */
    const faults = [];
    for (const file of added) {
      notices.say(say.adding(file.name));
      await request(path(file.name), { method: "PUT", body: file }).then(
        () => ticked.uploads.add(file.name),
        (error) => faults.push(error.message),
      );
    }
    files.value = "";
    await load();
    notices.element.replaceChildren();
    if (faults.length > 0) throw new Error(faults.join("\n"));
  }

  files.addEventListener("change", () => notices.attempt(files, () => upload([...(files.files ?? [])])));
  zone.addEventListener("dragover", (event) => event.preventDefault());
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    const dropped = [...(event.dataTransfer?.files ?? [])];
    notices.attempt(files, () => upload(dropped));
  });
  await load();
  return zone;
}
