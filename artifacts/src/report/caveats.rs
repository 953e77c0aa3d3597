//! Caveats and review steps in a report's language. The causes that services give stay as they came.

use std::fmt::Display;

use admiralty_core::{Caveat, Revision};

use super::words::{Words, fill};

impl Words {
    pub(super) fn caveat(&self, caveat: &Caveat) -> String {
        let Some(say) = &self.notices else {
            return caveat.to_string();
        };
        let (phrase, fields): (_, &[&dyn Display]) = match caveat {
            Caveat::JudgeUnavailable { cause } => (say.judge_unavailable, &[cause]),
            Caveat::ModelUnavailable { role, cause } => (say.model_unavailable, &[role, cause]),
            Caveat::ModelFailed { model, cause } => (say.model_failed, &[model, cause]),
            Caveat::SearchFailed { service, cause } => (say.search_failed, &[service, cause]),
            Caveat::ServiceClosed { cause } => (say.service_closed, &[cause]),
            Caveat::ServiceUnavailable { service, cause } => {
                (say.service_unavailable, &[service, cause])
            }
            Caveat::FellBack { from, to } => (say.fell_back, &[from, to]),
            Caveat::Partial { ceiling } => (say.partial, &[ceiling]),
            Caveat::Retracted { url } => (say.retracted, &[url]),
            Caveat::RetractionsUnchecked { cause } => (say.retractions_unchecked, &[cause]),
            Caveat::Unread { url, cause } => (say.unread, &[url, cause]),
            Caveat::Skipped { name, cause } => (say.skipped, &[name, cause]),
            Caveat::FieldIgnored { name, cause } => (say.field_ignored, &[name, cause]),
            Caveat::UnknownHost { host } => (say.unknown_host, &[host]),
            Caveat::PartlyRead { name, cause } => (say.partly_read, &[name, cause]),
            Caveat::NoSecondOpinion { cause } => (say.no_second_opinion, &[cause]),
            Caveat::PossibleConflict { claim, url, quote } => {
                (say.possible_conflict, &[claim, url, quote])
            }
            Caveat::WeakResults { query } => (say.weak_results, &[query]),
            Caveat::SearchesLeftOut { service } => (say.searches_left_out, &[service]),
            _ => return caveat.to_string(),
        };
        fill(phrase, fields)
    }

    pub(super) fn revision(&self, revision: &Revision) -> String {
        let Some(say) = &self.notices else {
            return revision.to_string();
        };
        let (phrase, fields): (_, &[&dyn Display]) = match revision {
            Revision::Patched { sub_questions } => (say.patched, &[sub_questions]),
            Revision::Replanned { failed, added } => (say.replanned, &[failed, added]),
            Revision::CrossChecked {
                conflicts,
                sent_back,
            } => (say.cross_checked, &[conflicts, sent_back]),
            Revision::Scored { points, added, .. } => (say.scored, &[points, added]),
            Revision::Attacked { flaws, new } => (say.attacked, &[flaws, new]),
            Revision::Defended {
                added,
                deleted,
                modified,
                verified,
            } => (say.defended, &[added, deleted, modified, verified]),
            Revision::Reverted => (say.reverted, &[]),
            _ => return revision.to_string(),
        };
        fill(phrase, fields)
    }
}
