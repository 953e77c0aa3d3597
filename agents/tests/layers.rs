//! Each folder imports only from those before it in `lib.rs`, and no files import each other in a circle.
#![cfg(test)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

/// For each module, such as `plan::rules`, the others that its code names.
type Imports = BTreeMap<String, BTreeSet<String>>;

fn read_modules(folder: &Path, prefix: &str, sources: &mut BTreeMap<String, String>) {
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let name = path.file_stem().unwrap().to_str().unwrap();
        match name {
            "lib" | "testing" | "tests" => {}
            _ if path.is_dir() => read_modules(&path, &format!("{prefix}{name}::"), sources),
            _ => {
                let module = if name == "mod" {
                    prefix.trim_end_matches(':').to_owned()
                } else {
                    format!("{prefix}{name}")
                };
                let source = fs::read_to_string(&path).unwrap();
                sources.insert(
                    module,
                    source.split("#[cfg(test)]").next().unwrap().to_owned(),
                );
            }
        }
    }
}

fn imports(sources: &BTreeMap<String, String>) -> Imports {
    let path = Regex::new(r"\b(?:crate|super)\b((?:::\w+)*)").unwrap();
    let of = |(module, source): (&String, &String)| {
        let code = source
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        let code = code
            .collect::<String>()
            .replace("pub(crate)", "")
            .replace("pub(super)", "");
        let named = path.captures_iter(&code).map(|found| {
            // Any other spelling would hide an import from this test.
            let known = sources.keys().filter(|other| {
                format!("{}::", &found[0]).starts_with(&format!("crate::{other}::"))
            });
            known
                .max()
                .unwrap_or_else(|| {
                    panic!("{module}: spell `{}` as `crate::folder::file`", &found[0])
                })
                .clone()
        });
        (module.clone(), named.collect())
    };
    sources.iter().map(of).collect()
}

/// What is left when modules that import nothing are taken away, again and again.
fn in_circles(mut imports: Imports) -> Vec<String> {
    while let Some(leaf) = imports
        .iter()
        .find(|(_, named)| named.iter().all(|other| !imports.contains_key(other)))
    {
        imports.remove(&leaf.0.clone());
    }
    imports.into_keys().collect()
}

#[test]
fn imports_run_one_way() {
    let mut sources = BTreeMap::new();
    read_modules(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
        "",
        &mut sources,
    );
    let lines = include_str!("../src/lib.rs").lines();
    let layers =
        Vec::from_iter(lines.filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')));
    let layer = |module: &str| {
        layers
            .iter()
            .position(|&layer| module.split("::").next() == Some(layer))
            .unwrap()
    };
    let imports = imports(&sources);
    assert!(imports["run::advance"].contains("run::course"));
    for (module, named) in &imports {
        for other in named {
            assert!(
                layer(other) <= layer(module),
                "{module} imports {other}, which comes after it"
            );
        }
    }
    assert_eq!(in_circles(imports), [""; 0]);
}

#[test]
fn a_circle_is_found() {
    let sources = [
        ("a", "use crate::b::B;"),
        ("b", "fn b() { crate::a::a() }"),
        ("c", ""),
    ];
    let sources = sources.map(|(module, source)| (module.to_owned(), source.to_owned()));
    assert_eq!(in_circles(imports(&sources.into())), ["a", "b"]);
}
