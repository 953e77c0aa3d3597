//! Finds the retracted papers among a run's evidence, and takes them out of it.

use std::collections::BTreeSet;

use admiralty_core::{Caveat, Source};
use serde::{Deserialize, Serialize};

use crate::context::run::RunContext;
use crate::data::claims::Claims;

/// What the retraction index said of some DOIs.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Vetted {
    asked: Vec<String>,
    retracted: Vec<String>,
    failure: Option<Caveat>,
}

pub(crate) async fn vet(run: &RunContext<'_>, asked: Vec<String>) -> Vetted {
    let Some(index) = &run.ports.retractions else {
        return Vetted::default();
    };
    match index.retracted(&asked).await {
        Ok(retracted) => Vetted {
            asked,
            retracted,
            failure: None,
        },
        Err(error) => Vetted {
            asked,
            retracted: Vec::new(),
            failure: Some(Caveat::RetractionsUnchecked {
                cause: error.to_string(),
            }),
        },
    }
}

/// The DOIs that the claims lean on, and that have not been asked about.
pub(crate) fn unvetted(run: &RunContext<'_>, claims: &Claims) -> Vec<String> {
    let may_send = |source: &&Source| !run.is_secret(source) || run.plan.options.check_retractions;
    let judgements = claims
        .proposed()
        .chain(claims.premises())
        .flat_map(|claim| &claim.check.judgements);
    let sided = judgements
        .filter(|judgement| judgement.stance.is_some())
        .map(|judgement| &judgement.source);
    let dois = sided
        .filter(may_send)
        .filter_map(|source| source.doi.clone());
    let dois: BTreeSet<_> = dois.filter(|doi| !claims.vetted.contains(doi)).collect();
    dois.into_iter()
        .filter(|_| run.ports.retractions.is_some())
        .collect()
}

impl Vetted {
    /// Takes the retracted papers out of the evidence. Gives a caveat if the index failed.
    pub(crate) fn apply_to(self, claims: &mut Claims) -> Option<Caveat> {
        claims.vetted.extend(self.asked);
        claims.retract(self.retracted);
        self.failure
    }
}
