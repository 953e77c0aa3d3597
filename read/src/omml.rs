//! The equations of Word and PowerPoint on one line.

use roxmltree::Node;

use crate::formula::{append, fraction, root, scripted};
use crate::xml::{attribute, child, children, name, outermost};

/// An equation or a part of one, without the runs that are `withdrawn`.
pub(crate) fn text(node: Node, withdrawn: &dyn Fn(Node) -> bool) -> String {
    let (mut written, mut is_open) = (String::new(), false);
    for inner in node.children().filter(Node::is_element) {
        let part = element(inner, withdrawn);
        if part.is_empty() {
            continue;
        }
        // One number may be several runs, of which only the last bears its power.
        if is_open && matches!(name(inner), "r" | "ins" | "sSup" | "sSub" | "sSubSup") {
            written.push_str(&part);
        } else {
            append(&mut written, &part);
        }
        is_open = matches!(name(inner), "r" | "ins");
    }
    written
}

fn element(node: Node, withdrawn: &dyn Fn(Node) -> bool) -> String {
    let part = |wanted| child(node, wanted).map_or_else(String::new, |it| text(it, withdrawn));
    let all = |wanted| Vec::from_iter(children(node, wanted).map(|it| element(it, withdrawn)));
    let setting = |wanted, usual| {
        let settings = child(node, &format!("{}Pr", name(node)));
        let stated = settings.and_then(|it| attribute(child(it, wanted)?, "val"));
        stated.unwrap_or(usual)
    };
    match name(node) {
        "r" if withdrawn(node) => String::new(),
        "r" => outermost(node, &["t"])
            .iter()
            .filter_map(Node::text)
            .collect(),
        "f" if setting("type", "") == "noBar" => format!("{}, {}", part("num"), part("den")),
        "f" => fraction(&part("num"), &part("den")),
        "rad" => root(&part("deg"), &part("e")),
        "sSup" | "sSub" | "sSubSup" => scripted(&part("e"), &part("sub"), &part("sup")),
        "sPre" => scripted("", &part("sub"), &part("sup")) + " " + &part("e"),
        "limLow" => scripted(&part("e"), &part("lim"), ""),
        "limUpp" => scripted(&part("e"), "", &part("lim")),
        "nary" => scripted(setting("chr", "∫"), &part("sub"), &part("sup")) + " " + &part("e"),
        "acc" => part("e") + setting("chr", "\u{302}"),
        "bar" => part("e") + "\u{305}",
        "d" => {
            let inside = all("e").join(setting("sepChr", "|"));
            [setting("begChr", "("), &inside, setting("endChr", ")")].concat()
        }
        "eqArr" => all("e").join("; "),
        "m" => all("mr").join("; "),
        "mr" => all("e").join(", "),
        "del" | "moveFrom" => String::new(),
        _ => text(node, withdrawn),
    }
}
