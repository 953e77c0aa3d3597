//! MathML on one line.

use dom_query::NodeRef;

use crate::formula::{append, fraction, root, scripted};

pub(super) fn local_name(node: &NodeRef) -> String {
    let name = node.node_name().unwrap_or_default();
    name.rsplit(':').next().unwrap_or_default().to_owned()
}

pub(super) fn text(node: &NodeRef) -> String {
    let name = local_name(node);
    let parts = Vec::from_iter(node.element_children().iter().map(text));
    let part = |at: usize| parts.get(at).map_or("", String::as_str);
    let in_turn = || {
        parts.iter().fold(String::new(), |mut all, part| {
            append(&mut all, part);
            all
        })
    };
    match &*name {
        "annotation" | "annotation-xml" | "mphantom" => String::new(),
        "mspace" => " ".to_owned(),
        "mtext" => node.text().to_string(),
        "msup" | "mover" => scripted(part(0), "", part(1)),
        "msub" | "munder" => scripted(part(0), part(1), ""),
        "msubsup" | "munderover" => scripted(part(0), part(1), part(2)),
        "mfrac" => fraction(part(0), part(1)),
        "msqrt" => root("", &in_turn()),
        "mroot" => root(part(1), part(0)),
        "mfenced" => {
            let fence = |side, usual: &str| node.attr(side).unwrap_or_else(|| usual.into());
            let (open, close) = (fence("open", "("), fence("close", ")"));
            format!("{open}{}{close}", parts.join(", "))
        }
        "mtable" => parts.join("; "),
        "mtr" => parts.join(" "),
        // These are the invisible signs for "times" and "of".
        _ if parts.is_empty() => node
            .text()
            .trim()
            .replace(|c| matches!(c, '\u{2061}'..='\u{2064}'), ""),
        _ => in_turn(),
    }
}
