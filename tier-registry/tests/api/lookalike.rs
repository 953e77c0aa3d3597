use admiralty_tier_registry::{Profile, Registry, Reliability, Tier};

use crate::{check, grade};

#[test]
fn an_imitation_names_its_original() {
    check(
        "https://n\u{430}ture.com/a => nature.com
        https://xn--nture-4ve.com => nature.com
        https://www.\u{3bf}ecd.org => oecd.org
        https://news.reut\u{435}rs.com => reuters.com
        https://\u{430}\u{440}\u{440}\u{4cf}\u{435}.com => apple.com
        https://nat\u{fa}re.com => nature.com
        https://reu\u{442}ers.com => reuters.com
        https://n\u{430}sa.gov => nasa.gov
        https://unlist\u{435}d.example => unlisted.example
        https://0ecd.org => oecd.org
        https://econornist.com => economist.com
        https://nature.com.evil.example => nature.com
        https://www.bbc.co.uk.evil.example => bbc.co.uk
        https://cdc.gov.evil.example => cdc.gov
        https://nature.com@evil.example => nature.com
        https://www.nature.com:443@evil.example => nature.com",
        |url| grade(url).lookalike_of().unwrap_or("nothing").to_owned(),
    );
}

#[test]
fn every_single_swap_in_an_allowed_host_is_caught() {
    let swaps = [
        ('a', 'а'),
        ('c', 'с'),
        ('e', 'е'),
        ('i', 'і'),
        ('o', 'ο'),
        ('p', 'р'),
        ('s', 'ѕ'),
    ];
    for host in Registry::builtin().allow_list(Profile::Mixed) {
        for (latin, other) in swaps.into_iter().filter(|(latin, _)| host.contains(*latin)) {
            let twin = grade(&host.replacen(latin, &other.to_string(), 1));
            assert!(twin.lookalike_of().is_some(), "{}", twin.canonical());
            assert_eq!(
                (twin.tier(), twin.reliability(), twin.known()),
                (Tier::Four, Reliability::E, false)
            );
        }
    }
}

#[test]
fn honest_hosts_pass() {
    let hosts =
        "bücher.example münchen.de españa.es пример.рф сахар.ru ελλάδα.gr 中国政府.政务 例え.jp
        abcストア.jp 한국abc.kr bücher.nature.com nature.com.br cem.ch web.dev.unlisted.example
        nature.unlisted.example gov.unlisted.example first.last@unlisted.example";
    for host in hosts.split_whitespace() {
        assert_eq!(grade(host).lookalike_of(), None, "{host}");
    }
}

#[test]
fn a_users_hosts_are_protected_and_their_word_clears_one() {
    let entries =
        "entry = [{ host = 'journal.example', tier = 1 }, { host = 'libération.fr', tier = 2 }]";
    let registry = Registry::builtin().with_entries(entries).unwrap();
    assert_eq!(
        registry.grade("j0urnal.example").unwrap().lookalike_of(),
        Some("journal.example")
    );
    assert_eq!(grade("libération.fr").lookalike_of(), Some("liberation.fr"));
    for url in ["libération.fr", "news.libération.fr"] {
        assert_eq!(registry.grade(url).unwrap().tier(), Tier::Two, "{url}");
    }
}
