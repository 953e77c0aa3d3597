"""Writes rustdoc's types, bounds and generics as Rust that compiles outside their crate."""

from dataclasses import dataclass, replace

from rustdoc import Crate, Json, Release, tagged

# Foreign items that are neither at their crate's root nor, in `std`, one module below it.
FOREIGN_PATHS = {
    ("serde_core", "Serialize"): "serde::Serialize",
    ("serde_core", "Deserialize"): "serde::Deserialize",
    ("serde_core", "DeserializeOwned"): "serde::de::DeserializeOwned",
    ("serde_core", "Error"): "serde::de::value::Error",
    ("rusqlite", "Result"): "Result",
    ("futures_core", "Stream"): "futures::Stream",
    ("axum_core", "IntoResponse"): "axum::response::IntoResponse",
    ("proptest", "Strategy"): "proptest::strategy::Strategy",
}
PRELUDE = {
    "std::boxed::Box",
    "std::clone::Clone",
    "std::cmp::Eq",
    "std::cmp::PartialEq",
    "std::convert::From",
    "std::convert::Into",
    "std::default::Default",
    "std::marker::Copy",
    "std::marker::Send",
    "std::marker::Sized",
    "std::marker::Sync",
    "std::marker::Unpin",
    "std::option::Option",
    "std::result::Result",
    "std::string::String",
    "std::vec::Vec",
}


class Unnameable(Exception):
    """A signature holds an item that has no public path."""


@dataclass(frozen=True)
class Syntax:
    release: Release
    crate: Crate
    self_type: str = "Self"
    # The name to give to elided lifetimes.
    elided: str | None = None
    # Bounds to add to every type parameter.
    extra_bounds: tuple[str, ...] = ()

    def name(self, path: Json) -> str:
        definition = self.crate.definition(path["id"])
        if definition in self.release.public:
            return self.release.public[definition][0]
        if not definition or definition[0].startswith("admiralty"):
            raise Unnameable(path["path"])
        crate, name = definition[0], definition[-1]
        if crate in ("std", "core", "alloc"):
            public = f"std::{definition[1]}::{name}"
            return name if public in PRELUDE else public
        return FOREIGN_PATHS.get((crate, name), f"{crate}::{name}")

    def path(self, path: Json, bindings: tuple[str, ...] = ()) -> str:
        tag, args = tagged(path["args"] or "none")
        if tag == "parenthesized":
            return self.name(path) + self.call(args["inputs"], args["output"])
        parts = [self.argument(arg) for arg in args["args"]] if args else []
        for constraint in args["constraints"] if args else []:
            kind, value = tagged(constraint["binding"])
            is_type = kind == "equality"
            told = f" = {self.argument(value)}" if is_type else f": {self.bounds(value)}"
            parts.append(constraint["name"] + told)
        return self.name(path) + angled([*parts, *bindings])

    def call(self, inputs: list[Json], output: Json) -> str:
        # A function type has its own elision.
        inner = replace(self, elided=None)
        returns = f" -> {inner.type(output)}" if output else ""
        return f"({', '.join(map(inner.type, inputs))}){returns}"

    def argument(self, argument: Json) -> str:
        tag, value = tagged(argument)
        if tag == "lifetime":
            return self.lifetime(value)
        return self.type(value) if tag == "type" else str(value["expr"])

    def lifetime(self, name: str | None) -> str:
        return self.elided if self.elided and name in (None, "'_") else name or ""

    def type(self, node: Json) -> str:
        tag, value = tagged(node)
        match tag:
            case "resolved_path":
                return self.path(value)
            case "generic" | "primitive":
                return {"Self": self.self_type, "never": "!"}.get(value, str(value))
            case "tuple":
                return f"({''.join(self.type(part) + ', ' for part in value)})"
            case "slice":
                return f"[{self.type(value)}]"
            case "array":
                return f"[{self.type(value['type'])}; {value['len']}]"
            case "borrowed_ref":
                target = self.type(value["type"])
                if target.startswith(("dyn ", "impl ")):
                    target = f"({target})"
                mutable = "mut " if value["is_mutable"] else ""
                return f"&{self.lifetime(value['lifetime'])} {mutable}{target}"
            case "dyn_trait":
                parts = [self.trait(trait) for trait in value["traits"]]
                outlives = [self.lifetime(value["lifetime"])] if value["lifetime"] else []
                return "dyn " + " + ".join(parts + outlives)
            case "impl_trait":
                return "impl " + " + ".join([*self.extra_bounds, self.bounds(value)])
            case "function_pointer":
                inputs = [node for _, node in value["sig"]["inputs"]]
                return "fn" + self.call(inputs, value["sig"]["output"])
            case "qualified_path":
                owner = self.type(value["self_type"])
                if value["trait"] and value["trait"]["path"]:
                    owner = f"<{owner} as {self.path(value['trait'])}>"
                return f"{owner}::{value['name']}"
        raise NotImplementedError(f"a type of the kind {tag}")

    def trait(self, bound: Json) -> str:
        binder = angled([param["name"] for param in bound["generic_params"]])
        maybe = "?" if bound.get("modifier") == "maybe" else ""
        return (f"for{binder} " if binder else "") + maybe + self.path(bound["trait"])

    def bounds(self, bounds: list[Json]) -> str:
        parts = []
        for tag, value in map(tagged, bounds):
            if tag == "trait_bound":
                parts.append(self.trait(value))
            elif tag == "outlives":
                parts.append(self.lifetime(value))
            else:
                parts.append(f"use<{', '.join(tagged(captured)[1] for captured in value)}>")
        return " + ".join(parts)

    def parameters(self, generics: Json) -> list[str]:
        """Their declarations. An `impl Trait` argument is written where it stands."""
        declared = []
        for param in named(generics):
            tag, value = tagged(param["kind"])
            if tag == "const":
                declared.append(f"const {param['name']}: {self.type(value['type'])}")
                continue
            if tag == "lifetime":
                bounds = value["outlives"]
            else:
                bounds = [*self.extra_bounds, self.bounds(value["bounds"])]
            told = " + ".join(filter(None, bounds))
            declared.append(param["name"] + (f": {told}" if told else ""))
        return declared

    def predicates(self, generics: Json) -> list[str]:
        return [
            f"{self.type(value['type'])}: {self.bounds(value['bounds'])}"
            if tag == "bound_predicate"
            else f"{value['lifetime']}: {' + '.join(value['outlives'])}"
            for tag, value in map(tagged, generics["where_predicates"])
        ]


def named(generics: Json) -> list[Json]:
    return [
        param
        for param in generics["params"]
        if param["name"] != "'_" and not tagged(param["kind"])[1].get("is_synthetic")
    ]


def angled(parts: list[str]) -> str:
    return f"<{', '.join(parts)}>" if parts else ""


@dataclass(frozen=True)
class Scope:
    """The generic parameters and `where` clauses of a function."""

    parameters: tuple[str, ...] = ()
    predicates: tuple[str, ...] = ()

    def within(self, syntax: Syntax, generics: Json) -> "Scope":
        return Scope(
            (*self.parameters, *syntax.parameters(generics)),
            (*self.predicates, *syntax.predicates(generics)),
        )

    def naming(self, lifetime: str) -> "Scope":
        return replace(self, parameters=(lifetime, *self.parameters))

    def function(self, name: str, inputs: list[str], output: str | None, body: str) -> str:
        lifetimes_first = sorted(self.parameters, key=lambda param: not param.startswith("'"))
        returns = f" -> {output}" if output else ""
        where = f" where {', '.join(self.predicates)}" if self.predicates else ""
        return (
            f"fn {name}{angled(lifetimes_first)}({', '.join(inputs)}){returns}{where} {{ {body} }}"
        )
