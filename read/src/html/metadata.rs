//! What a page states about itself, in its `<meta>` elements and JSON-LD.

use std::collections::HashMap;
use std::sync::LazyLock;

use dom_query::Document as Dom;
use regex::Regex;
use serde_json::Value;

use crate::pattern;
use crate::prose::{Block, unwrapped};
use crate::walls::Hints;

static DOI: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?i:doi:\s*|info:doi/|https?://(?:dx\.)?doi\.org/)?(10\.[0-9]{4,9}/\S+)$")
});
static CHALLENGE_SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"_cf_chl_opt|captcha-delivery\.com|px-captcha|_Incapsula_Resource|awswaf\.com|anubis_challenge",
    )
});

pub(super) struct Metadata {
    /// By name, in lower case and without punctuation.
    metas: HashMap<String, Vec<String>>,
    /// The JSON-LD objects that describe the page, articles first.
    subjects: Vec<Value>,
    /// The names of the objects that others refer to by `@id`.
    names: HashMap<String, String>,
    window_title: Option<String>,
}

impl Metadata {
    pub(super) fn of(dom: &Dom) -> Self {
        let mut metas: HashMap<String, Vec<String>> = HashMap::new();
        for meta in dom.select("meta[content]").nodes() {
            let names = ["name", "property", "itemprop"].map(|name| meta.attr(name));
            for name in names.iter().flatten() {
                let name = name
                    .to_lowercase()
                    .replace(|c: char| !c.is_alphanumeric(), "");
                metas
                    .entry(name)
                    .or_default()
                    .extend(line(&meta.attr_or("content", "")));
            }
        }
        let mut subjects = Vec::new();
        for script in dom.select(r#"script[type="application/ld+json"]"#).nodes() {
            // Raw line breaks within strings are a common fault.
            let json = script.text().replace(|c: char| c.is_ascii_control(), " ");
            gather(
                serde_json::from_str(&json).unwrap_or_default(),
                &mut subjects,
            );
        }
        let names = subjects
            .iter()
            .filter_map(|it| Some((text(&it["@id"])?, text(&it["name"])?)));
        let names = names.collect();
        let is = |subject: &Value, kinds: &[&str]| {
            let kind = subject["@type"].to_string();
            kinds.iter().any(|wanted| kind.contains(wanted))
        };
        subjects.retain(|it| {
            !is(
                it,
                &[
                    "Organization",
                    "Person",
                    "WebSite",
                    "ImageObject",
                    "Comment",
                ],
            )
        });
        subjects.sort_by_key(|it| !is(it, &["Article", "Posting", "Report"]));
        Self {
            metas,
            subjects,
            names,
            window_title: line(&dom.select_single("head title").text()),
        }
    }

    /// The values under these names, which are in lower case and without punctuation.
    pub(super) fn metas<'a>(&'a self, names: &'a str) -> impl Iterator<Item = &'a str> {
        let values = names.split(' ').filter_map(|name| self.metas.get(name));
        values.flatten().map(String::as_str)
    }

    pub(super) fn linked_data<'a>(&'a self, field: &'a str) -> impl Iterator<Item = &'a str> {
        self.subjects
            .iter()
            .filter_map(move |subject| subject[field].as_str())
    }

    /// A heading that makes up much of the stated title is that title without the site's name.
    pub(super) fn title(&self, headings: &[&Block]) -> Option<String> {
        if let Some(title) = self.metas("citationtitle").next() {
            return Some(title.to_owned());
        }
        let stated = self
            .metas("ogtitle dctitle twittertitle")
            .chain(self.linked_data("headline"));
        let stated = stated.chain(self.window_title.as_deref()).next();
        let Some(stated) = stated else {
            return headings.first().map(|heading| heading.text.clone());
        };
        let site = self.metas("ogsitename").next();
        let headings = headings.iter().map(|heading| &*heading.text);
        let mut parts = headings.filter(|&it| Some(it) != site && stated.contains(it));
        let without_site = || {
            let rest = stated.strip_suffix(site?)?.trim_end();
            rest.strip_suffix(['|', '-', '–', '—', '·'])
        };
        let headline = parts.find(|part| part.len() * 3 > stated.len());
        line(headline.or_else(without_site).unwrap_or(stated))
    }

    /// The stated authors, or else those of the `byline`.
    pub(super) fn author(&self, byline: Option<String>) -> Option<String> {
        let named = |names| Vec::from_iter(self.metas(names).map(str::to_owned));
        let name = |it: &Value| {
            text(it)
                .or(text(&it["name"]))
                .or_else(|| self.names.get(it["@id"].as_str()?).cloned())
        };
        let linked = self
            .subjects
            .iter()
            .map(|subject| match &subject["author"] {
                Value::Array(people) => Vec::from_iter(people.iter().filter_map(name)),
                person => Vec::from_iter(name(person)),
            });
        let lists = ["citationauthor", "dccreator"]
            .map(named)
            .into_iter()
            .chain(linked);
        let lists = lists.chain(["author", "articleauthor", "parselyauthor"].map(named));
        lists
            .chain([Vec::from_iter(byline)])
            .find_map(|mut people| {
                people.retain(|name| !name.contains("://"));
                people.dedup();
                let people = people.join("; ");
                line(people.strip_prefix("By ").unwrap_or(&people))
            })
    }

    pub(super) fn doi(&self) -> Option<String> {
        let names = "citationdoi prismdoi bepresscitationdoi dcidentifierdoi dcidentifier dctermsidentifier doi";
        self.metas(names)
            .find_map(|value| Some(DOI.captures(value)?[1].to_owned()))
    }

    pub(super) fn hints(&self, dom: &Dom, html: &str) -> Hints {
        let is_paid = |subject: &Value| {
            let free = subject["isAccessibleForFree"].to_string();
            free.trim_matches('"').eq_ignore_ascii_case("false")
        };
        Hints {
            title: self.window_title.clone(),
            declared_paid: self.subjects.iter().any(is_paid)
                || self
                    .metas("articlecontenttier")
                    .any(|tier| tier == "locked"),
            is_paper: self.metas("citationtitle").next().is_some() || self.doi().is_some(),
            has_challenge_script: CHALLENGE_SCRIPT.is_match(html),
            needs_scripts: dom
                .select("noscript")
                .text()
                .to_lowercase()
                .contains("javascript"),
        }
    }
}

fn gather(value: Value, subjects: &mut Vec<Value>) {
    match value {
        Value::Array(list) => list.into_iter().for_each(|it| gather(it, subjects)),
        Value::Object(mut object) => {
            let inner = ["@graph", "mainEntity"].map(|field| object.remove(field));
            subjects.push(object.into());
            inner
                .into_iter()
                .flatten()
                .for_each(|it| gather(it, subjects));
        }
        _ => {}
    }
}

fn text(value: &Value) -> Option<String> {
    line(value.as_str()?)
}

fn line(text: &str) -> Option<String> {
    Some(unwrapped(text)).filter(|line| !line.is_empty())
}
