//! The reader, on the real model.

use admiralty_evidence::ContextPassage;

use crate::with_models::models;

#[tokio::test]
#[ignore = "needs the reader model"]
async fn the_answer_is_marked_in_the_text_alone() {
    let reader = models().reader();
    let question = "Who designed the Ashby bridge?";
    let short = "Fares are 3 € 🦀.\n\nIt was designed by\n  Zoë Müller in 1928.";
    let long = format!("{}{short}", "Rain fell all week in the hills. ".repeat(60));
    let passages = [
        ContextPassage::new("Ashby bridge", short),
        ContextPassage::new("Ashby bridge", &long),
        ContextPassage::new("Zoë Müller designed the Ashby bridge", "长安"),
        ContextPassage::new("Ashby bridge", "Rain fell all week."),
        ContextPassage::new("Ashby bridge", " \n"),
    ];
    assert!(reader.can_read(question).await);
    let spans = reader.read(question, &passages).await.unwrap();
    let span = |at: usize| spans[at].clone().unwrap();
    let words = |at: usize| &passages[at].text[span(at).bytes];
    assert_eq!([words(0), words(1)], ["Zoë Müller"; 2]);
    assert!(span(0).score > 2.0 && span(3).score < 0.0, "{spans:?}");
    assert!(!words(2).is_empty());
    assert_eq!(spans[4], None);

    let rambling = format!("{}{question}", "We walked for hours. ".repeat(100));
    let found = reader.read(&rambling, &passages[..1]).await.unwrap();
    assert_eq!(found[0].clone().unwrap().bytes, span(0).bytes);
    assert_eq!(reader.models()[0].role, "reader");
}
