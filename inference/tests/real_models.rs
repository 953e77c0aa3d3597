use admiralty_inference::{Embedder, Model, PairClassifier, Precision};
use serde::Deserialize;

use crate::real_data::{Agreement, REFERENCE_LOGITS, fetch, read_lines};

#[derive(Deserialize)]
struct Reference {
    model: String,
    first: String,
    second: String,
    logits: Vec<f32>,
}

fn agreement_with_pytorch(model: Model, precision: Precision) -> Agreement {
    let mut references: Vec<Reference> = read_lines(REFERENCE_LOGITS).unwrap();
    references.retain(|reference| reference.model == model.name());
    let pairs: Vec<_> = references
        .iter()
        .map(|pair| (pair.first.as_str(), pair.second.as_str()))
        .collect();
    let classifier = PairClassifier::load(fetch(model).unwrap(), precision).unwrap();
    let expected: Vec<_> = references
        .iter()
        .map(|reference| reference.logits.clone())
        .collect();
    Agreement::between(&classifier.classify(&pairs).unwrap(), &expected)
}

#[test]
#[ignore = "needs the models and the reference logits"]
fn f32_reproduces_pytorch() {
    for model in [
        Model::EnglishNli,
        Model::MultilingualNli,
        Model::EnglishReranker,
    ] {
        let agreement = agreement_with_pytorch(model, Precision::F32);
        assert!(
            agreement.mean_error < 1e-3 && agreement.worst_error < 1e-3,
            "{model:?}: {agreement:?}"
        );
    }
}

#[test]
#[ignore = "needs the models and the reference logits"]
fn int8_stays_close_to_pytorch() {
    let english = agreement_with_pytorch(Model::EnglishNli, Precision::Int8);
    assert!(
        english.same_label >= 0.97 && english.mean_error < 0.1,
        "{english:?}"
    );
    for (model, tolerance) in [
        (Model::MultilingualNli, 0.25),
        (Model::EnglishReranker, 0.1),
    ] {
        let agreement = agreement_with_pytorch(model, Precision::Int8);
        assert!(agreement.mean_error < tolerance, "{model:?}: {agreement:?}");
    }
}

#[test]
#[ignore = "needs the model"]
fn the_multilingual_reranker_prefers_the_passage_that_answers() {
    let reranker =
        PairClassifier::load(fetch(Model::MultilingualReranker).unwrap(), Precision::Int8).unwrap();
    let query = "这座桥是哪一年通车的？";
    let logits = reranker
        .classify(&[(query, "这座桥于1932年通车。"), (query, "今天下午有小雨。")])
        .unwrap();
    assert!(logits[0][0] > logits[1][0] + 4.0, "{logits:?}");
}

#[test]
#[ignore = "needs the model"]
fn the_embedder_puts_a_translation_nearest() {
    let embedder = Embedder::load(fetch(Model::MultilingualEmbedder).unwrap()).unwrap();
    let vectors = embedder
        .embed(&[
            "The bridge opened in 1932.",
            "这座桥于1932年通车。",
            "Light rain is due today.",
        ])
        .unwrap();
    let cosine = |other: usize| {
        vectors[0]
            .iter()
            .zip(&vectors[other])
            .map(|(a, b)| a * b)
            .sum::<f32>()
    };
    assert!(
        cosine(1) > 0.8 && cosine(2) < 0.3,
        "{} {}",
        cosine(1),
        cosine(2)
    );
}
