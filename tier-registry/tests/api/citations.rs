use admiralty_tier_registry::{Grading, Registry};

const CITED_URLS: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../shared/data/cited-urls.txt"
);

#[test]
#[ignore = "needs ../shared/data"]
fn real_citations_are_mostly_known_and_seldom_called_lookalikes() {
    let text = std::fs::read_to_string(CITED_URLS).unwrap();
    let total = text.lines().count();
    let graded: Vec<Grading> = text
        .lines()
        .filter_map(|url| Registry::builtin().grade(url).ok())
        .collect();
    let known = graded.iter().filter(|grading| grading.known()).count();
    let lookalikes: Vec<_> = graded
        .iter()
        .filter(|grading| grading.lookalike_of().is_some())
        .collect();
    println!(
        "{total} URLs: {} read, {known} known, {} look-alikes",
        graded.len(),
        lookalikes.len()
    );
    assert!(known * 100 >= total * 48);
    assert!(lookalikes.len() * 1_000 <= total, "{lookalikes:#?}");
    for grading in &graded {
        assert_eq!(
            grading.canonical().unicode().parse().as_ref(),
            Ok(grading.canonical())
        );
    }
}
