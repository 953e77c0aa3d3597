//! Takes out of a page whatever a person who opens it would not see.

use dom_query::{Document as Dom, NodeRef};

use super::stylesheet::{Style, Stylesheet};
use crate::ReadError;
use crate::allowance::{check_markup, check_time};

const NEVER_TEXT: [&str; 16] = [
    "annotation",
    "audio",
    "canvas",
    "datalist",
    "iframe",
    "noembed",
    "noframes",
    "noscript",
    "object",
    "rp",
    "rt",
    "script",
    "style",
    "svg",
    "template",
    "video",
];

/// Classes that mean "hidden" in the common style sheets, which a page only links to.
const HIDING_CLASSES: [&str; 10] = [
    "d-none",
    "element-invisible",
    "hidden",
    "is-hidden",
    "screen-reader-only",
    "screen-reader-text",
    "sr-only",
    "u-visually-hidden",
    "visually-hidden",
    "visuallyhidden",
];

/// The ways of hiding that pass to an element's children, which may undo them.
#[derive(Clone, Copy, Default)]
struct Inherited {
    invisible: bool,
    tiny: bool,
}

pub(super) fn remove(dom: &Dom) -> Result<(), ReadError> {
    let sheet = Stylesheet::of(dom);
    // Rules may depend on siblings, so nothing goes until all are judged.
    let mut unseen = Vec::new();
    let mut pending = vec![(dom.root(), Inherited::default(), 0)];
    while let Some((parent, inherited, depth)) = pending.pop() {
        // Later steps recurse.
        check_markup(depth, 1, "elements nested in one another")?;
        for node in parent.children_it(false) {
            if !node.is_element() {
                if node.is_comment() || inherited.invisible || inherited.tiny {
                    unseen.push(node);
                }
                continue;
            }
            // A page that hides itself whole does so only until it has loaded.
            if depth < 2 {
                pending.push((node, inherited, depth + 1));
                continue;
            }
            let style = sheet.style_of(&node, may_hide)?;
            check_time()?;
            if is_hidden_by_markup(&node) || is_hidden_by(&style) {
                unseen.push(node);
            } else {
                pending.push((node, inherited.under(&style), depth + 1));
            }
        }
    }
    unseen.iter().for_each(NodeRef::remove_from_parent);
    Ok(())
}

impl Inherited {
    fn under(self, style: &Style) -> Self {
        let visibility = style.get("visibility").filter(|value| *value != "inherit");
        let is_relative =
            |size: &str| size.ends_with('%') || size.ends_with("em") && !size.ends_with("rem");
        Self {
            invisible: visibility.map_or(self.invisible, |value| may_hide("visibility", value)),
            tiny: style.get("font-size").map_or(self.tiny, |size| {
                may_hide("font-size", size) || self.tiny && is_relative(size)
            }),
        }
    }
}

fn is_hidden_by_markup(node: &NodeRef) -> bool {
    let name = node.node_name().unwrap_or_default();
    let classes = node.class().unwrap_or_default();
    let shows_when_wide = |class: &str| {
        let breakpoints = [
            "sm:", "md:", "lg:", "xl:", "d-sm-", "d-md-", "d-lg-", "d-xl-",
        ];
        breakpoints.iter().any(|start| class.starts_with(start))
    };
    NEVER_TEXT.contains(&&*name)
        || &*name == "dialog" && !node.has_attr("open")
        // A folded section opens when the reader searches the page.
        || node.attr("hidden").is_some_and(|how| &*how != "until-found")
        || classes.split_whitespace().any(|class| HIDING_CLASSES.contains(&class))
            && !classes.split_whitespace().any(shows_when_wide)
}

/// Whether a declaration hides text, perhaps only together with another.
fn may_hide(property: &str, value: &str) -> bool {
    match property {
        "display" => value == "none",
        "visibility" => matches!(value, "hidden" | "collapse"),
        "opacity" => value.parse::<f32>().is_ok_and(|opacity| opacity < 0.05),
        "font-size" | "width" | "height" | "max-width" | "max-height" => {
            pixels(value).is_some_and(|size| size <= 1.0)
        }
        "left" | "top" | "right" | "margin-left" | "text-indent" => {
            pixels(value).is_some_and(|offset| offset <= -999.0 || offset >= 5_000.0)
        }
        "clip" => value.strip_prefix("rect(").is_some_and(|edges| {
            let mut edges = edges.split([' ', ',', ')']).filter(|edge| !edge.is_empty());
            edges.all(|edge| may_hide("width", edge))
        }),
        "clip-path" => matches!(value, "inset(50%)" | "inset(100%)" | "circle(0)"),
        "text-decoration" | "text-decoration-line" => value.contains("line-through"),
        "transform" => value == "scale(0)",
        _ => false,
    }
}

fn is_hidden_by(style: &Style) -> bool {
    let hides = |property| {
        style
            .get(property)
            .is_some_and(|value| may_hide(property, value))
    };
    let any = |properties: &[&'static str]| properties.iter().any(|&property| hides(property));
    let has = |properties: &[&str]| {
        properties
            .iter()
            .any(|&property| style.contains_key(property))
    };
    let is = |property, values: &[&str]| {
        style
            .get(property)
            .is_some_and(|it| values.contains(&&**it))
    };
    let background = style.get("background-color").or(style.get("background"));

    any(&["display", "clip", "clip-path", "transform", "text-indent", "margin-left"])
        // What is struck out is seen, but its author took it back.
        || any(&["text-decoration", "text-decoration-line"])
        // Text that fades in starts out clear.
        || hides("opacity") && !has(&["animation", "transition", "transform"])
        || any(&["left", "top", "right"]) && is("position", &["absolute", "fixed", "relative"])
        // A box of fixed proportions takes its height from its padding.
        || any(&["width", "height", "max-width", "max-height"])
            && is("overflow", &["hidden", "clip"])
            && !has(&["padding-top", "padding-bottom"])
        || background.is_some_and(|it| it != "inherit" && style.get("color") == Some(it))
}

fn pixels(length: &str) -> Option<f32> {
    let number = length.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
    let scale = match &length[number.len()..] {
        "" | "px" | "pt" | "%" => 1.0,
        _ => 16.0,
    };
    number.parse::<f32>().ok().map(|number| number * scale)
}
