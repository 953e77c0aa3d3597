use admiralty_tier_registry::{CanonicalUrl, UrlError};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{check, grade};

fn canonical(url: &str) -> String {
    grade(url).canonical().to_string()
}

#[test]
fn spelling_is_normalised() {
    check(
        "HTTP://WWW.Example.COM.:80/A//b/#top => example.com/A/b
        https://user:secret@example.com:443 => example.com
        example.com:8080/a => example.com:8080/a
        //example.com/a/../b/index.html => example.com/b
        <https://example.com/%7ea%2fb%> => example.com/~a%2Fb%25
        \u{feff}example.com/a?b=2&utm_source=x&a=1&FBCLID=y&&b=1 => example.com/a?a=1&b=2&b=1
        example.com/a;jsessionid=F00?x=1 => example.com/a?x=1
        example.com/#/guide/start => example.com#/guide/start
        localhost:3000/a => localhost:3000/a
        http://[::1]:81/a => [::1]:81/a
        https://www.gov.uk/browse => gov.uk/browse",
        canonical,
    );
}

#[test]
fn mobile_and_amp_pages_are_the_main_page() {
    check(
        "https://m.example.com/a => example.com/a
        https://en.m.wikipedia.org/wiki/AMP => en.wikipedia.org/wiki/AMP
        https://amp.theguardian.com/world/a => theguardian.com/world/a
        https://example.com/2024/one-long-story/amp/ => example.com/2024/one-long-story
        https://www.bbc.com/news/world-12345678.amp => bbc.com/news/world-12345678
        https://www.cnbc.com/amp/2024/01/02/one-long-story.html => cnbc.com/2024/01/02/one-long-story.html
        https://example.com/one-long-story.amp.html?outputType=amp => example.com/one-long-story.html
        https://www.google.com/amp/s/example.com/a?amp=1 => example.com/a
        https://example-com.cdn.ampproject.org/c/s/example.com/a => example.com/a",
        canonical,
    );
}

#[test]
fn names_that_only_resemble_device_labels_stay() {
    for url in [
        "amp.dev/about",
        "mobile.de",
        "m.github.io",
        "github.com/sourcegraph/amp",
        "a.m.com",
    ] {
        assert_eq!(canonical(url), url);
    }
}

#[test]
fn papers_have_one_address() {
    check(
        "https://arxiv.org/pdf/1706.03762v7.pdf => arxiv.org/abs/1706.03762
        https://export.arxiv.org/abs/2401.12345v2?context=cs => arxiv.org/abs/2401.12345
        https://ar5iv.labs.arxiv.org/html/1706.03762 => arxiv.org/abs/1706.03762
        https://arxiv.org/pdf/hep-th/9711200v3 => arxiv.org/abs/hep-th/9711200
        arXiv:1706.03762v1 => arxiv.org/abs/1706.03762
        https://doi.org/10.48550/arXiv.1706.03762 => arxiv.org/abs/1706.03762
        http://dx.doi.org/10.1016%2FS0140-6736%2820%2930183-5 => doi.org/10.1016/s0140-6736(20)30183-5
        DOI: 10.1038/NATURE14539 => doi.org/10.1038/nature14539
        10.1038/nature14539 => doi.org/10.1038/nature14539
        https://dl.acm.org/doi/pdf/10.1145/3442188.3445922 => dl.acm.org/doi/10.1145/3442188.3445922
        https://www.ncbi.nlm.nih.gov/pmc/articles/PMC1/ => pmc.ncbi.nlm.nih.gov/articles/PMC1
        https://openreview.net/pdf?id=abc => openreview.net/forum?id=abc",
        canonical,
    );
}

#[test]
fn a_work_has_one_id_on_every_host() {
    check(
        "https://doi.org/10.1038/NATURE14539 => doi:10.1038/nature14539
        https://www.nature.com/articles/nature14539.pdf => doi:10.1038/nature14539
        https://link.springer.com/content/pdf/10.1007%2Fs11263-015-0816-y.pdf => doi:10.1007/s11263-015-0816-y
        https://www.frontiersin.org/articles/10.3389/fpsyg.2020.1/full => doi:10.3389/fpsyg.2020.1
        https://journals.plos.org/plosone/article?id=10.1371/journal.pone.1 => doi:10.1371/journal.pone.1
        https://www.biorxiv.org/content/10.1101/2020.01.30.927871v2.full.pdf => doi:10.1101/2020.01.30.927871
        https://arxiv.org/html/2401.12345v3 => arxiv:2401.12345
        https://huggingface.co/papers/2401.12345 => arxiv:2401.12345
        https://arxiv.org/list/cs.AI/recent => none
        https://example.com/version/10.15/notes => none",
        |url| grade(url).canonical().work_id().map_or("none".to_owned(), ToString::to_string),
    );
}

#[test]
fn an_international_host_has_two_forms() {
    let url: CanonicalUrl = "https://www.BÜCHER.example/a".parse().unwrap();
    assert_eq!(url.unicode(), "bücher.example/a");
    assert_eq!(url.punycode(), "xn--bcher-kva.example/a");
    assert_eq!(url.host(), "xn--bcher-kva.example");
}

#[test]
fn what_is_no_web_address_is_refused_with_the_cause() {
    let error = |text: &str| text.parse::<CanonicalUrl>().unwrap_err();
    assert_eq!(error(" \r\n"), UrlError::Empty);
    assert_eq!(
        error("mailto:a@nature.com"),
        UrlError::Scheme("mailto".into())
    );
    assert_eq!(error("ftp://nature.com/a"), UrlError::Scheme("ftp".into()));
    assert_eq!(
        error(&format!("{}a.com", "https://r.jina.ai/".repeat(40))),
        UrlError::TooDeep
    );
    let too_long = format!("{}com", "a.".repeat(200));
    for text in [
        "not a url",
        "word",
        "42",
        "3.14",
        "/etc/hosts",
        "./a",
        "https://",
        "a..com",
        "a.com,b.com",
        &too_long,
    ] {
        assert!(matches!(error(text), UrlError::Malformed(_)), "{text}");
    }
}

/// URLs made of the pieces that the rules act on, so that the rules meet each other.
fn tangled_url() -> impl Strategy<Value = String> {
    let words = |text: &'static str| select(text.split(' ').collect::<Vec<_>>());
    let some =
        |text, most| prop::collection::vec(words(text), 0..most).prop_map(|parts| parts.concat());
    (
        some("https://web.archive.org/web/2020/ https://archive.ph/ https://google.com/amp/s/", 2),
        some("www. m. amp. en. WWW. www2. dx.", 4),
        words("example.com arxiv.org doi.org gov.uk bücher.example nаture.com github.io 例え.jp a-b.ezproxy.mit.edu a-com.translate.goog openreview.net"),
        words("/ / ./ :443/ :80/ :8080/"),
        some("/ / amp .amp .html index.html a-b-c 1234 % %2e %2F %25 %34 %c3 é . .. ; ;jsessionid= pdf abs doi 1706.03762 v2 .pdf 10.1038/ 10.48550/arXiv. A ~ ^ |", 9),
        some("? ? & = a b utm_x amp %75tm_x % ' # #/ #! url=a.com", 7),
    )
        .prop_map(|(wrapper, labels, host, port, path, tail)| format!("{wrapper}https://{labels}{host}{port}{path}{tail}"))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn canonicalising_twice_changes_nothing(text in tangled_url()) {
        let parsed = text.parse::<CanonicalUrl>();
        prop_assume!(parsed.is_ok());
        let url = parsed.unwrap();
        for form in [url.unicode(), url.punycode()] {
            prop_assert_eq!(format!("https://{form}").parse(), Ok(url.clone()));
        }
    }

    #[test]
    fn any_text_is_refused_or_graded_as_its_canonical_form(text in "(https://)?\\PC{0,12}\\.[a-z]{2,3}(/\\PC{0,12})?") {
        if let Ok(first) = admiralty_tier_registry::Registry::builtin().grade(&text) {
            let second = grade(&format!("https://{}", first.canonical()));
            prop_assert_eq!((first.canonical(), first.tier()), (second.canonical(), second.tier()));
        }
    }
}
