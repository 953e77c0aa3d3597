//! Looks up the subjects' own sites.

use admiralty_core::{Caveat, FirstParty, Plan};
use admiralty_tier_registry::HostFilter;
use futures::future::join_all;

use crate::context::run::RunContext;

/// A first part of a path that is no longer than this, as in `/en-us`, only picks a language.
const LOCALE_CHARS: usize = 5;

/// The plan with the sites that the directories give for its subjects, and which look-ups failed.
pub async fn find_own_sites(run: &RunContext<'_>) -> (Plan, Vec<Caveat>) {
    let mut plan = run.plan.clone();
    let profile = plan.options.profile.unwrap_or_default();
    let directories = run.ports.directories.iter();
    let asked = directories
        .filter(|directory| directory.fits(profile))
        .flat_map(|directory| run.plan.subjects.iter().map(move |name| (directory, name)));
    let answers = asked.map(|(directory, name)| async move {
        (directory.name(), name, directory.own_sites(name).await)
    });
    let mut caveats = Vec::new();
    for (directory, name, answer) in join_all(answers.collect::<Vec<_>>()).await {
        let urls = answer.unwrap_or_else(|error| {
            caveats.push(Caveat::Skipped {
                name: format!("the look-up of own sites in {directory}"),
                cause: error.to_string(),
            });
            Vec::new()
        });
        for site in urls.iter().filter_map(|url| site(run, url)) {
            let parties = &mut plan.options.first_parties;
            if parties.iter().all(|party| party.site != site) {
                let mut party = FirstParty::new(name, site);
                party.directory = Some(directory.to_owned());
                parties.push(party);
            }
        }
    }
    (plan, caveats)
}

/// The site that `url` is the front page of, unless it has a standing of its own. A whole platform
/// is never raised, since its pages are its users' words.
fn site(run: &RunContext<'_>, url: &str) -> Option<String> {
    let grading = run.ports.registry.grade(url).ok()?;
    let address = grading.canonical().punycode().split('?').next()?;
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    let is_front_page = path.len() <= LOCALE_CHARS || (path.contains('.') && !path.contains('/'));
    let site = match grading.known() {
        true if path.is_empty() => return None,
        false if is_front_page => host,
        _ => address,
    };
    let is_usable = HostFilter::from_lists(&[site], &[]).is_ok() && run.filter.admits(&grading);
    (is_usable && !grading.tier().is_trusted()).then(|| site.to_owned())
}
