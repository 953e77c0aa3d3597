use admiralty_tier_registry::{Category, Reason};

use crate::{check, grade};

fn rating(url: &str) -> String {
    let grading = grade(url);
    format!("{}{}", grading.tier().number(), grading.reliability())
}

#[test]
fn landmark_hosts_have_their_tiers() {
    let tiers = [
        "arxiv.org biorxiv.org medrxiv.org ssrn.com semanticscholar.org nature.com science.org cell.com
         thelancet.com ieee.org acm.org springer.com wiley.com oup.com sagepub.com aclanthology.org
         neurips.cc icml.cc iclr.cc who.int un.org worldbank.org imf.org oecd.org nato.int cdc.gov
         army.mil tc.gc.ca economie.gouv.fr ec.europa.eu www.gov.uk www.gov.cn mhlw.go.jp destatis.de",
        "anthropic.com openai.com deepmind.google research.google ai.meta.com docs.python.org
         microsoft.com/en-us/research docs.rust-lang.org kubernetes.io cncf.io reuters.com apnews.com
         bbc.co.uk ft.com economist.com nytimes.com washingtonpost.com theguardian.com cnn.com
         usatoday.com lemonde.fr gartner.com mckinsey.com hbr.org mitsloan.mit.edu ox.ac.uk ethz.ch",
        "techcrunch.com wired.com arstechnica.com theregister.com thenewstack.io en.wikipedia.org
         microsoft.com grandviewresearch.com xinhuanet.com pna.gov.ph",
        "reddit.com x.com twitter.com linkedin.com medium.com someone.substack.com academia.edu
         prnewswire.com sites.google.com someone.github.io",
    ];
    for (tier, hosts) in (1..).zip(tiers) {
        for host in hosts.split_whitespace() {
            assert_eq!(
                (grade(host).tier().number(), grade(host).known()),
                (tier, true),
                "{host}"
            );
        }
    }
}

#[test]
fn an_unknown_host_cannot_be_judged() {
    for url in [
        "blog.unlisted.example/a",
        "notnature.com",
        "gov.example",
        "127.0.0.1",
        "bit.ly/x",
    ] {
        assert_eq!(
            (rating(url).as_str(), grade(url).known()),
            ("4F", false),
            "{url}"
        );
    }
}

#[test]
fn sections_of_trusted_sites_are_graded_down() {
    check(
        "https://cs.stanford.edu/~someone/notes.html => 4D
        https://cs.stanford.edu/%7Esomeone => 4D
        https://people.csail.mit.edu/someone => 4D
        https://blogs.lse.ac.uk/a => 3C
        https://www.imf.org/en/Blogs/Articles/a => 3C
        https://discuss.python.org/t/a => 4D
        https://community.openai.com/t/a => 4D
        https://developer.apple.com/forums/thread/1 => 4D
        https://learn.microsoft.com/en-us/answers/questions/1 => 4D
        https://www.nytimes.com/2024/05/01/opinion/a.html => 3C
        https://www.theguardian.com/commentisfree/2024/a => 3C
        https://www.lemonde.fr/idees/article/a => 3C
        https://www.reuters.com/sponsored/a => 4D
        https://apnews.com/press-release/a => 4D
        https://techcrunch.com/sponsor/a => 4D
        https://www.nature.com/articles/d41586-024-00001-1 => 2B
        https://www.nature.com/articles/d42473-024-00001-1 => 4D",
        rating,
    );
    assert_eq!(
        grade("blogs.lse.ac.uk").reason(),
        &Reason::Section(Category::Blog)
    );
}

#[test]
fn the_same_words_are_harmless_elsewhere() {
    check(
        "https://www.supremecourt.gov/opinions/23pdf/a.pdf => 1A
        https://www.imf.org/en/press-release/a => 1A
        https://research.google/blog/a => 2B
        https://blog.rust-lang.org/2024/a => 2B
        https://en.wikipedia.org/wiki/Forum => 3C
        https://www.nytimes.com/2024/05/01/us/opinion-polls.html => 2B
        https://someone.medium.com/blog/a => 4D",
        rating,
    );
}

#[test]
fn a_wrapped_page_has_the_tier_of_its_target() {
    check(
        "https://doi.org/10.1038/nature14539 => 1A
        https://doi.org/10.5281/zenodo.1 => 4D
        https://doi.org/10.99999/x => 4F
        https://web.archive.org/web/20200101000000id_/https://www.nature.com/a?x=1 => 1A
        https://web.archive.org/web/2020/http://reddit.com/r/a => 4D
        https://web.archive.org/web/https://doi.org/10.1126/science.1 => 1A
        https://archive.ph/2020.01.02-030405/https://www.ft.com/content/a => 2B
        https://archive.ph/AbCdE => 4F
        https://webarchive.loc.gov/all/20200101/https://unlisted.example => 4F
        https://webcache.googleusercontent.com/search?q=cache:abcdefghijkl:https://who.int/a+word => 1A
        https://www.google.com/url?q=https%3A%2F%2Freddit.com%2Fa => 4D
        https://www-nature-com.translate.goog/a?_x_tr_sl=en => 1A
        https://www-nature-com.ezproxy.lib.example.edu/a => 1A
        https://www.nature.com.proxy.library.utoronto.ca/a => 1A
        https://medium-com.libproxy.example.edu/a => 4D
        https://www-nature-com.somewhere.idm.oclc.org/a => 1A
        https://ezproxy.example.ac.uk/login?url=https://reddit.com/a => 4D",
        rating,
    );
}

#[test]
fn naming_a_trusted_host_gains_nothing() {
    check(
        "https://www-nature-com.ezproxy.evil.example/a => 4F
        https://evil.example/web/2020/https://nature.com => 4F
        https://evil.example/login?url=https://nature.com => 4F
        https://evil.example/doi/10.1038/nature14539 => 4F
        https://evil.example\\@nature.com => 4F
        https://evil.example#@nature.com => 4F
        https://web.archive.org/web/2020/https://1evil.example/nature.com => 4F
        https://web.archive.org/web/192.0.2.1/nature.com => 4F
        https://nature.com@reddit.com/a => 4D
        https://someone@NATURE.com.:8443/a => 1A",
        rating,
    );
}

#[test]
fn one_owner_has_one_key() {
    let same = [
        ("wsj.com", "nypost.com"),
        ("bbc.com", "bbc.co.uk"),
        ("mitsloan.mit.edu", "news.mit.edu"),
        ("doi.org/10.1038/a", "link.springer.com"),
        ("a.unlisted.co.uk", "b.unlisted.co.uk"),
    ];
    for (a, b) in same {
        assert_eq!(grade(a).owner(), grade(b).owner());
    }
    let different = [
        ("cdc.gov", "fda.gov"),
        ("ox.ac.uk", "cam.ac.uk"),
        ("10.0.0.1", "10.1.0.1"),
    ];
    for (a, b) in different {
        assert_ne!(grade(a).owner(), grade(b).owner());
    }
    assert_eq!(grade("a.unlisted.co.uk").owner(), "unlisted.co.uk");
}

#[test]
fn journals_and_platforms_carry_the_work_of_others() {
    for url in [
        "nature.com",
        "arxiv.org",
        "pmc.ncbi.nlm.nih.gov",
        "medium.com",
        "doi.org/10.99999/x",
    ] {
        assert!(grade(url).hosts_others_work(), "{url}");
    }
    for url in [
        "reuters.com",
        "nih.gov",
        "nature.com/news/a",
        "unlisted.example",
    ] {
        assert!(!grade(url).hosts_others_work(), "{url}");
    }
}

#[test]
fn a_grading_explains_itself() {
    assert_eq!(
        grade("https://web.archive.org/web/2020/https://ft.com/opinion/a").to_string(),
        "Tier 3 (C): Financial Times, opinion on a listed site; by way of web.archive.org"
    );
}
