use admiralty_core::retrieval::{Retriever, Topic};
use admiralty_core::{Options, Plan, Role, Source};
use admiralty_tier_registry::{HostFilter, PatternError};
use chrono::NaiveDate;

use crate::context::first_party::OwnSite;
use crate::context::ports::Ports;
use crate::data::search::Search;
use crate::depth::Depth;
use crate::language::parts::compares;
use crate::language::phrasebook::Phrasebook;
use crate::language::terms::Terms;

/// What every step of one run works under.
#[derive(Debug)]
pub struct RunContext<'a> {
    pub(crate) ports: &'a Ports,
    pub(crate) plan: &'a Plan,
    pub(crate) filter: HostFilter,
    pub(crate) own_sites: Vec<OwnSite>,
    pub(crate) today: NaiveDate,
    pub(crate) depth: Depth,
}

impl<'a> RunContext<'a> {
    /// Sets up for work on `plan`.
    ///
    /// # Errors
    ///
    /// If an entry of the plan's lists is not a host.
    pub fn new(ports: &'a Ports, plan: &'a Plan, today: NaiveDate) -> Result<Self, PatternError> {
        let Options {
            domains, exclude, ..
        } = &plan.options;
        let filter = HostFilter::from_lists(
            &[&domains[..], &plan.allow].concat(),
            &[&exclude[..], &plan.block].concat(),
        )?;
        let parties = plan.options.first_parties.iter();
        let own_sites = parties.map(|party| OwnSite::new(party, &ports.registry));
        Ok(Self {
            own_sites: own_sites.collect::<Result<_, _>>()?,
            ports,
            plan,
            filter,
            today,
            depth: Depth::of(plan.options.length),
        })
    }

    /// The retrievers that get `search`: those that fit its sub-question, or all if none does.
    pub(crate) fn retrievers_for<'b>(&'b self, search: &'b Search) -> Vec<&'b dyn Retriever> {
        let profile = self.plan.options.profile.unwrap_or_default();
        let topic = self
            .plan
            .sub_question(search.sub_question)
            .map(|part| Topic::new(&part.text, part.kind, profile));
        let fits = |retriever: &dyn Retriever| topic.is_none_or(|topic| retriever.fits(&topic));
        let any_fits = self
            .ports
            .retrievers
            .iter()
            .any(|retriever| fits(&**retriever));
        self.ports
            .offering(&search.method)
            .filter(|&retriever| !any_fits || fits(retriever))
            .collect()
    }

    /// Whether a model plays `role`.
    pub(crate) fn has_model(&self, role: Role) -> bool {
        self.ports.language_models.serves(role, false)
    }

    /// Whether the text of `source` must stay on this machine.
    pub(crate) fn is_secret(&self, source: &Source) -> bool {
        self.plan.options.confidential && source.local
    }

    /// Whether any of the run's sources may have to.
    pub(crate) fn holds_secrets(&self) -> bool {
        self.plan.options.confidential
            && self
                .ports
                .retrievers
                .iter()
                .any(|retriever| retriever.is_local())
    }

    /// Whether a model in `role` may be shown every source. One that cannot would miss answers, so the rules work instead.
    pub(crate) fn sees_all(&self, role: Role) -> bool {
        self.may_show(role, self.holds_secrets())
    }

    /// Whether a model researches or writes, so that passages are kept and no claims are drafted by rule.
    pub(crate) fn keeps_passages(&self) -> bool {
        self.sees_all(Role::Researcher) || self.sees_all(Role::Writer)
    }

    /// Whether a model in `role` may be shown a text that `is_secret` or not.
    pub(crate) fn may_show(&self, role: Role, is_secret: bool) -> bool {
        self.ports.language_models.serves(role, is_secret)
    }

    /// Whether `source` may be heard on `claim`, which `is_its_own` if it was drafted from that source.
    ///
    /// A first party is not heard on merit, on rivals or on a market.
    pub(crate) fn may_speak_on(&self, source: &Source, claim: &str, is_its_own: bool) -> bool {
        let Some(speaker) = &source.first_party else {
            return true;
        };
        let words = Terms::of(claim);
        let is_named = |name: &str| Terms::of(name).share_in(&words) >= 1.0;
        let sites = self.own_sites.iter().map(|site| &site.name);
        let names_a_rival = sites.chain(&self.plan.subjects).any(|name| {
            is_named(name)
                && Terms::of(name).share_in(&Terms::of(speaker)) == 0.0
                && self.is_compared(name)
        });
        let is_judgement = [claim, &self.plan.question]
            .map(Phrasebook::for_text)
            .iter()
            .any(|book| book.merit.count_in(claim) > 0);
        (is_its_own || is_named(speaker)) && !names_a_rival && !is_judgement
    }

    /// A name that the question only mentions, such as a product's, is no rival.
    fn is_compared(&self, name: &str) -> bool {
        let has_site = self.own_sites.iter().any(|site| site.name == name);
        has_site || compares(&self.plan.question)
    }
}
