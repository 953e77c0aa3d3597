//! What a statement's place in its document adds to it: whose it is, of which part, and of when.

use std::collections::HashSet;

use admiralty_core::{MAX_QUOTE_CHARS, Source};
use admiralty_evidence::text::Facts;

use crate::data::source_text::SourceText;
use crate::extract::statement::Statement;
use crate::language::abbreviations::has_word;
use crate::language::boilerplate::gives_orders;
use crate::language::grammar::speaks_in_person;
use crate::language::phrasebook::Phrasebook;
use crate::language::terms::Terms;
use crate::language::time::years;

/// A longer heading or caption is not repeated in a claim.
const LONGEST_NAME_CHARS: usize = 90;
/// A longer table lists records, and not the parts of a whole.
const MOST_PARTS: usize = 40;

pub(super) struct StatementContext<'a> {
    source: &'a Source,
    text: &'a SourceText,
    /// The headings above the statement and its table's caption, the outermost first, less the title.
    headings: Vec<&'a str>,
    is_in_table: bool,
    number: Option<&'a str>,
    /// Each of the statement's abbreviations that the question spells out, with its long form.
    defined: Vec<String>,
    /// Whether a claim gives its source's title, and its source's date, in any case.
    pub is_titled: bool,
    pub is_dated: bool,
}

impl<'a> StatementContext<'a> {
    /// `spelt_out` holds the text's abbreviations that the question gives in full.
    pub(super) fn of(
        source: &'a Source,
        text: &'a SourceText,
        statement: &Statement,
        spelt_out: &[(&str, &str)],
    ) -> Self {
        let (snapshot, at) = (&text.snapshot, statement.bytes.start);
        let table = snapshot.table_at(at);
        let mut headings = snapshot.headings_at(at);
        headings.extend(table.and_then(|table| table.caption.as_deref()));
        let own_words = &text.all()[statement.bytes.clone()];
        headings.retain(|&heading| {
            Some(heading) != source.title.as_deref()
                && !heading.contains(own_words)
                && !gives_orders(heading)
        });
        headings.dedup();
        Self {
            source,
            text,
            headings,
            is_in_table: table.is_some(),
            defined: (spelt_out
                .iter()
                .filter(|(short, _)| has_word(own_words, short)))
            .map(|(short, long)| format!("{short}: {long}"))
            .collect(),
            number: None,
            is_titled: false,
            is_dated: false,
        }
    }

    /// With the `number` by which the question names its source.
    pub(super) fn numbered(self, number: Option<&'a str>) -> Self {
        Self { number, ..self }
    }

    /// Its words, for matching a question.
    pub(super) fn words(&self) -> String {
        let issuer = self.source.issuer.as_deref().or(self.number);
        let defined = self.defined.iter().map(String::as_str);
        Vec::from_iter(
            issuer
                .into_iter()
                .chain(self.headings.iter().copied())
                .chain(defined),
        )
        .join(". ")
    }

    /// The innermost heading that confines the statement to a part of its subject, such as a
    /// business segment: one that says so, or that a table lists above a total.
    pub(super) fn part(&self, book: &Phrasebook) -> Option<&'a str> {
        let names = self
            .text
            .part_names
            .get_or_init(|| part_names(self.text, book));
        let is_part = |heading: &&&str| {
            book.parts.count_in(heading) > 0 || names.contains(&heading.to_lowercase())
        };
        let at = self
            .headings
            .iter()
            .rposition(|heading| is_part(&heading))?;
        Some(self.headings[at]).filter(|heading| book.wholes.count_in(heading) == 0)
    }

    /// The headings from the [`part`](Self::part)'s to the next, which names it if that does not.
    pub(super) fn part_words(&self, part: &str) -> String {
        let from_part = self
            .headings
            .iter()
            .copied()
            .skip_while(|&heading| heading != part);
        Vec::from_iter(from_part.take(2)).join(". ")
    }

    /// Whether a heading says that the statement is of the whole, as "Consolidated" does.
    pub(super) fn is_of_the_whole(&self, book: &Phrasebook) -> bool {
        self.headings
            .iter()
            .rev()
            .take(2)
            .any(|heading| book.wholes.count_in(heading) > 0)
    }

    /// The period that an undated `statement` is of: the report's, unless its paragraph has named another year.
    /// Then it is the paragraph's label, such as "2032 outlook", or is not known.
    fn period(&self, statement: &Statement) -> Option<&'a str> {
        let period = self.source.period.as_deref()?;
        if self.is_in_table {
            return Some(period);
        }
        let before = self.text.line_before(statement.bytes.start);
        let (own, named) = (years(&Facts::of(period)), years(&Facts::of(before)));
        if named.is_empty() || named.iter().any(|year| own.contains(year)) {
            return Some(period);
        }
        let label = before.split_once(": ")?.0.trim_start_matches(['•', ' ']);
        let is_dated = !years(&Facts::of(label)).is_empty();
        (is_dated && label.chars().count() <= LONGEST_NAME_CHARS).then_some(label)
    }

    /// The statement as a claim. A figure, or a "we", gets the context that it lacks in square brackets.
    pub(super) fn claim(&self, statement: &Statement, facts: &Facts) -> String {
        let has_amount = facts.figures().iter().any(|figure| !figure.is_ordinal());
        let needs_title =
            statement.leans || self.is_in_table || self.is_titled || self.number.is_some();
        if !(has_amount
            || needs_title
            || self.is_dated
            || speaks_in_person(&statement.text)
            || !self.defined.is_empty())
        {
            return statement.text.clone();
        }
        let said = Terms::of(&statement.text);
        let is_new = |name: &&str| {
            name.chars().count() <= LONGEST_NAME_CHARS && Terms::of(name).share_in(&said) < 1.0
        };
        let is_name = |heading: &&str| {
            heading.contains(char::is_alphabetic) && !heading.ends_with(['.', ':', '：', '。', '?'])
        };
        // An outer heading of a PDF is sometimes wrong, so only the nearest name is given, with the part's.
        let nearest = self.headings.iter().copied().rev().take(2).find(is_name);
        let nearest = nearest.filter(|_| self.is_in_table || facts.names().is_empty());
        let part = self
            .part(Phrasebook::for_text(&statement.text))
            .filter(is_name);
        let issuer = self.source.issuer.as_deref().unwrap_or_default();
        let unowned = |heading: &'a str| {
            let split = heading.split_at_checked(issuer.len());
            split
                .filter(|(start, rest)| {
                    start.eq_ignore_ascii_case(issuer)
                        && !rest.trim_start().starts_with(char::is_lowercase)
                })
                .map_or(heading, |(_, rest)| {
                    rest.trim_start_matches([' ', ',', '-', '–'])
                })
        };
        let mut headings = Vec::from_iter(
            part.into_iter()
                .chain(nearest)
                .map(unowned)
                .filter(is_name)
                .filter(is_new),
        );
        headings.dedup();
        // A title that is only a file's name has no capital.
        let title = self
            .source
            .title
            .as_deref()
            .filter(|title| needs_title && title.contains(char::is_uppercase));
        let owner = self
            .source
            .issuer
            .as_deref()
            .or(self.number)
            .or(title)
            .filter(|owner| is_new(owner) && !headings.iter().any(|it| it.starts_with(owner)));
        let is_undated =
            facts.dates().is_empty() && Facts::of(&headings.join(". ")).dates().is_empty();
        let period = is_undated
            .then(|| self.period(statement))
            .flatten()
            .filter(is_new);
        let day = self
            .source
            .published
            .filter(|_| self.is_dated)
            .map(|day| format!("As of {day}"));
        let names = owner
            .into_iter()
            .chain(period)
            .chain(headings)
            .chain(day.as_deref());
        let names = Vec::from_iter(names.chain(self.defined.iter().map(String::as_str)));
        let lead_in = names.join("; ").replace('[', "(").replace(']', ")");
        let claim = format!("[{lead_in}] {}", statement.text);
        if names.is_empty() || claim.chars().count() > MAX_QUOTE_CHARS {
            return statement.text.clone();
        }
        claim
    }
}

/// The headings that confine what stands at this byte to a part of its subject, if any do.
pub(crate) fn part_at(
    source: &Source,
    text: &SourceText,
    byte: usize,
    book: &Phrasebook,
) -> Option<String> {
    let place = Statement::new(String::new(), byte..text.all().len());
    let context = StatementContext::of(source, text, &place, &[]);
    Some(context.part_words(context.part(book)?))
}

/// In lower case, the labels of the rows that a table adds up to a total.
fn part_names(text: &SourceText, book: &Phrasebook) -> HashSet<String> {
    let mut names = HashSet::new();
    let tables = text.snapshot.structure().tables.iter();
    for table in tables.filter(|table| table.rows.len() <= MOST_PARTS) {
        let firsts = table.rows.iter().filter_map(|row| row.cells.first());
        let labels = Vec::from_iter(firsts.map(|cell| &text.all()[cell.bytes.clone()]));
        let is_total = |label: &&str| book.totals.count_in(label) > 0;
        // With several totals it is a statement of accounts, whose lines are no parts of the firm.
        if let Some(total) = labels
            .iter()
            .position(is_total)
            .filter(|&at| at + 1 == labels.len())
        {
            names.extend(labels[..total].iter().map(|label| label.to_lowercase()));
        }
    }
    names
}
