//! Makes statements of the blocks of a report that another hand wrote.

use admiralty_agents::Wording;
use admiralty_evidence::text::sentences;

use super::Statement;
use super::blocks::{self, Block, Cell};
use super::inline::Passage;
use super::references::References;

/// The sentences, and the addresses of everything else that has some.
/// None if they would repeat more than `most_repeated` bytes.
pub(super) fn read(text: &str, most_repeated: usize) -> Option<(Vec<Statement>, Vec<Vec<String>>)> {
    let (blocks, mut references) = blocks::split(text);
    references.most_repeated = Some(most_repeated);
    let mut reading = Reading::default();
    for block in blocks {
        let follows_sentence = std::mem::take(&mut reading.follows_sentence);
        match block {
            Block::Heading(source) => {
                let Passage { text, citations } = Passage::of(&source, &references);
                reading
                    .loose
                    .extend(citations.into_iter().map(|(_, urls)| urls));
                reading.heading =
                    (!source.contains('|')).then(|| text.trim_matches(['#', ' ', ':']).to_owned());
                reading.lead_in = None;
            }
            Block::Prose(source) => {
                reading.lead_in = None;
                reading.prose(
                    Passage::of(&source, &references),
                    follows_sentence,
                    &references,
                );
            }
            Block::Item(source) => reading.prose(
                Passage::of(&source, &references),
                follows_sentence,
                &references,
            ),
            Block::Row(cells) => reading.row(&cells, &references),
        }
        if !references.repeat(0) {
            return None;
        }
    }
    Some((
        reading.found,
        references.into_addresses().chain(reading.loose).collect(),
    ))
}

#[derive(Default)]
struct Reading {
    found: Vec<Statement>,
    loose: Vec<Vec<String>>,
    heading: Option<String>,
    /// The words that introduce the list that is being read, and what they cite.
    lead_in: Option<(String, Vec<String>)>,
    follows_sentence: bool,
}

impl Reading {
    fn prose(
        &mut self,
        Passage { text, citations }: Passage,
        follows_sentence: bool,
        references: &References,
    ) {
        let ranges = sentences(&text);
        let mut cited = vec![Vec::new(); ranges.len().max(1)];
        for (at, urls) in citations {
            cited[ranges
                .partition_point(|range| range.start < at)
                .saturating_sub(1)]
            .extend(urls);
        }
        if ranges.is_empty() {
            // Citations on a line of their own belong to the sentence above.
            return match self
                .found
                .last_mut()
                .filter(|last| follows_sentence && !last.cites())
            {
                Some(last) => {
                    let wordings = std::mem::take(&mut last.wordings);
                    *last = Statement {
                        wordings,
                        ..Statement::new(last.claim.as_deref(), cited.concat())
                    };
                }
                None => self.loose.push(cited.concat()),
            };
        }
        self.follows_sentence = true;
        let (lead_in, mut before) = (self.lead_in.clone(), None);
        for (range, mut urls) in ranges.into_iter().zip(cited) {
            let inherited = lead_in
                .iter()
                .flat_map(|(words, urls)| urls.iter().chain([words]))
                .chain(&self.heading);
            if !references.repeat(inherited.map(String::len).sum()) {
                return;
            }
            let words = text[range].trim();
            if let Some(opening) = words
                .strip_suffix([':', '：'])
                .filter(|_| lead_in.is_none())
            {
                self.lead_in = Some((opening.to_owned(), urls.clone()));
                // "For the north gate [1]:" states nothing, and its citation goes to the items.
                if !super::factual::is_factual(opening) {
                    self.loose.push(std::mem::take(&mut urls));
                }
            }
            if let Some((_, inherited)) = lead_in.as_ref().filter(|_| urls.is_empty()) {
                urls.clone_from(inherited);
            }
            let mut statement = Statement::new(Some(words), urls);
            for wording in &mut statement.wordings {
                wording.topic = lead_in
                    .as_ref()
                    .map(|(words, _)| words)
                    .or(self.heading.as_ref())
                    .cloned();
                wording.before = before.replace(wording.text.clone());
            }
            self.found.push(statement);
        }
    }

    /// Where several cells have citations each is a statement. Otherwise the row is one, of all its cells.
    fn row(&mut self, cells: &[Cell], references: &References) {
        let plain = |source: &str| Passage::of(source, references).text.trim().to_owned();
        let read = cells.iter().map(|cell| {
            let Passage { text, citations } = Passage::of(&cell.source, references);
            (
                plain(&cell.header),
                text.trim().to_owned(),
                Vec::from_iter(citations.into_iter().flat_map(|(_, urls)| urls)),
            )
        });
        let read = Vec::from_iter(read);
        let Some(((_, label, _), values)) = read.split_first() else {
            return;
        };
        let is_cited_apart = read.iter().filter(|(.., urls)| !urls.is_empty()).count() > 1
            && values
                .iter()
                .all(|(_, text, urls)| urls.is_empty() || text.contains(char::is_alphanumeric));
        for group in values
            .chunks(if is_cited_apart {
                1
            } else {
                values.len().max(1)
            })
            .chain(values.is_empty().then_some(values))
        {
            if !references.repeat(
                group.len() * label.len() + read[0].2.iter().map(String::len).sum::<usize>(),
            ) {
                return;
            }
            let said = Vec::from_iter(
                group
                    .iter()
                    .filter(|(_, text, _)| text.contains(char::is_alphanumeric)),
            );
            if said.is_empty() && is_cited_apart {
                continue;
            }
            let named = said.iter().map(|(header, text, _)| {
                if header.is_empty() {
                    text.clone()
                } else {
                    format!("{header}: {text}")
                }
            });
            let claim = Vec::from_iter(
                [label.clone()]
                    .into_iter()
                    .filter(|it| !it.is_empty())
                    .chain(named),
            )
            .join("; ");
            let urls = Vec::from_iter(
                read[..1]
                    .iter()
                    .chain(group)
                    .flat_map(|(.., urls)| urls.clone()),
            );
            if !claim.contains(char::is_alphanumeric) {
                self.loose.push(urls);
                continue;
            }
            let mut statement = Statement::new(Some(&claim), urls);
            let wording =
                |(header, text, _): &&(String, String, _)| Wording::of_cell(label, header, text);
            if !said.is_empty() {
                statement.wordings = said.iter().map(wording).collect();
            }
            self.found.push(statement);
        }
    }
}
