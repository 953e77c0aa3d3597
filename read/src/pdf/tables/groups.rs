//! Finds which rows of a table belong under each label that stands alone.

use std::collections::HashSet;

use super::Entry;
use super::cells::{Content, content};
use super::records::Record;

/// A row is said to be in at most this many groups, the innermost ones.
const MOST_NAMED: usize = 2;
const DEEPEST: usize = 8;

/// A label whose rows may not have ended.
struct Group {
    name: String,
    left: f64,
    is_bold: bool,
    /// A year or a date holds good until the next one, however the rows are set.
    is_period: bool,
    first_row: Option<FirstRow>,
}

#[derive(Clone, Copy)]
struct FirstRow {
    is_indented: bool,
    is_bold: bool,
}

fn is_bold(record: &Record) -> bool {
    record.label.as_ref().is_some_and(|label| label.bold)
}

fn is_period(record: &Record) -> bool {
    !record.has_values() && content(&record.cells[0]) == Content::Period
}

impl Group {
    fn of(record: &Record) -> Self {
        Self {
            name: record.cells[0].trim_end_matches([':', '：']).to_owned(),
            left: record.left,
            is_bold: is_bold(record),
            is_period: is_period(record),
            first_row: None,
        }
    }

    fn indents(&self, record: &Record) -> bool {
        record.left > self.left + 0.3 * record.row.size
    }

    fn ends_before(&self, record: &Record, pitch: f64) -> bool {
        if self.is_period || is_period(record) && !self.indents(record) {
            return is_period(record);
        }
        if self.is_outgrown_by(record) {
            return true;
        }
        let is_label = !record.has_values();
        let is_outside = record.left < self.left - 0.3 * record.row.size;
        let is_level = !self.indents(record);
        match self.first_row {
            None => is_label && (is_outside || is_level && is_bold(record) == self.is_bold),
            Some(first) if first.is_indented => {
                is_level && (is_outside || !self.is_summed_by(record))
            }
            Some(_) if is_label => is_outside || is_level && (is_bold(record) || !self.is_bold),
            Some(first) => {
                let stands_apart = record.drop > 1.7 * pitch || is_bold(record) && !first.is_bold;
                is_outside || stands_apart && !record.cells[0].to_lowercase().starts_with("total")
            }
        }
    }

    /// Whether a row totals more than the group, as "Total assets" does under "Other assets".
    fn is_outgrown_by(&self, record: &Record) -> bool {
        let part =
            pattern!(r"(?i)^(?:other|current|non-?current|long-term) (.+)").captures(&self.name);
        part.is_some_and(|part| {
            record.cells[0].eq_ignore_ascii_case(&format!("total {}", &part[1]))
        })
    }

    /// Whether a row is a bare total, or one that repeats a word of the group's name.
    fn is_summed_by(&self, record: &Record) -> bool {
        let (label, name) = (record.cells[0].to_lowercase(), self.name.to_lowercase());
        let mut words = label
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| word.len() > 3);
        let is_total = words.next().is_none_or(|word| word.ends_with("total"));
        let is_named = words.clone().next().is_none() || words.any(|word| name.contains(word));
        record.has_values() && (label.is_empty() || label.contains("total")) && is_total && is_named
    }
}

fn repeated_labels(records: &[Record]) -> HashSet<String> {
    let mut seen = HashSet::new();
    let labels = records.iter().map(|record| &record.cells[0]);
    labels
        .filter(|label| !label.is_empty() && !seen.insert(*label))
        .cloned()
        .collect()
}

/// `pitch` is the usual drop from row to row, in ems.
pub(super) fn entries(records: Vec<Record>, pitch: f64) -> Vec<Entry> {
    let (mut entries, mut open) = (Vec::new(), Vec::<Group>::new());
    let mut parent: Option<Group> = None;
    let repeated = repeated_labels(&records);
    for mut record in records {
        let period = open.iter().position(|group| group.is_period);
        open.truncate(period.filter(|_| is_period(&record)).unwrap_or(DEEPEST));
        while open
            .pop_if(|group| group.ends_before(&record, pitch))
            .is_some()
        {}
        let is_last = open.last().is_some_and(|group| {
            group.first_row.is_some() && !group.is_period && group.is_summed_by(&record)
        });
        if let Some(group) = open.last_mut() {
            let first = FirstRow {
                is_indented: group.indents(&record),
                is_bold: is_bold(&record),
            };
            group.first_row.get_or_insert(first);
        }
        if record.has_values() {
            // A label that recurs, such as "Abroad", breaks down the row that it is set under.
            let is_part = repeated.contains(&record.cells[0]);
            parent = parent.filter(|parent| {
                is_part && (parent.indents(&record) || parent.is_bold && !is_bold(&record))
            });
            let mut names = Vec::from_iter(open.iter().chain(&parent).map(|group| &*group.name));
            let group = (!names.is_empty()).then(|| {
                names
                    .split_off(names.len().saturating_sub(MOST_NAMED))
                    .join(", ")
            });
            if !is_part && !pattern!(r"(?i)total|balance|[0-9]{4}|^$").is_match(&record.cells[0]) {
                parent = Some(Group::of(&record));
            }
            open.pop_if(|_| is_last);
            entries.push(Entry::Record {
                group,
                cells: record.cells,
            });
        } else {
            open.push(Group::of(&record));
            parent = None;
            entries.push(Entry::Label(record.cells.swap_remove(0)));
        }
    }
    entries
}
