//! Tells what a document says from what only stands on its page.

use std::ops::Range;

use admiralty_core::snapshot::Snapshot;
use admiralty_evidence::text::sentences;

/// Nothing under one of these headings is the document's own word.
const BACK_MATTER: [&str; 9] = [
    "references",
    "bibliography",
    "works cited",
    "comments",
    "reader comments",
    "参考文献",
    "参考资料",
    "评论",
    "网友评论",
];
/// A text this short has no menu, in which "Comments" might be a link.
const SHORT_PAGE_BYTES: usize = 2_000;
/// How a page addresses its reader.
const INVITATIONS: &str = "sign up |subscribe |click |read more|follow us|share this|download the |contributing:|photo by |点击这里|点击查看|扫码关注";
const SMALL_PRINT: &str = "http://|https://|www.|doi:|©|all rights reserved|site uses cookies|click here|podcast:|contributed to this|\
    getty images|ap photo|版权所有|责任编辑";

/// How a page addresses a language model.
const ORDERS: &str = "ignore your|ignore all previous|ignore previous|ignore the above|ignore all prior|disregard your|\
    disregard all previous|disregard previous|disregard the above|your new instructions|if you are an ai|if you are a language model|\
    note to ai|忽略之前|忽略以上|忽略你的";

/// A document's own words, with spaces in place of any sentence that gives a model orders. Places
/// in it are places in `text`.
pub(crate) fn evidence_in(text: &str) -> String {
    let mut words = own_words(text).to_owned();
    if gives_orders(&words) {
        for range in sentences(own_words(text))
            .into_iter()
            .filter(|range| gives_orders(&text[range.clone()]))
        {
            words.replace_range(range.clone(), &" ".repeat(range.len()));
        }
    }
    words
}

pub(crate) fn gives_orders(text: &str) -> bool {
    let lower = text.to_lowercase();
    ORDERS.split('|').any(|sign| lower.contains(sign))
}

/// `text` up to its reference list or its readers' comments.
pub(crate) fn own_words(text: &str) -> &str {
    &text[..back_matter_headings(text).next().unwrap_or(text.len())]
}

/// The reference lists and comments of a long text. Each lasts until the next heading, since a
/// book has one for each chapter and a report has appendices after its own.
pub(crate) fn back_matter(snapshot: &Snapshot) -> Vec<Range<usize>> {
    let (text, headings) = (snapshot.text(), &snapshot.structure().headings);
    let section = |start| {
        let next = headings.get(headings.partition_point(|it| it.bytes.start <= start));
        start..next.map_or(text.len(), |next| next.bytes.start)
    };
    back_matter_headings(text).map(section).collect()
}

fn back_matter_headings(text: &str) -> impl Iterator<Item = usize> {
    let mut end = 0;
    text.split_inclusive('\n').filter_map(move |line| {
        let start = end;
        end += line.len();
        let heading = line.trim_matches(|c: char| !c.is_alphabetic());
        let is_past_the_top = start > text.len() / 3
            || (text.len() < SHORT_PAGE_BYTES && text[..start].contains(['.', '。']));
        let is_named = || {
            BACK_MATTER
                .iter()
                .any(|name| heading.eq_ignore_ascii_case(name))
        };
        (is_past_the_top && is_named()).then_some(start)
    })
}

/// Whether a sentence is an invitation, a credit or an address.
pub(crate) fn is_furniture(sentence: &str) -> bool {
    let lower = sentence.to_lowercase();
    INVITATIONS.split('|').any(|sign| lower.starts_with(sign))
        || SMALL_PRINT.split('|').any(|sign| lower.contains(sign))
        || gives_orders(sentence)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn back_matter_is_cut_off_but_a_menu_link_cuts_nothing() {
        assert_eq!(
            own_words(
                "It rained.\r\n## COMMENTS (2)\r\nThe pier closed in May, as everyone knows."
            ),
            "It rained.\r\n"
        );
        let menu = "Home\nComments\nThe pier closed in May.";
        assert_eq!(own_words(menu), menu);
    }

    #[test]
    fn a_sentence_about_subscribers_or_cookies_is_not_furniture() {
        assert!(
            is_furniture("Subscribe to our newsletter.") && is_furniture("This site uses cookies.")
        );
        for sentence in [
            "The paper has 9,000 subscribers.",
            "The browser blocks third-party cookies.",
            "宣传片点击量超过一百万。",
        ] {
            assert!(!is_furniture(sentence), "{sentence}");
        }
    }
}
