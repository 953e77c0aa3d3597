//! Parses HTML a piece at a time, so that limits apply while it is read.

use std::iter::successors;
use std::sync::LazyLock;

use dom_query::{Document as Dom, NodeRef};
use html5ever::tendril::TendrilSink;
use html5ever::tree_builder::TreeBuilderOpts;
use html5ever::{ParseOpts, parse_document};
use regex::Regex;

use crate::allowance::{check_markup, check_time};
use crate::{ReadError, pattern};

const PIECE_BYTES: usize = 8_192;
/// A longer page has text of its own, whatever it refreshes to.
const LONGEST_REFRESHING_PAGE: usize = 16_384;
/// A later refresh is a timeout or a slide show.
const LONGEST_REFRESH_SECONDS: f32 = 5.0;

/// The parser's time grows with the square of a tag's attributes. Only a long tag can have many.
static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"<[a-zA-Z](?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*"#));
static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"[^\s/=]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|\S*))?"#));
static SCRIPT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?is)<script(\s[^>]{0,500})?>.*?</script"));
static REFRESH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)^\s*([\d.]+)\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)"#));

pub(super) fn parse(html: &str) -> Result<Dom, ReadError> {
    for tag in SCRIPT
        .split(html)
        .flat_map(|markup| TAG.find_iter(markup))
        .filter(|tag| tag.len() > PIECE_BYTES)
    {
        check_markup(
            ATTRIBUTE.find_iter(tag.as_str()).count(),
            5,
            "attributes on one element",
        )?;
    }
    let tree_builder = TreeBuilderOpts {
        scripting_enabled: false,
        ..TreeBuilderOpts::default()
    };
    let mut parser = parse_document(
        Dom::default(),
        ParseOpts {
            tree_builder,
            ..ParseOpts::default()
        },
    );
    let mut rest = html;
    while !rest.is_empty() {
        let piece;
        (piece, rest) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
        parser.process(piece.into());
        let open = successors(Some(parser.tokenizer.sink.sink.root()), NodeRef::last_child);
        check_markup(open.count(), 1, "elements nested in one another")?;
        check_time()?;
    }
    Ok(parser.finish())
}

/// Where a page sends its reader at once, with a `meta` refresh.
pub fn refresh_target(bytes: &[u8]) -> Option<String> {
    let html = Some(bytes)
        .filter(|bytes| bytes.len() <= LONGEST_REFRESHING_PAGE)
        .map(String::from_utf8_lossy)?;
    let dom = parse(&html).ok()?;
    dom.select("noscript").remove();
    let content = dom.select("meta[http-equiv=refresh i]").attr("content")?;
    let (_, [seconds, target]) = REFRESH.captures(&content)?.extract();
    (seconds.parse::<f32>().ok()? <= LONGEST_REFRESH_SECONDS).then(|| target.trim().to_owned())
}
