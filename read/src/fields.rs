//! The named fields of a JSON Lines record or of front matter.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use admiralty_core::Document;
use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess};
use serde_json::Value;

use super::{ReadError, Reading};

/// The names that are read. Those that mean the same stand together, the preferred one first.
const NAMES: [&str; 11] = [
    "text",
    "url",
    "tier",
    "title",
    "doi",
    "author",
    "authors",
    "published_date",
    "published",
    "date",
    "year",
];

/// The fields that have a known name and are not blank.
#[derive(Default)]
pub(super) struct Fields(BTreeMap<&'static str, Value>);

impl Fields {
    /// Takes a record's `text` out of it.
    pub(super) fn split_off_text(mut self) -> Result<(Self, String), String> {
        match self.0.remove("text") {
            Some(Value::String(text)) => Ok((self, text)),
            Some(_) => Err("its \"text\" is not a string".to_owned()),
            None => Err("its \"text\" is missing or empty".to_owned()),
        }
    }

    pub(super) fn fall_back_on_title(&mut self, title: Option<String>) {
        if let Some(title) = title {
            self.0.entry("title").or_insert(title.into());
        }
    }

    /// Fills in a document, which stays at its URL unless there is a `url`.
    ///
    /// It fails where going on without a field might give the document a better tier.
    pub(super) fn into_reading(
        self,
        mut document: Document,
        tier_given: bool,
    ) -> Result<Reading, ReadError> {
        if document.text.trim().is_empty() {
            return Err(ReadError::Empty);
        }
        let url = self.read(&["url"], |value| {
            value
                .as_str()
                .map(str::trim)
                .ok_or(format!("{value} is not a URL"))
        });
        let tier = self.read(&["tier"], parsed);
        if let (false, Some(cause)) = (tier_given, url.as_ref().err().or(tier.as_ref().err())) {
            return Err(ReadError::Invalid(cause.clone()));
        }

        let mut ignored = Vec::new();
        document.url = kept(url, &mut ignored).map_or(document.url, str::to_owned);
        document.tier = kept(tier, &mut ignored);
        document.title = kept(self.read(&["title"], one_line), &mut ignored);
        document.doi = kept(self.read(&["doi"], one_line), &mut ignored);
        document.author = kept(self.read(&["author", "authors"], people), &mut ignored);
        document.published = kept(
            self.read(&["published_date", "published", "date", "year"], parsed),
            &mut ignored,
        );
        Ok(Reading { document, ignored })
    }

    /// Reads the first of `names` that is there.
    fn read<'a, T>(
        &'a self,
        names: &[&str],
        read: impl Fn(&'a Value) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        let found = names.iter().find_map(|name| self.0.get_key_value(*name));
        found
            .map(|(name, value)| read(value).map_err(|cause| format!("{name}: {cause}")))
            .transpose()
    }
}

fn kept<T>(field: Result<Option<T>, String>, ignored: &mut Vec<String>) -> Option<T> {
    field.map_err(|cause| ignored.push(cause)).ok().flatten()
}

fn one_line(value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(Vec::from_iter(text.split_whitespace()).join(" ")),
        // Data frames write a whole number as `2.0` when its column has gaps.
        Value::Number(number)
            if !number.is_f64() || number.as_f64().is_some_and(|number| number.fract() == 0.0) =>
        {
            Ok(number.to_string().trim_end_matches(".0").to_owned())
        }
        // As numbers, 2024.1 and 2024.10 are the same.
        Value::Number(_) | Value::Bool(_) => Err(format!("{value} is not text; put it in quotes")),
        _ => Err("it is a list or a table, not text".to_owned()),
    }
}

fn parsed<T: FromStr<Err: fmt::Display>>(value: &Value) -> Result<T, String> {
    one_line(value)?
        .parse()
        .map_err(|error: T::Err| error.to_string())
}

fn people(value: &Value) -> Result<String, String> {
    match value {
        Value::Array(list) => Ok(list
            .iter()
            .map(people)
            .collect::<Result<Vec<_>, _>>()?
            .join("; ")),
        _ => one_line(value.get("name").unwrap_or(value)),
    }
}

/// Whether a value says nothing. Blog engines use `published: true` for something else than a date.
fn is_blank(name: &str, value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(list) => list.is_empty(),
        Value::Bool(_) => name == "published",
        _ => false,
    }
}

impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> de::Visitor<'de> for Fields {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with named fields")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let letters = |name: &str| name.replace([' ', '-', '_'], "").to_ascii_lowercase();
        while let Some(key) = map.next_key::<String>()? {
            let key = letters(&key);
            let Some(name) = NAMES
                .into_iter()
                .find(|name| name.bytes().filter(|&byte| byte != b'_').eq(key.bytes()))
            else {
                map.next_value::<IgnoredAny>()?;
                continue;
            };
            let value = map.next_value()?;
            if is_blank(name, &value) {
                continue;
            }
            if self.0.get(name).is_some_and(|earlier| *earlier != value) {
                return Err(de::Error::custom(format!(
                    "\"{name}\" is given twice, with different values"
                )));
            }
            self.0.insert(name, value);
        }
        Ok(self)
    }
}
