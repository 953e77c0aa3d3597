//! What a run makes of leads, redirects, first parties and failing services.

use std::sync::{Arc, Mutex};

use admiralty_core::{
    Caveat, Credibility, Document, FirstParty, Options, PortError, Profile, Report, Research, Tier,
};
use admiralty_pipeline::{FetchError, Fetcher, Hit, Ports, Query, Retriever};
use admiralty_retrieval::{Directory, Method, Standing};
use async_trait::async_trait;

use crate::scripted::*;

/// Gives the same hits for any query, and cannot do research.
#[derive(Default)]
struct Service {
    hits: Vec<Hit>,
    queries: Mutex<Vec<Query>>,
}

#[async_trait]
impl Retriever for Service {
    fn name(&self) -> &str {
        "service"
    }

    fn offers(&self, _: &Method) -> bool {
        true
    }

    async fn search(&self, query: &Query) -> Result<Vec<Hit>, PortError> {
        self.queries.lock().unwrap().push(query.clone());
        match query.method {
            Method::Research(_) => Err(PortError::throttled("429", None)),
            _ => Ok(self.hits.clone()),
        }
    }
}

/// Serves each page at the URL that it is paired with.
struct Site(Vec<(&'static str, Document)>);

#[async_trait]
impl Fetcher for Site {
    fn name(&self) -> &str {
        "site"
    }

    async fn fetch(&self, urls: &[String]) -> Vec<Result<Document, FetchError>> {
        let page = |url: &String| {
            self.0
                .iter()
                .find(|(asked, _)| asked == url)
                .map(|(_, page)| page.clone())
        };
        urls.iter()
            .map(|url| page(url).ok_or(FetchError::Walled("paywall".into())))
            .collect()
    }
}

fn lead(url: &str) -> Hit {
    Hit::lead(Document::new(url, BEGAN))
}

fn served(url: &'static str, filler: usize) -> (&'static str, Document) {
    (url, page(url, BEGAN, filler))
}

fn ports_with(hits: Vec<Hit>, pages: Vec<(&'static str, Document)>) -> (Ports, Arc<Service>) {
    let service = Arc::new(Service {
        hits,
        ..Service::default()
    });
    let mut ports = ports(&Web::of([]));
    ports.retrievers = vec![service.clone()];
    ports.fetchers.push(Arc::new(Site(pages)));
    (ports, service)
}

async fn research(hits: Vec<Hit>, pages: Vec<(&'static str, Document)>) -> Report {
    engine(ports_with(hits, pages).0)
        .research(QUESTION, &short())
        .await
        .unwrap()
}

fn cited(report: &Report) -> Vec<&str> {
    report.cited().map(|source| &*source.url).collect()
}

const NATURE: &str = "https://www.nature.com/articles/a";
const REUTERS: &str = "https://www.reuters.com/b";

#[tokio::test]
async fn a_snippet_is_never_evidence() {
    let report = research(vec![lead(NATURE), lead(REUTERS)], vec![served(REUTERS, 0)]).await;
    assert_eq!(cited(&report), [REUTERS]);
    assert_eq!(
        report.caveats,
        [Caveat::Unread {
            url: NATURE.into(),
            cause: "paywall".into()
        }]
    );
}

#[tokio::test]
async fn a_page_takes_the_tier_of_the_url_that_it_ended_on() {
    let report = research(
        vec![lead(NATURE)],
        vec![(NATURE, page("https://unheard-of.example/a", BEGAN, 0))],
    )
    .await;
    assert!(report.claims.is_empty());
    assert_eq!(report.sources[&report.signals[0].source].tier, Tier::Four);
}

#[tokio::test]
async fn an_articles_references_are_followed_only_to_tier_one_or_two() {
    const WIRED: &str = "https://www.wired.com/story/c";
    let mut hits = vec![lead(NATURE), lead(WIRED)];
    hits.iter_mut()
        .for_each(|hit| hit.standing = Standing::Reference);
    let report = research(hits, vec![served(NATURE, 0), served(WIRED, 1)]).await;
    assert_eq!(
        (cited(&report), report.metrics.pages_read),
        (vec![NATURE], 1)
    );
}

#[tokio::test]
async fn two_pages_that_state_one_doi_are_one_origin() {
    let mut pages = vec![
        served(NATURE, 0),
        served("https://www.science.org/content/b", 1),
    ];
    pages
        .iter_mut()
        .for_each(|(_, page)| page.doi = Some("10.1000/ferry".into()));
    let report = research(pages.iter().map(|(url, _)| lead(url)).collect(), pages).await;
    assert_eq!(
        (
            report.claims[0].supporting.len(),
            report.claims[0].echoes.len()
        ),
        (1, 1)
    );
}

#[tokio::test]
async fn failed_research_and_a_failed_service_fall_back_and_say_so() {
    let (mut ports, _) = ports_with(vec![lead(NATURE)], vec![served(NATURE, 0)]);
    let standby = std::mem::take(&mut ports.retrievers).pop().unwrap();
    let down = Arc::new(Web {
        is_down: true.into(),
        ..Web::default()
    });
    let fell_back = |from: &str, to: &str| Caveat::FellBack {
        from: from.into(),
        to: to.into(),
    };
    for (retriever, expected) in [
        (
            standby.clone(),
            fell_back("service research", "service search"),
        ),
        (down, fell_back("web", "service")),
    ] {
        (ports.retrievers, ports.standby) = (vec![retriever], Some(standby.clone()));
        let engine = engine(ports.clone());
        let mut plan = engine.plan(QUESTION, &short()).await.unwrap();
        plan.sub_questions[0].research = Some(Research::Mini);
        let report = engine.run(engine.approve(plan).unwrap()).await.unwrap();
        assert_eq!(cited(&report), [NATURE]);
        assert!(report.caveats.contains(&expected), "{:?}", report.caveats);
    }
}

#[tokio::test]
async fn a_later_query_uses_the_names_that_an_earlier_one_found() {
    let found = page(
        NATURE,
        "The Otter Point ferry began running for Skarra Marine in 1962.",
        0,
    );
    let (ports, service) = ports_with(vec![found.into()], Vec::new());
    engine(ports).research(QUESTION, &short()).await.unwrap();
    let queries = service.queries.lock().unwrap();
    assert!(
        queries
            .iter()
            .any(|query| query.text.starts_with("Skarra Marine") && query.text.contains("denied"))
    );
    let hosts = |query: &Query| {
        if let Method::Within(hosts) = &query.method {
            hosts.len()
        } else {
            0
        }
    };
    assert_eq!(queries.iter().map(hosts).max(), Some(20));
}

struct Register;

#[async_trait]
impl Directory for Register {
    fn name(&self) -> &str {
        "the register"
    }

    fn fits(&self, _: Profile) -> bool {
        true
    }

    async fn own_sites(&self, subject: &str) -> Result<Vec<String>, PortError> {
        let sites = [
            "https://quillon.example/",
            "https://github.com/quillon/db",
            "https://github.com/",
        ];
        Ok(sites
            .into_iter()
            .filter(|_| subject == "Quillon")
            .map(str::to_owned)
            .collect())
    }
}

const PRICE: &str = "Quillon charges 12 crowns a month for its database.";

async fn on_quillon(options: &Options, directories: Vec<Arc<dyn Directory>>) -> Report {
    let mut ports = ports(&Web::of([
        page("https://quillon.example/pricing", PRICE, 0),
        page("https://github.com/quillon/db", PRICE, 1),
        page(
            "https://quillon.example/why",
            "Quillon charges less for its database than any competitor.",
            2,
        ),
        page(
            "https://forum.quillon.example/t/1",
            "Quillon charges 99 crowns a month for its database.",
            3,
        ),
    ]));
    ports.directories = directories;
    engine(ports)
        .research("What does Quillon charge for its database?", options)
        .await
        .unwrap()
}

#[tokio::test]
async fn a_first_party_is_one_origin_and_is_heard_only_on_its_own_affairs() {
    assert!(on_quillon(&short(), Vec::new()).await.claims.is_empty());

    let mut by_hand = short();
    by_hand.first_parties = ["quillon.example", "github.com/quillon"]
        .map(|site| FirstParty::new("Quillon", site))
        .into();
    for (report, why) in [
        (on_quillon(&by_hand, Vec::new()).await, "the user"),
        (
            on_quillon(&short(), vec![Arc::new(Register)]).await,
            "the register",
        ),
    ] {
        let claims: Vec<_> = report
            .claims
            .iter()
            .map(|claim| (&*claim.text, claim.credibility))
            .collect();
        assert_eq!(claims, [(PRICE, Credibility::PossiblyTrue)]);
        assert!(
            report
                .cited()
                .all(|source| source.tier == Tier::Two && source.notes[0].contains(why))
        );
        assert!(
            admiralty_artifacts::Rendered::new(&report)
                .report()
                .contains("Quillon's own statement")
        );
    }
}

#[tokio::test]
async fn a_quote_from_a_paged_document_names_its_page() {
    let mut paper = page(NATURE, &format!("Tides are strong here.\n\n{BEGAN}"), 0);
    paper.page_starts = vec![0, 24];
    let report = research(vec![paper.into()], Vec::new()).await;
    assert_eq!(report.claims[0].quotes[0].page, Some(2));
    assert!(
        admiralty_artifacts::Rendered::new(&report)
            .report()
            .contains(" · p. 2 · ")
    );
}

#[tokio::test]
async fn a_tavily_score_must_exceed_the_floor_unless_it_is_among_the_best_three() {
    let urls = [
        NATURE,
        REUTERS,
        "https://www.science.org/doi/c",
        "https://www.bbc.co.uk/news/d",
    ];
    for (scores, is_weak) in [
        ([0.7, 0.71, 0.8, 0.9], false),
        ([0.3, 0.49, 0.6, 0.8], true),
    ] {
        let mut hits = urls.map(lead);
        hits.iter_mut()
            .zip(scores)
            .for_each(|(hit, score)| hit.tavily_score = Some(score));
        let report = research(
            hits.into(),
            (0..).zip(urls).map(|(at, url)| served(url, at)).collect(),
        )
        .await;
        assert!(report.metrics.considered_sources == 3 && !cited(&report).contains(&NATURE));
        assert_eq!(
            report
                .caveats
                .iter()
                .any(|caveat| caveat.to_string().contains("few results")),
            is_weak
        );
    }
}
