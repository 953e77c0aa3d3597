"""Rust that uses each public item of one crate in every way that the release allowed."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from rustdoc import Crate, Json, Release, tagged
from syntax import Scope, Syntax, Unnameable, angled, named

# Traits that stable Rust cannot name in a bound, or that only a derive macro uses.
UNCHECKED_TRAITS = {
    "ComposeSchema",
    "Drop",
    "Freeze",
    "StructuralPartialEq",
    "TrivialClone",
    "UnsafeUnpin",
}
# Rustdoc does not say whether a future is `Send`. These were not.
LOCAL_FUTURES = {"<admiralty_worker::Cluster>::work"}


class Uses:
    def __init__(self, release: Release, crate: Crate) -> None:
        self.release, self.crate = release, crate
        self.syntax = Syntax(release, crate)
        self.names: Counter[str] = Counter()

    def all(self) -> Iterator[str]:
        yield "\n".join(f"use {path} as _;" for path, _ in self.crate.exports)
        for path, item_id in self.crate.exports:
            if found := self.release.public.get(self.crate.definition(item_id)):
                home, item = found
                yield from self.item(path, item) if path == home else self.alias(path, home, item)
        traits: dict[tuple[Scope, str], list[str]] = {}
        for impl in self.crate.impls():
            try:
                scope, owner = self.owner(impl)
            except Unnameable:
                # Rustdoc keeps the impls of a type that only a hidden `pub use` exports.
                continue
            if not impl["trait"]:
                syntax = replace(self.syntax, self_type=owner)
                for member in self.crate.items(impl["items"]):
                    yield from self.member(syntax, scope, owner, f"<{owner}>", member)
            elif bound := self.bound(impl, owner):
                traits.setdefault((scope, owner), []).append(bound)
        for (scope, owner), bounds in traits.items():
            yield self.implements(scope, owner, sorted(bounds))

    def name(self, owner: str, what: str) -> str:
        """A function name that tells the reader of a compiler error what broke."""
        name = "_".join([*re.findall(r"\w+", owner.split("<")[0].split("+")[0])[-1:], what])
        self.names[name] += 1
        return name if self.names[name] == 1 else f"{name}_{self.names[name]}"

    def item(self, path: str, item: Json) -> Iterator[str]:
        kind, inner = tagged(item["inner"])
        match kind:
            case "function":
                yield from self.calls(self.syntax, Scope(), path, self.name(path, "call"), inner)
            case "constant":
                yield f"const _: {self.syntax.type(inner['type'])} = {path};"
            case "static":
                output = f"&'static {self.syntax.type(inner['type'])}"
                yield Scope().function(self.name(path, "read"), [], output, f"&{path}")
            case "type_alias":
                yield self.same(path, inner["generics"], self.syntax.type(inner["type"]))
            case "struct":
                yield from self.struct(path, item)
            case "enum":
                yield from self.enum(path, item)
            case "trait":
                yield from self.trait(path, inner)
            case "module":
                pass
            case _:
                raise NotImplementedError(f"{path} is a {kind}")

    def alias(self, path: str, home: str, item: Json) -> Iterator[str]:
        """A re-export must stay the same item, and not only keep the name."""
        kind, inner = tagged(item["inner"])
        if kind in ("struct", "enum", "type_alias"):
            yield self.same(path, inner["generics"], applied(home, inner["generics"]))
        elif kind == "trait":
            yield self.implements(Scope((f"Implementor: {path}",)), "Implementor", [home])
        elif kind != "module":
            body = f"let mut item = {home}; item = {path};"
            yield Scope().function(self.name(path, "same"), [], None, body)

    def same(self, path: str, generics: Json, other: str) -> str:
        inputs = [f"value: *const {applied(path, generics)}"]
        scope = Scope().within(self.syntax, generics)
        return scope.function(self.name(path, "same"), inputs, f"*const {other}", "value")

    def calls(
        self, syntax: Syntax, scope: Scope, callee: str, name: str, function: Json
    ) -> Iterator[str]:
        """A wrapper with the released signature, and for a future one that needs it `Send`."""
        yield self.call(syntax, scope, callee, name, function)
        if function["header"]["is_async"] and callee not in LOCAL_FUTURES:
            sendable = replace(syntax, extra_bounds=("Send", "Sync"))
            yield self.call(sendable, scope, callee, f"{name}_is_send", function)

    def call(self, syntax: Syntax, scope: Scope, callee: str, name: str, function: Json) -> str:
        signature, generics = function["sig"], function["generics"]
        scope = scope.within(syntax, generics)
        names = [argument(index, told) for index, (told, _) in enumerate(signature["inputs"])]
        types = [syntax.type(node) for _, node in signature["inputs"]]
        returning = replace(syntax, extra_bounds=())
        if names[:1] == ["this"] and (borrow := signature["inputs"][0][1].get("borrowed_ref")):
            # Only in a method does the result borrow from the first argument unasked.
            returning = replace(returning, elided=borrow["lifetime"] or "'this")
            types[0] = returning.type(signature["inputs"][0][1])
            scope = scope if borrow["lifetime"] else scope.naming("'this")
        output = returning.type(signature["output"]) if signature["output"] else None
        if syntax.extra_bounds:
            output = "impl Send"
        elif function["header"]["is_async"]:
            output = f"impl Future<Output = {output or '()'}>"
        explicit = angled([p["name"] for p in named(generics) if "lifetime" not in p["kind"]])
        body = f"{callee}{'::' if explicit else ''}{explicit}({', '.join(names)})"
        inputs = [f"{name}: {told}" for name, told in zip(names, types, strict=True)]
        constness = "const " if function["header"]["is_const"] else ""
        return constness + scope.function(name, inputs, output, body)

    def fields(self, owner: str, shape: Json) -> tuple[dict[str, str], bool]:
        """The public fields with their types, and whether there are no others."""
        tag, value = tagged(shape)
        ids = value if tag == "tuple" else value["fields"] if value else []
        is_whole = (
            None not in ids if tag == "tuple" else not (value and value["has_stripped_fields"])
        )
        syntax = replace(self.syntax, self_type=owner)
        fields = self.crate.items(ids)
        return {f["name"]: syntax.type(f["inner"]["struct_field"]) for f in fields}, is_whole

    def literal(self, scope: Scope, owner: str, path: str, item: Json) -> Iterator[str]:
        shape = tagged(item["inner"])[1]["kind"]
        fields, is_whole = self.fields(owner, shape)
        if is_whole and is_exhaustive(item):
            inputs = [f"{binding(field)}: {told}" for field, told in fields.items()]
            body = pattern(path, shape, list(fields), is_whole=True)
            yield scope.function(self.name(path, "literal"), inputs, owner, body)

    def struct(self, path: str, item: Json) -> Iterator[str]:
        inner = item["inner"]["struct"]
        owner = applied(path, inner["generics"])
        scope = Scope().within(self.syntax, inner["generics"])
        fields, _ = self.fields(owner, inner["kind"])
        if fields:
            # A raw pointer, since a reference would coerce through `Deref`.
            reads = (f"let _: *const {told} = &value.{field};" for field, told in fields.items())
            inputs = [f"value: &{owner}"]
            yield scope.function(self.name(path, "fields"), inputs, None, " ".join(reads))
        yield from self.literal(scope, owner, path, item)

    def enum(self, path: str, item: Json) -> Iterator[str]:
        inner = item["inner"]["enum"]
        owner = applied(path, inner["generics"])
        scope = Scope().within(self.syntax, inner["generics"])
        arms = []
        for variant in self.crate.items(inner["variants"]):
            name, details = f"{path}::{variant['name']}", variant["inner"]["variant"]
            fields, is_whole = self.fields(owner, details["kind"])
            shown = pattern(
                name, details["kind"], list(fields), is_whole and is_exhaustive(variant)
            )
            reads = (f"let _: *const {told} = {binding(field)};" for field, told in fields.items())
            arms.append(f"{shown} => {{ {' '.join(reads)} }}")
            if fields:
                yield from self.literal(scope, owner, name, variant)
            if details["discriminant"]:
                yield f"const _: () = assert!({name} as i128 == {details['discriminant']['value']});"
        if inner["has_stripped_variants"] or not is_exhaustive(item):
            arms.append("_ => {}")
        body = f"match value {{ {' '.join(arms)} }}"
        yield scope.function(self.name(path, "variants"), [f"value: &{owner}"], None, body)

    def trait(self, path: str, trait: Json) -> Iterator[str]:
        members = self.crate.items(trait["items"])
        required = [member for member in members if is_required(member)]
        for kind, chosen in {"required": required, "overriding": members}.items():
            name = self.name(path, kind)
            body = "\n".join(map(self.definition, chosen))
            yield f"struct {name};\n\nimpl {path} for {name} {{ {body} }}"
        scope, syntax = (
            Scope((f"Implementor: {path}",)),
            replace(self.syntax, self_type="Implementor"),
        )
        if trait["bounds"]:
            yield self.implements(scope, "Implementor", [syntax.bounds(trait["bounds"])])
        if trait["is_dyn_compatible"]:
            types = [f"{m['name']} = String" for m in members if "assoc_type" in m["inner"]]
            yield self.implements(Scope(), f"dyn {path}{angled(types)}", [path])
        for member in members:
            yield from self.member(syntax, scope, path, f"<Implementor as {path}>", member)

    def definition(self, member: Json) -> str:
        """A trait's member as an implementor writes it. Nothing here is ever run."""
        name, (kind, inner) = member["name"], tagged(member["inner"])
        if kind == "assoc_type":
            return f"type {name} = String;"
        if kind == "assoc_const":
            return f"const {name}: {self.syntax.type(inner['type'])} = unreachable!();"
        inputs = [
            f"{'self' if told == 'self' else '_'}: {self.syntax.type(node)}"
            for told, node in inner["sig"]["inputs"]
        ]
        output = self.syntax.type(inner["sig"]["output"]) if inner["sig"]["output"] else None
        scope = Scope().within(self.syntax, inner["generics"])
        asyncness = "async " if inner["header"]["is_async"] else ""
        return asyncness + scope.function(name, inputs, output, "unreachable!()")

    def owner(self, impl: Json) -> tuple[Scope, str]:
        owner = replace(self.syntax, elided="'owner").type(impl["for"])
        if owner.startswith("dyn ") and "'" not in owner:
            owner += " + 'static"
        scope = Scope().within(replace(self.syntax, self_type=owner), impl["generics"])
        return scope.naming("'owner") if "'owner" in owner else scope, owner

    def member(
        self, syntax: Syntax, scope: Scope, owner: str, prefix: str, member: Json
    ) -> Iterator[str]:
        kind, inner = tagged(member["inner"])
        name, path = self.name(owner, member["name"]), f"{prefix}::{member['name']}"
        if kind == "function":
            yield from self.calls(syntax, scope, path, name, inner)
        elif kind == "assoc_const":
            output = replace(syntax, elided="'static").type(inner["type"])
            yield scope.function(name, [], output, path)
        elif inner["bounds"]:
            output = f"impl {syntax.bounds(inner['bounds'])}"
            yield scope.function(name, [f"value: {path}"], output, "value")

    def bound(self, impl: Json, owner: str) -> str | None:
        if impl["is_negative"] or impl["trait"]["path"].split("::")[-1] in UNCHECKED_TRAITS:
            return None
        syntax = replace(self.syntax, self_type=owner, elided="'static")
        bindings = tuple(
            f"{member['name']} = {syntax.type(member['inner']['assoc_type']['type'])}"
            for member in self.crate.items(impl["items"])
            if "assoc_type" in member["inner"]
        )
        return syntax.path(impl["trait"], bindings)

    def implements(self, scope: Scope, owner: str, bounds: list[str]) -> str:
        output = f"Box<impl ?Sized + {' + '.join(bounds)}>"
        return scope.function(self.name(owner, "traits"), [f"value: Box<{owner}>"], output, "value")


def applied(path: str, generics: Json) -> str:
    return path + angled([param["name"] for param in named(generics)])


def argument(index: int, name: str) -> str:
    if name == "self":
        return "this"
    return name if name.isidentifier() and name != "_" else f"argument_{index}"


def binding(field: str) -> str:
    return f"field_{field}" if field.isdigit() else field


def pattern(path: str, shape: Json, fields: list[str], is_whole: bool) -> str:
    """A struct or a variant with a name for each field. If whole, it is an expression too."""
    if not is_whole:
        return f"{path} {{ {''.join(f'{field}: {binding(field)}, ' for field in fields)}.. }}"
    if isinstance(shape, str):
        return path
    names = ", ".join(map(binding, fields))
    return f"{path}({names})" if "tuple" in shape else f"{path} {{ {names} }}"


def is_exhaustive(item: Json) -> bool:
    return "non_exhaustive" not in item["attrs"]


def is_required(member: Json) -> bool:
    kind, inner = tagged(member["inner"])
    return not inner[{"function": "has_body", "assoc_const": "value", "assoc_type": "type"}[kind]]
