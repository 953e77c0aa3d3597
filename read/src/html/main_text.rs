//! Chooses the blocks that are a page's main text.
//!
//! The extractor's own output loses paragraph breaks and table headers. So each block's place in
//! the page is marked, and the marks that come through say which blocks it chose.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use dom_query::{Document as Dom, NodeId, NodeRef};
use regex::Regex;
use rs_trafilatura::{Options, extract_with_options};

use super::blocks::Placed;
use crate::pattern;
use crate::prose::{Kind, weight};

/// A mark is two characters from a private-use plane, which are the halves of a block's number.
const FIRST_MARK: u32 = 0xF_0000;
const MARK_BITS: u32 = 15;

/// With fewer letters in sentences than this, the extractor may have missed the text.
const MISSED: usize = 250;
const LONGEST_LABEL: usize = 100;
const MOST_LABELS: usize = 8;
const MOST_LEAD_INS: usize = 2;

static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^[- ]*(advert(isement)?|sponsored( \w+)?|anzeige|werbung|publicité|publicidade?|реклама|广告)[- ]*$",
    )
});

/// The classes, ids and roles of what is never a page's own word.
static APART: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(^| )((user|reader|post|article)[-_]?)?(comments?([-_]?(area|list|section|container|wrapper|thread|body|content))?|disqus_thread|respond|references|reflist|ref-list|bibliography|doc-bibliography|navigation|navbox|mw-editsection|breadcrumbs?|cookie[-_]?(banner|notice|bar|consent))( |$)",
    )
});

pub(super) struct Choice {
    /// Places in the list of blocks, in order.
    pub(super) kept: Vec<usize>,
    /// Who the byline names.
    pub(super) author: Option<String>,
}

/// Leaves `dom` marked and pruned.
pub(super) fn choose(dom: &Dom, blocks: &[Placed], url: &str, title: Option<&str>) -> Choice {
    let apart = set_apart(dom);
    let is_eligible = |placed: &Placed| {
        let mut outer = placed.anchor.ancestors_it(None);
        !placed.block.is_link()
            && !LABEL.is_match(&placed.block.text)
            && !outer.any(|it| apart.contains_key(&it.id))
    };
    let eligible = Vec::from_iter((0..blocks.len()).filter(|&at| is_eligible(&blocks[at])));
    let homes = Vec::from_iter(blocks.iter().map(home));
    let prose = |at: usize| {
        let block = &blocks[at].block;
        if block.is_sentence() {
            block.weight()
        } else {
            0
        }
    };
    let fullest_home = |among: &[usize]| {
        let mut weights = BTreeMap::new();
        for &at in among {
            if let Some(home) = homes[at] {
                *weights.entry(home).or_insert(0) += prose(at);
            }
        }
        weights
            .into_iter()
            .max_by_key(|&(_, weight)| weight)
            .unzip()
    };

    mark(blocks);
    apart.values().for_each(NodeRef::remove_from_parent);
    // What is left of forms is wrapped around the page, and the extractor would drop it.
    dom.select("form").rename("div");
    let (marks, author) = extract(dom, url);

    let mut kept = eligible.clone();
    kept.retain(|at| marks.is_empty() || marks.contains(at));
    let total: usize = kept.iter().map(|&at| prose(at)).sum();
    let (fullest, most) = fullest_home(&eligible);
    if total < MISSED && most.is_some_and(|most| most > MISSED.max(total * 2)) {
        kept.clone_from(&eligible);
        kept.retain(|&at| homes[at] == fullest);
    } else if let (home, Some(weight)) = fullest_home(&kept)
        && weight * 2 > total
    {
        // The extractor passes over paragraphs and tables with many links. Their neighbours vouch for them.
        let is_text = |Placed { block, holder, .. }: &Placed| {
            block.kind == Kind::Row || holder.has_name("p") && block.is_sentence()
        };
        kept.extend(
            eligible
                .iter()
                .filter(|&&at| homes[at] == home && is_text(&blocks[at])),
        );
        kept.sort_unstable();
        kept.dedup();
    }
    keep_table_lead_ins(&mut kept, &eligible, blocks);
    trim(&mut kept, blocks, &homes, title);
    Choice { kept, author }
}

/// The extractor may pass over the short lines that give a table's title and its unit.
fn keep_table_lead_ins(kept: &mut Vec<usize>, eligible: &[usize], blocks: &[Placed]) {
    let is_row = |at: usize| blocks[at].block.kind == Kind::Row;
    let is_lead_in = |at: &usize| {
        !is_row(*at)
            && blocks[*at].block.weight() <= LONGEST_LABEL
            && eligible.binary_search(at).is_ok()
    };
    let rows = kept.iter().filter(|&&at| is_row(at));
    let above = rows.flat_map(|&at| (0..at).rev().take(MOST_LEAD_INS).take_while(is_lead_in));
    kept.extend(Vec::from_iter(above));
    kept.sort_unstable();
    kept.dedup();
}

/// The element that a block shares with the other paragraphs of its text. Asides have none.
fn home(placed: &Placed) -> Option<NodeId> {
    let holder = placed.holder;
    let is_aside = |it: NodeRef| it.has_name("aside") || it.has_name("footer");
    if placed.anchor.ancestors_it(None).any(is_aside) {
        return None;
    }
    let stands_alone = placed.block.kind != Kind::Paragraph || holder.has_name("p");
    Some(
        holder
            .parent()
            .filter(|_| stands_alone)
            .unwrap_or(holder)
            .id,
    )
}

/// Drops the headline with the labels over it, and the labels after the text's end.
fn trim(kept: &mut Vec<usize>, blocks: &[Placed], homes: &[Option<NodeId>], title: Option<&str>) {
    let is_text = |&at: &usize| {
        let block = &blocks[at].block;
        !block.is_heading() && (block.is_sentence() || block.weight() > LONGEST_LABEL)
    };
    let (Some(first), Some(last)) = (
        kept.iter().position(is_text),
        kept.iter().rposition(is_text),
    ) else {
        return;
    };
    let last_home = homes[kept[last]];
    let belongs = |&at: &usize| {
        let is_item = ["li", "dd", "pre"]
            .iter()
            .any(|name| blocks[at].holder.has_name(name));
        homes[at] == last_home || is_item || blocks[at].block.kind == Kind::Row
    };
    let end = kept.iter().rposition(belongs).unwrap_or(last);
    // Many short lines are a list, however they are marked up.
    if kept.len() - end <= MOST_LABELS {
        kept.truncate(end + 1);
    }
    let is_headline =
        |&at: &usize| blocks[at].block.is_heading() && Some(&*blocks[at].block.text) == title;
    if let Some(headline) = kept[..first].iter().position(is_headline) {
        kept.drain(..=headline);
    }
}

fn mark(blocks: &[Placed]) {
    let mut marks: HashMap<NodeId, (NodeRef, String)> = HashMap::new();
    for (number, placed) in (0_u32..).zip(blocks) {
        let halves = [number >> MARK_BITS, number & ((1 << MARK_BITS) - 1)];
        let (_, mark) = marks
            .entry(placed.anchor.id)
            .or_insert((placed.anchor, String::new()));
        mark.extend(
            halves
                .map(|half| char::from_u32(FIRST_MARK + half))
                .iter()
                .flatten(),
        );
    }
    for (anchor, mark) in marks.values() {
        let text = unmarked(&anchor.text());
        let words = text.trim_end();
        anchor.set_text(format!("{words}{mark}{}", &text[words.len()..]));
    }
}

/// The numbers of the blocks that the extractor chooses, and the author that it finds.
fn extract(dom: &Dom, url: &str) -> (HashSet<usize>, Option<String>) {
    let options = Options {
        url: Some(url.to_owned()),
        max_extracted_len: usize::MAX,
        ..Options::default()
    };
    let extraction = extract_with_options(&dom.html(), &options).unwrap_or_default();
    let halves = Vec::from_iter(extraction.content_text.chars().filter_map(mark_value));
    let numbers = halves
        .as_chunks()
        .0
        .iter()
        .map(|[high, low]| (high << MARK_BITS | low) as usize);
    (
        numbers.collect(),
        extraction.metadata.author.as_deref().map(unmarked),
    )
}

fn unmarked(text: &str) -> String {
    text.replace(|c| mark_value(c).is_some(), "")
}

fn mark_value(c: char) -> Option<u32> {
    u32::from(c)
        .checked_sub(FIRST_MARK)
        .filter(|value| value >> MARK_BITS == 0)
}

/// Menus, forms, readers' comments and reference lists.
fn set_apart(dom: &Dom) -> HashMap<NodeId, NodeRef<'_>> {
    let elements = dom
        .body()
        .map(|body| body.descendants())
        .unwrap_or_default();
    let letters = |node: &NodeRef| weight(&node.text());
    let page = dom.body().as_ref().map_or(0, letters);
    let apart = elements.into_iter().filter(|node| {
        let names = ["class", "id", "role"].map(|name| node.attr(name));
        let is_named = names.iter().flatten().any(|name| APART.is_match(name));
        // A column may be called a comment, and highlighted code has comments too.
        let is_exempt = || {
            ["span", "h2", "h3"].iter().any(|name| node.has_name(name))
                && !node.has_class("mw-editsection")
                || node
                    .descendants_it()
                    .any(|it| it.has_name("h1") || it.has_name("main"))
        };
        let is_form = node.has_name("form") && letters(node) * 3 < page;
        (is_named || is_form || node.has_name("nav")) && !is_exempt()
    });
    apart.map(|node| (node.id, node)).collect()
}
