//! What the local judge does before it needs a model, and when it can have none.

use admiralty_core::{Caveat, Language, Stance};
use admiralty_evidence::{ContextPassage, Hub, LocalModels, Passage};

const CLAIM: &str = "The Ashby bridge opened to traffic on 3 May 2021.";

fn no_models() -> LocalModels {
    LocalModels::new(Hub::new("no such folder").with_offline(true))
}

#[tokio::test]
async fn copies_and_strangers_need_no_model() {
    let judge = no_models().judge();
    for (text, expected) in [
        (
            "At last the Ashby bridge opened to traffic on 3 May 2021.",
            Some(Stance::Supports),
        ),
        (
            "At last the Ashby bridge opened to traffic on 3 May 2012.",
            Some(Stance::Contradicts),
        ),
        (
            "Rumour has it that the Ashby bridge opened to traffic on 3 May 2021.",
            None,
        ),
        (
            "Rumour has it that the Ashby bridge opened to traffic on 3 May 2012.",
            None,
        ),
        ("Bake the loaf for an hour.", None),
        ("2021年的票房累计达到45亿元。", None),
        (
            "Le prix du pain a augmenté en 2021 dans les grandes villes.",
            None,
        ),
        ("Ã¢â‚¬ ÐŸÑ€Ð¸Ð²ÐµÑ‚", None),
        ("", None),
    ] {
        assert_eq!(
            judge.judge(CLAIM, &[Passage::new(text)]).await.unwrap()[0].stance(),
            expected,
            "{text}"
        );
    }
    assert_eq!(judge.caveats(), []);
}

#[tokio::test]
async fn a_missing_model_leaves_word_matching_and_a_caveat() {
    let models = no_models();
    let (judge, reranker) = (models.judge(), models.reranker());
    let paraphrase = "On 3 May 2021, cars first crossed the Ashby bridge.";
    let verdicts = judge
        .judge(CLAIM, &[Passage::new(paraphrase), Passage::new(CLAIM)])
        .await
        .unwrap();
    assert_eq!(
        [verdicts[0].stance(), verdicts[1].stance()],
        [None, Some(Stance::Supports)]
    );
    assert!(
        matches!(&judge.caveats()[..], [Caveat::JudgeUnavailable { cause }, ..] if cause.contains("downloads are off"))
    );

    assert_eq!(
        reranker
            .rerank("Ashby tunnel", &[paraphrase, "票房累计达到45亿元"])
            .await,
        Ok(vec![0.5, 0.0])
    );
    assert!(
        matches!(&reranker.caveats()[..], [Caveat::ModelUnavailable { role, .. }] if role == "reranker")
    );
    assert!(models.embedder().embed(&["bridge"]).await.is_err());
    assert_eq!([judge.models(), reranker.models()], [[], []]);
}

#[tokio::test]
async fn a_missing_reader_reads_nothing_and_says_so() {
    let reader = no_models().reader();
    assert!(!reader.can_read("这座桥是哪一年通车的？").await);
    assert_eq!(reader.caveats(), []);

    let question = "When did the Ashby bridge open?";
    assert!(!reader.can_read(question).await);
    assert!(
        matches!(&reader.caveats()[..], [Caveat::ModelUnavailable { role, .. }] if role == "reader")
    );
    let passages = [ContextPassage::new("", CLAIM)];
    assert!(reader.read(question, &passages).await.is_err());
    assert_eq!(reader.models(), []);
}

#[test]
fn the_plan_learns_what_must_be_downloaded() {
    let bytes = |models: LocalModels, language| {
        models
            .expected(language)
            .iter()
            .map(|model| model.download_bytes)
            .sum::<u64>()
    };
    assert!((1_000_000_000..1_100_000_000).contains(&bytes(no_models(), Language::English)));
    assert!(bytes(no_models(), Language::Chinese) > 1_000_000_000);
    assert_eq!(
        bytes(LocalModels::from_folder("models"), Language::English),
        0
    );
}
