//! Wikidata, as a directory of official websites and source repositories.

use std::collections::BTreeMap;

use admiralty_core::PortError;
use async_trait::async_trait;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use url::Url;

use super::client::{Client, is_web, sound_items};
use super::{Endpoint, wikimedia};
use crate::Directory;

const OFFICIAL_WEBSITE: &str = "P856";
const SOURCE_REPOSITORY: &str = "P1324";
const INSTANCE_OF: &str = "P31";
const END_TIME: &str = "P582";
const DISSOLVED: &str = "P576";
/// Classes are many and deep, so the properties that only these things have are heeded too.
const MARKS: [&str; 8] = [
    "P159",  // headquarters
    "P452",  // industry
    "P1454", // legal form
    "P176",  // manufacturer
    "P178",  // developer
    "P277",  // programmed in
    "P348",  // software version
    SOURCE_REPOSITORY,
];
const CLASSES: [&str; 12] = [
    "Q43229",   // organisation
    "Q4830453", // business
    "Q783794",  // company
    "Q6881511", // enterprise
    "Q891723",  // public company
    "Q163740",  // nonprofit organisation
    "Q2424752", // product
    "Q431289",  // brand
    "Q7397",    // software
    "Q341",     // free software
    "Q188860",  // software library
    "Q9143",    // programming language
];
const CANDIDATES: usize = 20;
const MAX_NAME_CHARS: usize = 250;
/// A company is not what a name means if a namesake has this many times its Wikipedia articles.
const OVERSHADOWED: usize = 5;
/// A multinational lists a site for each country.
const URLS_PER_PROPERTY: usize = 3;

/// Finds the official website and source repository of an organisation, a product or software.
#[derive(Debug)]
pub struct Wikidata(Client);

#[derive(Deserialize)]
struct Candidates {
    #[serde(deserialize_with = "sound_items")]
    search: Vec<Candidate>,
}

#[derive(Deserialize)]
struct Candidate {
    id: String,
    label: Option<String>,
    #[serde(default)]
    aliases: Vec<String>,
}

#[derive(Deserialize)]
struct Entities {
    entities: BTreeMap<String, Entity>,
}

#[derive(Deserialize)]
struct Entity {
    #[serde(default)]
    claims: BTreeMap<String, Vec<Statement>>,
    #[serde(default)]
    sitelinks: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
struct Statement {
    /// Its shape depends on the property.
    mainsnak: Value,
    #[serde(default)]
    rank: Rank,
    #[serde(default)]
    qualifiers: BTreeMap<String, IgnoredAny>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Rank {
    Preferred,
    #[default]
    Normal,
    #[serde(other)]
    Deprecated,
}

impl Wikidata {
    /// Asks Wikidata at `endpoint`, by English labels and aliases.
    ///
    /// # Errors
    ///
    /// If `endpoint` has a base URL that is not an http or https URL.
    pub fn new(endpoint: Endpoint) -> Result<Self, PortError> {
        wikimedia::client("wikidata", "https://www.wikidata.org", &endpoint).map(Self)
    }

    async fn namesakes(&self, name: &str) -> Result<Vec<Entity>, PortError> {
        let request = wikimedia::action(&self.0, "wbsearchentities")
            .with("search", name)
            .with("language", "en")
            .with("type", "item")
            .with("limit", CANDIDATES);
        let Candidates { search } = self.0.call(request).await?;
        let name = name.to_lowercase();
        let exact = search.iter().filter(|found| {
            let mut names = found.label.iter().chain(&found.aliases);
            names.any(|other| other.to_lowercase() == name)
        });
        let ids: Vec<_> = exact.map(|found| found.id.as_str()).collect();
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let request = wikimedia::action(&self.0, "wbgetentities")
            .with("ids", ids.join("|"))
            .with("props", "claims|sitelinks");
        let Entities { entities } = self.0.call(request).await?;
        Ok(entities.into_values().collect())
    }
}

#[async_trait]
impl Directory for Wikidata {
    fn name(&self) -> &str {
        self.0.name()
    }

    async fn own_sites(&self, subject: &str) -> Result<Vec<String>, PortError> {
        let name = subject.trim();
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
            return Ok(Vec::new());
        }
        let namesakes = self.namesakes(name).await?;
        let fame = |entity: &Entity| entity.sitelinks.len() + 1;
        let greatest = namesakes.iter().map(fame).max().unwrap_or(0);
        let meant = namesakes
            .iter()
            .filter(|entity| entity.can_own_sites() && fame(entity) * OVERSHADOWED >= greatest);
        let sites: Vec<_> = meant.map(Entity::sites).collect();
        // A company and its product may share a name and a site, which leaves no doubt.
        let is_agreed = |url: &&Url| {
            let is_same = |other: &Url| (other.host(), other.path()) == (url.host(), url.path());
            sites.iter().all(|theirs| theirs.iter().any(is_same))
        };
        let agreed = sites.first().into_iter().flatten().filter(is_agreed);
        Ok(agreed.map(Url::to_string).collect())
    }
}

impl Entity {
    /// The text at `pointer` in each statement of `property` that still holds, the preferred first.
    fn current(&self, property: &str, pointer: &str) -> impl Iterator<Item = &str> {
        let mut statements: Vec<_> = self.claims.get(property).into_iter().flatten().collect();
        statements
            .retain(|it| it.rank != Rank::Deprecated && !it.qualifiers.contains_key(END_TIME));
        statements.sort_by_key(|statement| statement.rank);
        (statements.into_iter()).filter_map(move |it| it.mainsnak.pointer(pointer)?.as_str())
    }

    /// A dissolved body's domain may be anybody's by now.
    fn can_own_sites(&self) -> bool {
        let mut classes = self.current(INSTANCE_OF, "/datavalue/value/id");
        let is_marked = MARKS.iter().any(|mark| self.claims.contains_key(*mark));
        (is_marked || classes.any(|class| CLASSES.contains(&class)))
            && !self.claims.contains_key(DISSOLVED)
    }

    fn sites(&self) -> Vec<Url> {
        let urls = |property| {
            let stated = self.current(property, "/datavalue/value");
            let urls = stated.filter_map(|url| Url::parse(url.trim_end_matches(".git")).ok());
            urls.filter(is_web).take(URLS_PER_PROPERTY)
        };
        urls(OFFICIAL_WEBSITE)
            .chain(urls(SOURCE_REPOSITORY))
            .collect()
    }
}
