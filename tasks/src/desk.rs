//! Search, reading and audit by passage ids, for an agent that writes its own report.

use std::collections::BTreeMap;

use admiralty_agents::{Desk, Shown};
use admiralty_core::Document;

use crate::{Audit, Auditor, Inquiry, TaskError, statements_within};

/// How many results each retriever is asked for.
const RESULTS: usize = 10;

#[doc(hidden)]
impl Inquiry {
    /// The best passages for `query`. Their sources are numbered on `desk`.
    pub async fn search_on(&self, desk: &mut Desk, query: &str) -> Result<Shown, TaskError> {
        let (plan, found) = self.gather(query, RESULTS).await?;
        Ok(desk.show(&self.context(&plan)?, query, &found).await?)
    }

    /// Outlines and passages, by their ids on `desk`.
    pub async fn read_on(&self, desk: &Desk, ids: &[String]) -> Result<Shown, TaskError> {
        Ok(desk.read(&self.ports, ids).await?)
    }

    /// Audits a report that may cite the passages on `desk`, as `[S3.12, S4.2]`, beside anything else.
    pub async fn audit_on(
        &self,
        desk: &Desk,
        auditor: Auditor,
        report: &str,
    ) -> Result<Audit, TaskError> {
        let (mut linked, mut passages, mut rest) = (String::new(), BTreeMap::new(), report);
        while let Some((before, (mark, after))) = rest
            .split_once("[S")
            .and_then(|(before, more)| Some((before, more.split_once(']')?)))
        {
            let cited = desk.cited(&self.ports, &format!("S{mark}")).await?;
            linked.push_str(if cited.is_empty() {
                &rest[..rest.len() - after.len()]
            } else {
                before
            });
            for (id, passage) in cited {
                let url = format!("{}{id}", Document::LOCAL_SCHEME);
                linked.extend(["[1](", &url, ")"]);
                passages.insert(url, passage);
            }
            rest = after;
        }
        let is_passage = |url: &str| passages.contains_key(url);
        let mut audit = auditor
            .with_passages(passages.clone())
            .audit(&statements_within(&(linked + rest), &self.limits)?)
            .await?;
        for sentence in &mut audit.sentences {
            let urls = sentence
                .urls
                .iter_mut()
                .chain(sentence.citations.iter_mut().map(|it| &mut it.url));
            urls.filter(|url| is_passage(url))
                .for_each(|url| url.replace_range(..Document::LOCAL_SCHEME.len(), ""));
        }
        Ok(audit)
    }
}
