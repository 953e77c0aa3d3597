//! When a page was published: the day as its publisher wrote it, in the publisher's time zone.

use std::sync::LazyLock;

use admiralty_core::PartialDate;
use dom_query::{Document as Dom, NodeRef};
use regex::Regex;

use super::metadata::Metadata;
use crate::pattern;
use crate::prose::Block;

const PAPER_METAS: &str =
    "citationpublicationdate citationdate citationonlinedate prismpublicationdate";
const PUBLISHED_METAS: &str = "articlepublishedtime datepublished ogpublishedtime ogarticlepublishedtime \
    publishedtime articlepublished pubdate publishdate publisheddate publicationdate originalpublicationdate \
    parselypubdate sailthrudate cxenseparserecspublishtime dcdateissued dctermsissued";
const VAGUER_METAS: &str =
    "dcdate dctermsdate dctermscreated dcdatecreated datecreated date uploaddate";

/// How each month starts in English, German, French, Spanish, Portuguese, Italian, Dutch, Polish,
/// Russian and Ukrainian.
const MONTHS: [&str; 12] = [
    "jan ene genn stycz янв січ",
    "feb fév fev lut фев лют",
    "mar mär maart мар берез",
    "apr avr abr kwie апр квіт",
    "may mai mag mei maj мая трав",
    "jun juin giu czerw июн черв",
    "jul juil lug lip июл лип",
    "aug août ago sierp авг серп",
    "sep set wrze сен верес",
    "oct okt out ott paźdz окт жовт",
    "nov listop ноя листоп",
    "dec dez déc dic grud дек груд",
];

/// Earlier years are the zero of some clock.
const FIRST_YEAR: i32 = 1971;
/// A dateline is a short block within so many of the start of the text.
const DATELINE_REACH: usize = 6;
const DATELINE_BYTES: usize = 120;

static SPELLINGS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        r"(?<y>[12][0-9]{3}) ?[-/.年년] ?(?<m>[0-9]{1,2}) ?[-/.月월] ?(?<d>[0-9]{1,2})",
        r"(?<d>[0-9]{1,2})(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?(?<m>\pL{3,})\.?,?[ -](?:de )?(?<y>[12][0-9]{3})",
        r"(?<m>\pL{3,})\.? (?<d>[0-9]{1,2})(?:st|nd|rd|th)?,? (?<y>[12][0-9]{3})",
        r"(?<d>[0-9]{1,2})\. ?(?<m>[0-9]{1,2})\. ?(?<y>[12][0-9]{3})",
        r"[0-9]{1,2}[-/][0-9]{1,2}[-/][12][0-9]{3}",
    ]
    .map(pattern)
});
static IN_URL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"[/_-]((?:19|20)[0-9]{2}(?:[/-][0-9]{1,2}[/-][0-9]{1,2}|[01][0-9][0-3][0-9]))(?:[/_.-]|$)",
    )
});
static IN_SCRIPT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""datePublished"\s*:\s*"([^"]{8,40})""#));
static DATE_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)date|publish|posted|byline|time|fecha|datum|meta"));
static OTHER_DATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)updat|modif|comment|related|sidebar|widget|today|current|footer")
});

/// The date in the page's metadata.
pub(super) fn stated(metadata: &Metadata, dom: &Dom) -> Option<PartialDate> {
    let of_paper = metadata.metas(PAPER_METAS).find_map(|it| it.parse().ok());
    let marked = dom.select("[itemprop~=datePublished], time[pubdate]");
    let mut values = metadata
        .linked_data("datePublished")
        .chain(metadata.metas(PUBLISHED_METAS));
    let mut vaguer = metadata
        .metas(VAGUER_METAS)
        .chain(metadata.linked_data("dateCreated"));
    of_paper
        .or_else(|| values.find_map(read))
        .or_else(|| marked.nodes().iter().find_map(of_element))
        // JSON-LD that is not valid JSON.
        .or_else(|| read(&IN_SCRIPT.captures(&dom.select("script").text())?[1]))
        .or_else(|| vaguer.find_map(read))
}

/// The date in the page's URL, or in the first element after its heading that is named as one.
pub(super) fn shown(dom: &Dom, url: &str) -> Option<PartialDate> {
    if let Some(date) = IN_URL.captures(url).and_then(|found| read(&found[1])) {
        return Some(date);
    }
    let elements = dom.body()?.descendants();
    let heading = elements
        .iter()
        .position(|node| node.has_name("h1"))
        .unwrap_or(0);
    let (before, after) = elements.split_at(heading);
    let is_named = |node: &NodeRef, names: &Regex| {
        [node.class(), node.id_attr()]
            .iter()
            .flatten()
            .any(|name| names.is_match(name))
    };
    let is_dateline = |node: &&NodeRef| {
        (node.has_name("time") || is_named(node, &DATE_NAME))
            && (node.has_class("published") || !is_named(node, &OTHER_DATE))
            && !node.ancestors_it(None).any(|it| {
                ["aside", "nav", "li"].iter().any(|name| it.has_name(name))
                    && it.text().len() > DATELINE_BYTES
            })
    };
    let nearest = after.iter().chain(before.iter().rev());
    nearest.filter(is_dateline).find_map(of_element)
}

/// The date in a short line near the block at which the main text starts.
pub(super) fn in_dateline(shown: &[Block], start: usize) -> Option<PartialDate> {
    let near = shown
        .iter()
        .skip(start.saturating_sub(DATELINE_REACH))
        .take(2 * DATELINE_REACH);
    let mut lines = near.filter(|block| {
        block.text.len() < DATELINE_BYTES && !block.is_sentence() && !block.is_heading()
    });
    lines.find_map(|block| read(&block.text))
}

fn of_element(node: &NodeRef) -> Option<PartialDate> {
    let values = ["datetime", "content", "title"].map(|name| node.attr(name));
    values
        .iter()
        .flatten()
        .find_map(|value| read(value))
        .or_else(|| {
            let text = Vec::from_iter(node.text().split_whitespace()).join(" ");
            read(&text).filter(|date| text.len() < DATELINE_BYTES && date.day().is_some())
        })
}

/// The first date in a text. One such as `03/04/2024` is not guessed at.
fn read(text: &str) -> Option<PartialDate> {
    let spelled = || {
        let lower = text.to_lowercase();
        let found = SPELLINGS.iter().filter_map(|spelling| {
            let found = spelling.captures(&lower)?;
            let date = match found.name("m") {
                Some(name) => PartialDate::new(
                    found["y"].parse().ok()?,
                    Some(month(name.as_str())?),
                    Some(found["d"].parse().ok()?),
                ),
                None => found[0].parse().ok(),
            };
            Some((found.get(0)?.start(), date?))
        });
        found.min().map(|(_, date)| date)
    };
    let date = text.parse().ok().or_else(spelled);
    date.filter(|date: &PartialDate| date.year() >= FIRST_YEAR)
}

fn month(name: &str) -> Option<u32> {
    let is_named = |starts: &str| starts.split(' ').any(|start| name.starts_with(start));
    let named = || (1..).zip(MONTHS).find(|(_, starts)| is_named(starts));
    name.parse()
        .ok()
        .or_else(|| named().map(|(number, _)| number))
}
