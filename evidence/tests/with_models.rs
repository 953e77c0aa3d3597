//! One case for each rule of the judge, on the real models.

use std::path::PathBuf;

use admiralty_core::Stance::{self, Contradicts, Supports};
use admiralty_evidence::{Hub, LocalModels, Passage};

pub(crate) fn models() -> LocalModels {
    let default = || {
        std::env::home_dir()
            .unwrap_or_default()
            .join(".cache/huggingface")
    };
    LocalModels::new(Hub::new(
        std::env::var_os("HF_HOME").map_or_else(default, PathBuf::from),
    ))
}

async fn assert_verdicts(models: &LocalModels, cases: &[(&str, &str, Option<Stance>)]) {
    let mut wrong = Vec::new();
    for &(claim, text, expected) in cases {
        let verdict = models
            .judge()
            .judge(claim, &[Passage::new(text)])
            .await
            .unwrap()
            .remove(0);
        if verdict.stance() != expected {
            wrong.push(format!("{claim} / {text}: {verdict:?}"));
        }
    }
    assert_eq!(models.judge().caveats(), []);
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[tokio::test]
#[ignore = "needs the English models"]
async fn english() {
    let models = models();
    let cost = "The Ashby bridge cost $1.2 billion to build.";
    let won = "Ada Okafor won the 2018 Ashby Open.";
    let estimate = "Norvale Research estimates the tidal power market at $5 billion.";
    assert_verdicts(
        &models,
        &[
            (cost, "Rain fell all week. Building the Ashby bridge cost $1,200 million in all.", Some(Supports)),
            (cost, "In the end, construction of the Ashby bridge cost $3.4 billion.", Some(Contradicts)),
            (cost, "Construction of the Norvale tunnel cost $3.4 billion.", None),
            (cost, "The Ashby bridge was costly to build.", None),
            (cost, "There are rumours that building the Ashby bridge cost $1.2 billion.", None),
            (cost, "Did building the Ashby bridge cost $1.2 billion?", None),
            (won, "The 2018 Ashby Open ended on Sunday. Okafor took the title in straight sets.", Some(Supports)),
            (won, "The title at the 2018 Ashby Open was won by Mei Lindqvist.", Some(Contradicts)),
            (won, "Mei Lindqvist won the 2019 Ashby Open.", None),
            (won, "The title at the Ashby Open in 2019 went to Mei Lindqvist.", None),
            (won, "Ada Okafor hopes to win the 2018 Ashby Open.", None),
            ("Season 3 of Harbour Lights has ten episodes.", "There are eight episodes in season 2 of Harbour Lights.", None),
            (estimate, "The market for tidal power is worth $8 billion, according to an estimate by Kestrel Analytics.", None),
            ("The drug lowers blood pressure.", "In the trial, the drug had no effect on blood pressure.", Some(Contradicts)),
            ("The drug lowers blood pressure.", "Blood pressure fell markedly in patients given the drug.", Some(Supports)),
            ("The drug lowers blood pressure.", "We aimed to test whether the drug can lower blood pressure.", None),
            (cost, "Le prix du pain a augmenté dans les grandes villes.", None),
        ],
    )
    .await;
    let loaded: Vec<_> = models
        .judge()
        .models()
        .into_iter()
        .map(|model| model.name)
        .collect();
    assert_eq!(
        loaded,
        [
            "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
            "cross-encoder/ms-marco-MiniLM-L6-v2"
        ]
    );
}

#[tokio::test]
#[ignore = "needs the multilingual models"]
async fn other_languages() {
    let cost = "青川大桥的造价为12亿美元。";
    let won = "王明获得了2018年青川公开赛男子单打冠军。";
    let english = |amount| {
        format!(
            "Rain fell all week. The Qingchuan Bridge cost {amount} to build. Shops stayed shut."
        )
    };
    assert_verdicts(
        &models(),
        &[
            (
                cost,
                "据介绍，修建青川大桥一共花费了12亿美元。",
                Some(Supports),
            ),
            (
                cost,
                "据介绍，修建青川大桥一共花费了35亿美元。",
                Some(Contradicts),
            ),
            (cost, &english("$1.2 billion"), Some(Supports)),
            (cost, &english("$12 billion"), Some(Contradicts)),
            (cost, "Bake the loaf for an hour.", None),
            (
                won,
                "李华获得了2018年青川公开赛男子单打冠军。",
                Some(Contradicts),
            ),
            (
                won,
                "王明夺得了2018年青川公开赛男子单打冠军。",
                Some(Supports),
            ),
            (won, "李华获得了2019年青川公开赛男子单打冠军。", None),
            (
                won,
                "2018年青川公开赛昨天落幕，王明在男子单打决赛中获胜，夺得冠军。",
                Some(Supports),
            ),
            (
                "The Ashby bridge opened in 2021.",
                "Le pont d'Ashby a été ouvert à la circulation en 2021.",
                Some(Supports),
            ),
        ],
    )
    .await;
}

#[tokio::test]
#[ignore = "needs the English models"]
async fn a_verdict_and_a_score_do_not_depend_on_the_other_passages() {
    let claim = "The Ashby bridge opened in 2021.";
    let texts = [
        "Cars first crossed the Ashby bridge when it opened in May 2021.",
        "The Ashby ferry is slow.",
    ];
    let (together, alone) = (models(), models());
    let passages = texts.map(Passage::new);
    let verdicts = together.judge().judge(claim, &passages).await.unwrap();
    assert_eq!(
        verdicts[..1],
        alone.judge().judge(claim, &passages[..1]).await.unwrap()
    );
    let scores = together
        .reranker()
        .rerank("When did the bridge open?", &texts)
        .await
        .unwrap();
    assert_eq!(
        scores[..1],
        alone
            .reranker()
            .rerank("When did the bridge open?", &texts[..1])
            .await
            .unwrap()
    );
    assert!(scores[0] > 0.5 && scores[1] < 0.1, "{scores:?}");
}

#[tokio::test]
#[ignore = "needs the English models"]
async fn the_english_embedder_recalls_by_meaning() {
    let embedder = models().embedder_for(admiralty_core::Language::English);
    let texts = [
        "A physician treated the child.",
        "The doctor cared for a kid.",
        "Steel prices fell.",
    ];
    let vectors = embedder.embed(&texts).await.unwrap();
    let cosine = |other: usize| -> f32 {
        vectors[0]
            .iter()
            .zip(&vectors[other])
            .map(|(a, b)| a * b)
            .sum()
    };
    assert!(
        cosine(1) > 0.6 && cosine(2) < 0.3,
        "{} {}",
        cosine(1),
        cosine(2)
    );
}
