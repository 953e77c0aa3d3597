//! Pages that a service has already turned into Markdown.

use admiralty_core::{Document, Limits};

use super::ReadError;
use super::markdown::{self, LineBreaks};
use super::prose::{Block, Kind, Prose};
use super::reader::not_blank;
use super::room::Room;
use super::walls::{self, Hints};

/// A block of fewer letters, among links, is a menu's label.
const LABEL: usize = 30;

/// Reads a page's Markdown as the page itself would be read: without its menus, and not if it is
/// a wall.
pub fn extracted(markdown: &str, url: &str) -> Result<Document, ReadError> {
    let shown = Room::within(Limits::default().file_bytes, |room| {
        Ok(markdown::prose(markdown, LineBreaks::Kept, room))
    })?;
    let mut main = without_menus(&shown.0);
    let title = main.first_heading();
    main.drop_back_matter();
    let hints = Hints {
        title: shown
            .0
            .iter()
            .find(|block| !block.is_link())
            .map(|block| block.text.clone()),
        is_paper: shown
            .0
            .iter()
            .any(|block| block.text.eq_ignore_ascii_case("abstract")),
        ..Hints::default()
    };
    walls::check(&shown.0, &mut main, &hints)?;
    let mut document = main.into_document(url);
    document.title = title;
    not_blank(document)
}

/// Keeps the stretches between links that say something.
fn without_menus(blocks: &[Block]) -> Prose {
    let is_menu = |block: &Block| block.is_link() && !block.is_heading();
    let has_menus = blocks.iter().any(is_menu);
    let says_something = |block: &Block| {
        !block.is_link() && (block.is_sentence() || block.weight() >= LABEL)
            || block.kind == Kind::Heading(1)
    };
    let stretches = blocks.split(is_menu);
    let kept = stretches.filter(|stretch| !has_menus || stretch.iter().any(says_something));
    Prose(kept.flatten().cloned().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn menus_links_and_references_go_and_the_text_stays() {
        let page = "[Skip to content](#main)\nMenu\n* [Home](/)\n* [News](/news)\n\n![logo](a.png)\n\n\
            # Tides\nThe [barrier](/b) closed\ntwice.[[1]](#note)\nA short heading\nIt held.\n\n\
            | Gate | Height |\n|---|---|\n| [North](/n) | 4 m |\n\n\
            ## References\n1. The log of the port, second edition.\n\n[Privacy](/p) | [Terms](/t)";
        let document = extracted(page, "https://a.example/").unwrap();
        assert_eq!(document.title.as_deref(), Some("Tides"));
        assert_eq!(
            Vec::from_iter(document.text.split("\n\n")),
            [
                "Tides",
                "The barrier closed twice.",
                "A short heading",
                "It held.",
                "Gate: North; Height: 4 m."
            ]
        );
    }

    #[test]
    fn walls_are_recognised() {
        for (page, error) in [
            ("Just a moment...\n\nRay ID: 12", ReadError::BotChallenge),
            (
                "[Home](/)\n\n# 404 - Page not found\n\nTry a search.",
                ReadError::NotFound,
            ),
            (
                "The barrier closed.\n\n[Subscribe to continue reading](/s)",
                ReadError::Paywall,
            ),
            ("![logo](a.png) [Home](/)", ReadError::Empty),
        ] {
            assert_eq!(extracted(page, "https://a.example/"), Err(error), "{page}");
        }
    }
}
