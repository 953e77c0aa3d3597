//! Web pages.
//!
//! What a browser would not show is taken out first, so that no later step can quote it. The rest
//! is cut into blocks, and the extractor only chooses among them.

mod blocks;
mod cited;
mod date;
mod hidden;
mod main_text;
mod mathml;
mod metadata;
mod parse;
mod stylesheet;

use std::borrow::Cow;
use std::sync::LazyLock;

use admiralty_core::Document;
use encoding_rs::{Encoding, UTF_8};
use regex::Regex;

use super::prose::{Prose, weight};
use super::room::Room;
use super::{ReadError, pattern, walls};
pub(super) use cited::cited;
use metadata::Metadata;
use parse::parse;
pub use parse::refresh_target;

/// How far into a page its encoding is sought. Browsers look past the standard's 1,024 bytes too.
const HEAD_BYTES: usize = 65_536;

/// So many letters in hidden paragraphs are a text that waits for a script to show it.
const HIDDEN_ARTICLE: usize = 500;

static DECLARED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?is)<!--.*?-->|<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?\s*([\w:.-]+)"#,
    )
});

/// Reads a page, whose server may have stated its `encoding`.
pub(super) fn read(
    bytes: &[u8],
    encoding: Option<&'static Encoding>,
    url: &str,
    room: &Room,
) -> Result<Document, ReadError> {
    let html = decoded(bytes, encoding);
    let garbled = html.matches([char::REPLACEMENT_CHARACTER, '\0']).count();
    let dom = parse(&html)?;
    let metadata = Metadata::of(&dom);
    let (mut hints, stated_date) = (metadata.hints(&dom, &html), date::stated(&metadata, &dom));
    let paragraphs = || weight(&dom.select("p").text());
    let sent = paragraphs();
    hidden::remove(&dom)?;
    hints.needs_scripts |= sent > paragraphs() + HIDDEN_ARTICLE;

    let shown = blocks::of(&dom, room);
    let headings = shown
        .iter()
        .map(|placed| &placed.block)
        .filter(|block| block.is_heading());
    let title = metadata.title(&Vec::from_iter(headings));
    let shown_date = date::shown(&dom, url);
    crate::allowance::check_time()?;
    let choice = main_text::choose(&dom, &shown, url, title.as_deref());
    let mut main = Prose(Vec::from_iter(
        choice.kept.iter().map(|&at| shown[at].listed()),
    ));
    main.drop_back_matter();
    let shown = Vec::from_iter(shown.into_iter().map(|placed| placed.block));
    walls::check(&shown, &mut main, &hints)?;

    let mut document = main.into_document("");
    let lost = document.text.matches(char::REPLACEMENT_CHARACTER).count();
    if lost > 2 && lost * 200 > document.text.len() || garbled * 10 > html.len() {
        let cause = "it is not in the encoding that it declares, or in UTF-8 if it declares none";
        return Err(ReadError::Invalid(cause.to_owned()));
    }
    document.title = title;
    document.author = metadata.author(choice.author);
    document.doi = metadata.doi();
    document.published = stated_date
        .or(shown_date)
        .or_else(|| date::in_dateline(&shown, *choice.kept.first()?));
    Ok(document)
}

/// All that a browser would show of markup that has no menus to leave out.
pub(super) fn whole(html: &str, room: &Room) -> Result<Prose, ReadError> {
    let dom = parse(html)?;
    hidden::remove(&dom)?;
    Ok(Prose(
        blocks::of(&dom, room)
            .iter()
            .map(blocks::Placed::listed)
            .collect(),
    ))
}

pub(super) fn decoded<'a>(bytes: &'a [u8], stated: Option<&'static Encoding>) -> Cow<'a, str> {
    let encoding = stated.or_else(|| declared(bytes)).unwrap_or(UTF_8);
    encoding.decode(bytes).0
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    // Editors and crawlers save a page as UTF-8 and leave its declaration as it was.
    if !bytes.is_ascii() && str::from_utf8(bytes).is_ok() {
        return None;
    }
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]);
    let label = DECLARED
        .captures_iter(&head)
        .find_map(|found| found.get(1))?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label(label.as_str().as_bytes()).map(Encoding::output_encoding)
}
