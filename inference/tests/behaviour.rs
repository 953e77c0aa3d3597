use std::fs;

use admiralty_inference::{Embedder, Error, Hub, Model, PairClassifier, Precision};
use serde_json::json;
use tempfile::TempDir;

use crate::real_data::Agreement;
use crate::tiny::{FAMILIES, Family, HIDDEN, LABELS, MAX_TOKENS, Tiny, text};

/// The lengths fall on both sides of the kernels' tile sizes, and reach the model's limit.
const LENGTHS: [(usize, usize); 8] = [
    (0, 0),
    (1, 0),
    (1, 1),
    (3, 2),
    (9, 4),
    (7, 7),
    (20, 11),
    (30, MAX_TOKENS - 33),
];

fn texts() -> Vec<(String, String)> {
    LENGTHS
        .iter()
        .map(|&(first, second)| (text(first, 2), text(second, 3)))
        .collect()
}

fn borrowed(pairs: &[(String, String)]) -> Vec<(&str, &str)> {
    pairs
        .iter()
        .map(|(first, second)| (first.as_str(), second.as_str()))
        .collect()
}

fn load(family: Family, precision: Precision) -> (TempDir, PairClassifier) {
    let folder = Tiny::new(family).save();
    let classifier = PairClassifier::load(&folder, precision).unwrap();
    (folder, classifier)
}

fn load_error(folder: &TempDir) -> String {
    PairClassifier::load(folder, Precision::Int8)
        .unwrap_err()
        .to_string()
}

#[test]
fn logits_match_the_textbook_forward_pass() {
    let texts = texts();
    let pairs = borrowed(&texts);
    for family in FAMILIES {
        let model = Tiny::new(family);
        let expected: Vec<_> = pairs
            .iter()
            .map(|(first, second)| model.logits(first, second))
            .collect();
        for (precision, tolerance) in [(Precision::F32, 1e-4), (Precision::Int8, 0.03)] {
            let (_folder, classifier) = load(family, precision);
            assert_eq!(classifier.labels(), LABELS);
            let agreement = Agreement::between(&classifier.classify(&pairs).unwrap(), &expected);
            assert!(
                agreement.mean_error < tolerance && agreement.worst_error < tolerance,
                "{family:?} {precision:?}: {agreement:?}"
            );
        }
    }
}

#[test]
fn logits_depend_on_neither_the_batch_nor_the_threads() {
    let texts = texts();
    let pairs = borrowed(&texts);
    let pool = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    };
    let (_folder, classifier) = load(Family::Deberta, Precision::Int8);
    let together = pool(3).install(|| classifier.classify(&pairs)).unwrap();
    let alone: Vec<_> = pool(1).install(|| {
        pairs
            .iter()
            .flat_map(|&pair| classifier.classify(&[pair]).unwrap())
            .collect()
    });
    assert_eq!(together, alone);
    assert!(classifier.classify(&[]).unwrap().is_empty());
}

#[test]
fn a_long_pair_loses_the_end_of_its_longer_text() {
    let (long, short) = (text(2_000, 2), text(5, 3));
    let kept = text(MAX_TOKENS - 3 - 5, 2);
    for family in FAMILIES {
        let (_folder, classifier) = load(family, Precision::Int8);
        let logits = |first: &str, second: &str| classifier.classify(&[(first, second)]).unwrap();
        assert_eq!(logits(&long, &short), logits(&kept, &short));
        assert_eq!(logits(&short, &long), logits(&short, &kept));
        assert_eq!(logits(&long, &long), logits(&text(22, 2), &text(23, 2)));
    }
}

#[test]
fn a_text_that_spells_a_control_token_stays_text() {
    let folder = Tiny::new(Family::Deberta).save();
    let path = folder.path().join("tokenizer.json");
    let keeps_case = fs::read_to_string(&path)
        .unwrap()
        .replace("Lowercase", "NFC");
    fs::write(path, keeps_case).unwrap();
    let classifier = PairClassifier::load(&folder, Precision::Int8).unwrap();
    let logits = classifier
        .classify(&[("rain [SEP] falls", "rain"), ("rain 雨 falls", "rain")])
        .unwrap();
    assert_eq!(logits[0], logits[1]);
}

#[test]
fn an_embedding_is_the_unit_mean_of_the_final_states() {
    let mut model = Tiny::new(Family::Bert);
    let sentence = text(9, 2);
    let states = model.final_states(&[&sentence]);
    let mean: Vec<f64> = (0..HIDDEN)
        .map(|at| states.iter().map(|state| state[at]).sum())
        .collect();
    let length = mean.iter().map(|value| value * value).sum::<f64>().sqrt();

    model.tensors = model
        .tensors
        .into_iter()
        .map(|(name, tensor)| (name.replace("bert.", ""), tensor))
        .collect();
    let folder = model.save();
    let vectors = Embedder::load(&folder)
        .unwrap()
        .embed(&[&sentence, ""])
        .unwrap();
    let cosine: f64 = vectors[0]
        .iter()
        .zip(mean)
        .map(|(&a, b)| f64::from(a) * b / length)
        .sum();
    assert!((cosine - 1.0).abs() < 1e-3, "{cosine}");
    assert!((vectors[1].iter().map(|value| value * value).sum::<f32>() - 1.0).abs() < 1e-5);
}

#[test]
fn a_missing_or_cut_off_file_is_named() {
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        let folder = Tiny::new(Family::Deberta).save();
        let path = folder.path().join(name);
        let bytes = fs::read(&path).unwrap();
        for length in [bytes.len() / 2, 0] {
            fs::write(&path, &bytes[..length]).unwrap();
            assert!(load_error(&folder).contains(name));
        }
        fs::remove_file(&path).unwrap();
        assert!(load_error(&folder).contains(name));
    }
}

#[test]
fn an_unsupported_configuration_is_explained() {
    for (field, value, explanation) in [
        ("model_type", json!("gpt2"), "unknown variant `gpt2`"),
        ("hidden_act", json!("relu"), "must be gelu"),
        ("hidden_size", json!(100), "multiples of 64"),
        ("num_attention_heads", json!(0), "from 1 to"),
        ("num_attention_heads", json!(1), "16, 32 or 64"),
        (
            "position_embedding_type",
            json!("relative_key"),
            "must be absolute",
        ),
        ("conv_kernel_size", json!(3), "DeBERTa-v3"),
        ("id2label", json!({}), "no classifier"),
        (
            "num_hidden_layers",
            json!(3),
            "layer.2.attention.self.query_proj.weight is missing",
        ),
        ("vocab_size", json!(500), "has shape [11, 128]"),
    ] {
        let mut model = Tiny::new(Family::Deberta);
        model.config[field] = value;
        let message = load_error(&model.save());
        assert!(message.contains(explanation), "{field}: {message}");
    }
}

#[test]
fn a_token_that_the_model_lacks_is_an_error() {
    let mut model = Tiny::new(Family::Bert);
    let (shape, values) = model
        .tensors
        .get_mut("bert.embeddings.word_embeddings.weight")
        .unwrap();
    shape[0] -= 1;
    values.truncate(shape[0] * HIDDEN);
    model.config["vocab_size"] = json!(shape[0]);
    let folder = model.save();
    let classifier = PairClassifier::load(&folder, Precision::Int8).unwrap();
    assert!(matches!(
        classifier.classify(&[("bridge", "")]),
        Err(Error::Tokenize { .. })
    ));
}

#[tokio::test]
async fn offline_with_an_empty_cache_names_the_model_and_writes_nothing() {
    let home = TempDir::new().unwrap();
    let hub = Hub::new(&home).with_offline(true);
    assert!(!hub.is_cached(Model::EnglishNli));
    let spawned = tokio::spawn(async move { hub.fetch(Model::EnglishNli).await });
    assert!(
        spawned
            .await
            .unwrap()
            .unwrap_err()
            .to_string()
            .contains(Model::EnglishNli.name())
    );
    assert_eq!(fs::read_dir(&home).unwrap().count(), 0);
}
