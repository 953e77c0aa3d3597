//! Some of a run's sources by number, and their passages as a model is shown them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use admiralty_core::{PortError, Source, Tier};
use serde::{Deserialize, Serialize};

use crate::context::ports::Ports;
use crate::data::passage_id::PassageId;
use crate::data::search_log::Numbered;
use crate::data::source_text::SourceText;
use crate::language::boilerplate::{evidence_in, gives_orders};

/// A longer heading or title is cut short.
const NAME_BYTES: usize = 160;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Shelf(BTreeMap<usize, Source>);

/// The same with their texts.
pub(crate) struct OpenShelf<'a>(BTreeMap<usize, (&'a Source, Arc<SourceText>)>);

/// A source's particulars, and some of its passages.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct ShownSource {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    /// Its publisher, or its file's name.
    from: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<String>,
    tier: Tier,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    passages: Vec<ShownPassage>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct ShownPassage {
    #[serde(serialize_with = "as_text")]
    pub id: PassageId,
    /// Its headings, and its table's caption and unit.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub under: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<usize>,
    pub text: String,
}

fn as_text<S: serde::Serializer>(id: &PassageId, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(id)
}

impl Shelf {
    /// The sources that have these `numbers`.
    pub(crate) fn of(sources: &Numbered<Source>, numbers: impl IntoIterator<Item = usize>) -> Self {
        let known = numbers
            .into_iter()
            .filter_map(|number| Some((number, sources.get(number)?.clone())));
        Self(known.collect())
    }

    pub(crate) async fn open(&self, ports: &Ports) -> Result<OpenShelf<'_>, PortError> {
        let mut open = BTreeMap::new();
        for (&number, source) in &self.0 {
            open.insert(number, (source, ports.text(source).await?));
        }
        Ok(OpenShelf(open))
    }
}

impl OpenShelf<'_> {
    pub(crate) fn get(&self, number: usize) -> Option<(&Source, &Arc<SourceText>)> {
        self.0.get(&number).map(|(source, text)| (*source, text))
    }

    pub(crate) fn bytes(&self, id: PassageId) -> Option<Range<usize>> {
        self.get(id.source)?
            .1
            .snapshot
            .passages()
            .get(id.passage.checked_sub(1)?)
            .cloned()
    }

    pub(crate) fn passage(&self, id: PassageId) -> Option<ShownPassage> {
        let ((source, text), bytes) = (self.get(id.source)?, self.bytes(id)?);
        let mut context = text.snapshot.context(&bytes);
        context.retain(|&words| Some(words) != source.title.as_deref() && !gives_orders(words));
        let words = evidence_in(&text.all()[bytes.clone()]);
        let lines = words.lines().map(str::trim).filter(|line| !line.is_empty());
        Some(ShownPassage {
            id,
            under: Vec::from_iter(context.into_iter().map(short)).join(" > "),
            page: source.page_of(bytes.start),
            text: Vec::from_iter(lines).join("\n"),
        })
    }

    /// `passages` under their sources, in the order of the texts. The sources of `more` are listed too.
    pub(crate) fn by_source(
        &self,
        mut passages: Vec<ShownPassage>,
        more: impl IntoIterator<Item = usize>,
    ) -> Vec<ShownSource> {
        passages.sort_by_key(|passage| passage.id);
        let mut own = BTreeMap::from_iter(more.into_iter().map(|number| (number, Vec::new())));
        passages
            .into_iter()
            .for_each(|passage| own.entry(passage.id.source).or_default().push(passage));
        let shown = |(number, passages)| {
            let (source, _) = self.get(number)?;
            let from = source
                .issuer
                .as_ref()
                .or(source.publisher.as_ref())
                .or(source.file.as_ref());
            let date = source
                .period
                .clone()
                .or(source.published.map(|date| date.to_string()));
            Some(ShownSource {
                id: format!("S{number}"),
                title: source
                    .title
                    .as_deref()
                    .filter(|title| !gives_orders(title))
                    .map(|title| short(title).to_owned()),
                from: short(from.unwrap_or(&source.url)).to_owned(),
                date,
                tier: source.tier,
                passages,
            })
        };
        own.into_iter().filter_map(shown).collect()
    }

    /// All the words of these passages and of their context.
    pub(crate) fn words(&self, ids: &[PassageId]) -> String {
        let words = |&id: &PassageId| {
            let ((source, _), passage) = (self.get(id.source)?, self.passage(id)?);
            let about = [
                &source.title,
                &source.issuer,
                &source.publisher,
                &source.author,
                &source.period,
                &source.file,
            ];
            let about = Vec::from_iter(
                about
                    .into_iter()
                    .flatten()
                    .cloned()
                    .chain(source.published.map(|date| date.to_string())),
            );
            Some(format!(
                "{}.\n{}.\n{}",
                about.join(".\n"),
                passage.under,
                passage.text
            ))
        };
        Vec::from_iter(ids.iter().filter_map(words)).join("\n\n")
    }
}

pub(crate) fn short(name: &str) -> &str {
    &name[..name.floor_char_boundary(NAME_BYTES)]
}
