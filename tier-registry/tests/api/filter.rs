use admiralty_tier_registry::{HostFilter, Profile, Registry};

use crate::{check, grade};

fn academic(domains: &[&str], exclude: &[&str]) -> HostFilter {
    HostFilter::new(&Registry::builtin(), Profile::Academic, domains, exclude).unwrap()
}

#[test]
fn every_profile_has_lists_that_fit_a_plan() {
    for &profile in Profile::ALL {
        assert!(
            (40..=80).contains(&Registry::builtin().allow_list(profile).len()),
            "{profile}"
        );
        assert!(
            !Registry::builtin().block_list(profile).is_empty(),
            "{profile}"
        );
        assert_eq!(profile.to_string().to_uppercase().parse(), Ok(profile));
        assert_eq!(serde_json::to_value(profile).unwrap(), profile.as_str());
    }
}

#[test]
fn domains_beat_the_profile_and_exclude_beats_both() {
    let filter = academic(
        &["reddit.com/r/rust", "x.com", "blog.acme.example"],
        &[
            "acme.example",
            "Nature.com",
            ".mil",
            "archive.ph",
            "ft.com/content",
        ],
    );
    let table = "unlisted.example => true
        reddit.com/r/rust/a => true
        reddit.com/r/other => false
        x.com/a => true
        blog.acme.example => false
        notacme.example => true
        www.nature.com/a => false
        doi.org/10.1038/a => false
        https://web.archive.org/web/2020/https://nature.com/a => false
        https://archive.ph/2020/https://science.org/a => false
        army.mil => false
        ft.com/content/a => false
        ft.com/markets => true
        science.org.evil.example => false";
    // A plan stores the two lists, so they alone must give the same answers.
    let restored = HostFilter::from_lists(filter.allow_list(), filter.block_list()).unwrap();
    for filter in [&filter, &restored] {
        check(table, |url| filter.admits(&grade(url)).to_string());
    }
    assert_eq!(
        filter.allow_list()[..3],
        ["reddit.com/r/rust", "x.com", "arxiv.org"]
    );
    assert!(!filter.allow_list().contains(&"nature.com".to_owned()));
}

#[test]
fn no_domain_is_dropped_or_weak_without_a_notice() {
    let domains = [
        "who.int",
        "wired.com",
        "https://www.wired.com/",
        "",
        "a.example",
        "b.example",
        "0ecd.org",
    ];
    let filter = academic(&domains, &["b.example"]);
    assert_eq!(
        filter
            .notices()
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>(),
        [
            "wired.com is Tier 3: it cannot change a claim's grade",
            "a.example is Tier 4: it cannot support a claim",
            "b.example is also excluded: it is left out",
            "0ecd.org is a look-alike of oecd.org: it is left out",
        ]
    );
    assert_eq!(
        filter.allow_list()[..3],
        ["who.int", "wired.com", "a.example"]
    );
}

#[test]
fn a_bad_item_is_named() {
    let error = HostFilter::from_lists(&["a.com b.com"], &[]).unwrap_err();
    assert!(error.to_string().contains("\"a.com b.com\""), "{error}");
}
