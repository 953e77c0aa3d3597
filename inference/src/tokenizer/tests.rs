use super::*;
use crate::Model;
use crate::real_data::{REFERENCE_LOGITS, fetch, read_lines};

#[derive(Deserialize)]
struct Reference {
    model: String,
    first: String,
    second: String,
    input_ids: Vec<u32>,
}

const ODD_TEXTS: [&str; 4] = [
    "",
    " \t two  spaces\r\nand a line\u{feff}\u{200b} ",
    "Ｆｕｌｌ ﬁ café İ 12亿 🦀🦀 𒀀𒀁",
    "\0 ไทย العربية",
];

#[test]
#[ignore = "needs the models and the reference logits"]
fn token_ids_match_pytorch_and_the_tokenizers_crate() {
    let references: Vec<Reference> = read_lines(REFERENCE_LOGITS).unwrap();
    for model in [
        Model::EnglishNli,
        Model::MultilingualNli,
        Model::EnglishReranker,
        Model::MultilingualReranker,
        Model::MultilingualEmbedder,
    ] {
        let folder = fetch(model).unwrap();
        let ours = Tokenizer::load(&folder, &Config::read(&folder).unwrap()).unwrap();
        for reference in references
            .iter()
            .filter(|reference| reference.model == model.name())
        {
            let found = ours
                .encode(&reference.first, Some(&reference.second))
                .unwrap();
            assert_eq!(found.get_ids(), reference.input_ids, "{model:?}");
        }

        let theirs = tokenizers::Tokenizer::from_file(folder.join(TOKENIZER_FILE)).unwrap();
        for text in references
            .iter()
            .map(|reference| reference.first.as_str())
            .chain(ODD_TEXTS)
        {
            let (found, expected) = (
                ours.encode(text, None).unwrap(),
                theirs.encode(text, true).unwrap(),
            );
            assert_eq!(found.get_ids(), expected.get_ids(), "{model:?}: {text}");
        }
    }
}
