//! Has the judge read the sources nearest to a claim.

use admiralty_core::retrieval::Query;
use admiralty_core::{PortError, Role, Source};
use admiralty_evidence::{Verdict, closeness};
use futures::future::try_join_all;

use crate::context::run::RunContext;
use crate::data::check::{Check, Judgement};
use crate::data::claims::Origin;
use crate::data::ids::source_key;
use crate::data::search::SearchResults;
use crate::extract::scope::number_of;
use crate::gather::search::search_while;
use crate::language::grammar::stands_alone;
use crate::language::repeats::without_lead_in;
use crate::language::terms::Terms;
use crate::verify::evidence::{Evidence, NearSource, choose_evidence};
use crate::verify::hearing::{Put, hear, second_opinion};

/// While the last result is this close to the claim, there may be more that speak to it.
const CROWDED_CLOSENESS: f32 = 0.7;
/// A source with this share of the words of a title is on its subject.
const SAME_SUBJECT: f32 = 0.7;

/// Judges a claim against the source that it came from, if any, and against the nearest other
/// origins in `near` and in every local retriever.
///
/// Pass the result of an `earlier` check of the same claim, and only new sources are judged.
///
/// # Errors
///
/// If the judge or the blob store fails.
pub(crate) async fn check_claim(
    run: &RunContext<'_>,
    origin: &Origin,
    near: &[NearSource],
    earlier: Option<Check>,
) -> Result<Check, PortError> {
    let claim = origin.text();
    let place = match origin.draft() {
        Some(draft) => draft.place(&*run.ports.text(&draft.source).await?),
        None => None,
    };
    let own = origin
        .source()
        .map(|source| (source, place.map(|bytes| bytes.start)));
    // The context in brackets is not a part of what a source says.
    let statement = own.map_or(claim, |_| without_lead_in(claim));
    let mut checked = match earlier {
        Some(checked) => checked,
        None => Check::new(claim, own.is_some()),
    };
    if checked.searches.is_empty() {
        checked.searches = search_local(run, claim).await?;
    }
    checked.said_on = origin.source().and_then(|source| source.published);
    let (judgements, searches) = (&checked.judgements, &checked.searches);
    let mut pieces = choose_evidence(run, statement, own, searches, near).await?;
    // "It opened in May" can be held only against a source that speaks of the same thing.
    // The documents of a numbered series share their stock phrases.
    let is_numbered = origin.source().and_then(number_of).is_some();
    if statement != claim && (is_numbered || !stands_alone(statement, true)) {
        let subject = Terms::of(claim.split([';', ']']).next().unwrap_or_default());
        pieces.retain(|evidence| evidence.is_own() || evidence.share_of(&subject) >= SAME_SUBJECT);
    }
    pieces.retain(|evidence| {
        !judgements
            .iter()
            .any(|judgement| source_key(&judgement.source) == source_key(evidence.witness.source))
    });

    let is_quoted = origin.draft().is_some_and(|draft| !draft.is_by_model);
    let judge = &*run.ports.judge;
    let hearings = pieces.iter().map(async |evidence| {
        let is_quoted_from_it = is_quoted && evidence.is_own();
        hear(
            judge,
            Put {
                statement,
                in_context: claim,
                is_quoted_from_it,
            },
            &evidence.witness,
        )
        .await
    });
    let mut new = Vec::new();
    for (Evidence { witness, .. }, heard) in pieces
        .iter()
        .zip(try_join_all(Vec::from_iter(hearings)).await?)
    {
        let mut judgement = Judgement::new(witness.source, &heard.verdict, witness.text.all());
        judgement.working = heard.working;
        // A judge model of the user's gives its second opinion in a step of its own.
        if checked.is_possible_conflict(&judgement)
            && !run.may_show(Role::Judge, run.is_secret(witness.source))
        {
            match second_opinion(judge, statement, witness).await? {
                Some(true) => judgement.confidence = Verdict::SURE,
                Some(false) => (judgement.stance, judgement.quotes) = (None, Vec::new()),
                None => {}
            }
        }
        new.push(judgement);
    }
    checked.judgements.extend(new);
    Ok(checked)
}

/// Searches on past a crowd of copies or forum posts, so that it cannot hide a source that counts.
async fn search_local(run: &RunContext<'_>, claim: &str) -> Result<Vec<SearchResults>, PortError> {
    let limit = run
        .plan
        .options
        .origins_per_claim
        .max(1)
        .saturating_mul(run.depth.verify.sources_per_origin);
    let mut searches = Vec::new();
    for retriever in run
        .ports
        .retrievers
        .iter()
        .filter(|retriever| retriever.is_local())
    {
        let is_crowded =
            |_: &[Source], last_text: &str| closeness(claim, last_text) >= CROWDED_CLOSENESS;
        searches.push(search_while(run, &**retriever, Query::new(claim, limit), is_crowded).await?);
    }
    Ok(searches)
}

#[cfg(test)]
mod tests {
    use admiralty_core::Stance;

    use super::*;
    use crate::context::ports::Ports;
    use crate::testing::{draft, plan_asking, stored, today};

    #[tokio::test]
    async fn a_second_check_judges_only_the_new_sources() {
        let (ports, plan) = (
            Ports::default(),
            plan_asking("When did the Orm bridge open?"),
        );
        let run = RunContext::new(&ports, &plan, today()).unwrap();
        let claim = "The Orm bridge opened in May 2031.";
        let own = stored(&ports, "a", claim).await;
        let other = stored(&ports, "b", &format!("The ferry has stopped. {claim}")).await;
        let origin = Origin::Draft(draft(claim, &own).into());

        let first = check_claim(&run, &origin, &[], None).await.unwrap();
        let near = [NearSource::chosen(&own), NearSource::chosen(&other)];
        let second = check_claim(&run, &origin, &near, Some(first))
            .await
            .unwrap();
        let heard = Vec::from_iter(
            second
                .judgements
                .iter()
                .map(|it| (&*it.source.url, it.stance, &*it.quote)),
        );
        let supports = Some(Stance::Supports);
        assert_eq!(
            heard,
            [("corpus:a", supports, claim), ("corpus:b", supports, claim)]
        );
    }
}
