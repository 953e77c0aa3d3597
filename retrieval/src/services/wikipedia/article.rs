//! An article's text and references, out of the API's reply.

use std::collections::BTreeMap;

use admiralty_core::Document;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use url::Url;

use super::citations::cited_pages;
use crate::{Hit, Standing};

/// The headings of sections that only point elsewhere, in each language that can be chosen.
const BACK_MATTER: &str = "see also|notes|footnotes|references|notes and references|citations|\
    sources|works cited|bibliography|further reading|external links|\
    voir aussi|notes et références|références|bibliographie|annexes|articles connexes|liens externes|\
    siehe auch|literatur|weblinks|einzelnachweise|anmerkungen|quellen|\
    véase también|notas|referencias|bibliografía|enlaces externos|\
    参见|參見|注释|註釋|参考文献|參考文獻|参考资料|參考資料|延伸阅读|延伸閱讀|外部链接|外部連結|\
    脚注|注釈|出典|関連項目|外部リンク";

#[derive(Debug)]
pub(super) struct Article {
    pub(super) document: Document,
    pub(super) references: Vec<Hit>,
}

#[derive(Deserialize)]
pub(super) struct Pages {
    pages: Listing,
}

/// Version 2 of the format lists pages, and version 1 keys them by id.
#[derive(Deserialize)]
#[serde(untagged)]
enum Listing {
    Listed(Vec<Page>),
    Keyed(BTreeMap<String, Page>),
}

#[derive(Deserialize)]
struct Page {
    title: String,
    fullurl: Option<String>,
    extract: Option<String>,
    #[serde(default)]
    extlinks: Vec<Link>,
    #[serde(default)]
    revisions: Value,
    #[serde(default)]
    pageprops: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
struct Link {
    #[serde(alias = "*")]
    url: String,
}

impl Pages {
    /// None for a page that is missing, or that only tells namesakes apart.
    pub(super) fn article(self, host: &str) -> Option<Article> {
        let page = match self.pages {
            Listing::Listed(pages) => pages.into_iter().next(),
            Listing::Keyed(pages) => pages.into_values().next(),
        }?;
        let text = prose(page.extract.as_deref()?);
        if text.is_empty() || page.pageprops.contains_key("disambiguation") {
            return None;
        }
        let url = page.fullurl.or_else(|| address(host, &page.title))?;
        let source = page.revisions.pointer("/0/slots/main/content");
        let links = page.extlinks.iter().map(|link| link.url.as_str());
        let cited = cited_pages(source.and_then(Value::as_str), links);
        let note = format!("cited by the Wikipedia article \"{}\"", page.title);
        let reference = |mut hit: Hit| {
            hit.standing = Standing::Reference;
            hit.note = Some(note.clone());
            hit
        };
        let mut document = Document::new(url, text);
        document.title = Some(page.title);
        Some(Article {
            document,
            references: cited.into_iter().map(reference).collect(),
        })
    }
}

fn address(host: &str, title: &str) -> Option<String> {
    let mut url = Url::parse(&format!("https://{host}/wiki")).ok()?;
    let title = title.replace(' ', "_");
    url.path_segments_mut().ok()?.extend(title.split('/'));
    Some(url.into())
}

/// An extract's paragraphs and headings, without back matter or the headings of empty sections.
fn prose(extract: &str) -> String {
    let mut paragraphs = Vec::new();
    let mut headings: Vec<(usize, &str)> = Vec::new();
    let mut in_back_matter = false;
    for line in extract
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
    {
        let depth = line.bytes().take_while(|&byte| byte == b'=').count();
        if depth >= 2 && line.ends_with("==") {
            let heading = line.trim_matches('=').trim();
            // Deeper down, "Sources" is as likely to be about the subject's own.
            if depth == 2 {
                let lower = heading.to_lowercase();
                in_back_matter = BACK_MATTER.split('|').any(|known| known == lower);
            }
            headings.retain(|&(outer, _)| outer < depth);
            headings.push((depth, heading));
        } else if !in_back_matter {
            paragraphs.extend(headings.drain(..).map(|(_, heading)| heading));
            paragraphs.push(line);
        }
    }
    paragraphs.join("\n\n")
}
