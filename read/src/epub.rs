//! EPUB books.

use std::collections::HashMap;
use std::sync::LazyLock;

use admiralty_core::Document;
use regex::Regex;

use crate::package::{Package, describe, missing, resolved};
use crate::prose::Prose;
use crate::room::Room;
use crate::xml::{attribute, descendants, parse};
use crate::{ReadError, html, pattern};

/// XHTML closes `<title/>` at once, where an HTML parser would take all the rest for its inside.
static SELF_CLOSED: LazyLock<Regex> = LazyLock::new(|| pattern(r"<([\w:]+)((?:\s[^<>]*)?)/>"));

pub(crate) fn read(bytes: &[u8], room: &Room) -> Result<Document, ReadError> {
    let mut package = Package::open(bytes, room.limit(), "Office", "epub")?;
    let mut listed = |part, element, key| {
        let paths = package.parsed(part, |root| {
            let stated = descendants(root, element).filter_map(|it| attribute(it, key));
            Vec::from_iter(stated.map(|path| resolved("", path)))
        });
        paths.map(Option::unwrap_or_default)
    };
    let locked = listed("META-INF/encryption.xml", "CipherReference", "URI")?;
    let roots = listed("META-INF/container.xml", "rootfile", "full-path")?;
    let root = roots
        .first()
        .ok_or_else(|| missing("its list of chapters"))?;
    let contents = package.required(root)?;
    let contents = parse(&contents)?;
    let items = descendants(contents.root(), "item").map(|it| (attribute(it, "id"), it));
    let mut items = HashMap::<_, _>::from_iter(items);

    let (mut prose, mut omissions) = (Prose::default(), Vec::new());
    for entry in descendants(contents.root(), "itemref") {
        let Some(item) = items.remove(&attribute(entry, "idref")) else {
            continue;
        };
        let stated = |key| attribute(item, key).unwrap_or_default();
        if stated("properties").split(' ').any(|it| it == "nav")
            || stated("media-type").starts_with("image/")
        {
            continue;
        }
        let path = resolved(root, stated("href"));
        if locked.contains(&path) {
            return Err(ReadError::Encrypted);
        }
        let Some(chapter) = package.bytes(&path)? else {
            omissions.push(format!("its chapter {path} is missing"));
            continue;
        };
        let chapter = html::decoded(&chapter, None);
        let chapter = SELF_CLOSED
            .replace_all(&chapter, "<$1$2></$1>")
            .replace("</br>", "");
        prose.0.extend(html::whole(&chapter, room)?.0);
    }
    let mut document = prose.into_titled();
    describe(&mut document, contents.root());
    document.omissions = omissions;
    Ok(document)
}
