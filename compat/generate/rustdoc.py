"""A release's crates as rustdoc's JSON describes them, and the public paths to their items."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = Any

FORMAT_VERSION = 57


def tagged(value: Json) -> tuple[str, Json]:
    """The name and the contents of an enum's variant, as serde writes one."""
    if isinstance(value, str):
        return value, None
    ((tag, contents),) = value.items()
    return tag, contents


class Crate:
    def __init__(self, file: Path) -> None:
        self.json = json.loads(file.read_text())
        if self.json["format_version"] != FORMAT_VERSION:
            raise SystemExit(f"{file} is not in format {FORMAT_VERSION}: use Rust 1.95")
        root = self.item(self.json["root"])
        self.name: str = root["name"]
        self.exports = sorted(self._exports(root, self.name))

    def item(self, item_id: int) -> Json:
        """None for an item that is private, hidden or from another crate."""
        return self.json["index"].get(str(item_id))

    def items(self, ids: list[int | None]) -> list[Json]:
        found = (self.item(item_id) for item_id in ids if item_id is not None)
        return [item for item in found if item]

    def definition(self, item_id: int) -> tuple[str, ...]:
        """Where an item is defined, which may be a private module. Empty if rustdoc left it out."""
        return tuple(self.json["paths"].get(str(item_id), {}).get("path", ()))

    def impls(self) -> list[Json]:
        """The crate's own, with the auto traits, in the order of the source."""
        items = (item for item in self.json["index"].values() if item["crate_id"] == 0)
        impls = (item for item in items if "impl" in item["inner"])
        own = (item for item in impls if not item["inner"]["impl"]["blanket_impl"])
        return [item["inner"]["impl"] for item in sorted(own, key=lambda item: item["id"])]

    def _exports(self, module: Json, prefix: str) -> Iterator[tuple[str, int]]:
        for item in self.items(module["inner"]["module"]["items"]):
            name, target = item["name"], item["id"]
            if use := item["inner"].get("use"):
                name, target = use["name"], use["id"]
                if use["is_glob"]:
                    yield from self._exports(self.item(target), prefix)
                    continue
            yield f"{prefix}::{name}", target
            if (inner := self.item(target)) and "module" in inner["inner"]:
                yield from self._exports(inner, f"{prefix}::{name}")


class Release:
    def __init__(self, folder: Path) -> None:
        self.crates = [Crate(file) for file in sorted(folder.glob("admiralty*.json"))]
        if not self.crates:
            raise SystemExit(f"{folder} holds no rustdoc JSON")
        # For each definition, its first public path in its own crate, and the item.
        self.public: dict[tuple[str, ...], tuple[str, Json]] = {}
        for crate in self.crates:
            for path, item_id in crate.exports:
                if (item := crate.item(item_id)) and item["crate_id"] == 0:
                    self.public.setdefault(crate.definition(item_id), (path, item))
