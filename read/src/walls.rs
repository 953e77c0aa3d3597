//! Recognises pages that stand in place of the one asked for.
//!
//! Wording alone proves nothing, since articles quote such notices and carry them as banners. A
//! page is refused when it has a notice and little else.

use std::sync::LazyLock;

use regex::Regex;

use super::prose::{Block, Kind, Prose};
use super::{ReadError, pattern};

/// Sizes are in letters. A longer paragraph is no notice.
const NOTICE: usize = 500;
/// What an error page or a challenge may say beside its notice, with and without a title to match.
const TITLED_APOLOGY: usize = 1_200;
const APOLOGY: usize = 300;
/// The opening that a paywall shows, with a notice and with only the publisher's declaration.
const TEASER: usize = 1_500;
const DECLARED_TEASER: usize = 600;
/// The least that a paper's abstract holds.
const ABSTRACT: usize = 400;
/// The most that a consent page says.
const CONSENT_PAGE: usize = 3_000;
const NEXT_TO_NOTHING: usize = 100;

/// Patterns by section, each line one alternative.
const WORDING: &str = include_str!("walls.txt");

struct Wording {
    missing_title: Regex,
    missing: Regex,
    challenge_title: Regex,
    challenge: Regex,
    login_title: Regex,
    paywall: Regex,
    consent: Regex,
    consent_topic: Regex,
    scripts: Regex,
}

static SIGNS: LazyLock<Wording> = LazyLock::new(|| {
    let section = |name: &str| {
        let lines = WORDING.lines().skip_while(|line| *line != name).skip(1);
        Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("|")
    };
    let anywhere = |name| pattern(&section(name));
    let whole = |name| pattern(&format!(r"^(?:{})[ .!…。！]*$", section(name)));
    Wording {
        missing_title: whole("[missing title]"),
        missing: anywhere("[missing]"),
        challenge_title: whole("[challenge title]"),
        challenge: anywhere("[challenge]"),
        login_title: whole("[login title]"),
        paywall: anywhere("[paywall]"),
        consent: anywhere("[consent]"),
        consent_topic: anywhere("[consent topic]"),
        scripts: anywhere("[scripts]"),
    }
});

/// What a page's markup tells beside its text.
#[derive(Default)]
pub(super) struct Hints {
    pub(super) title: Option<String>,
    /// Its publisher declares that it is not free to read.
    pub(super) declared_paid: bool,
    /// It is a paper's page, whose abstract is public even if the rest is sold.
    pub(super) is_paper: bool,
    pub(super) has_challenge_script: bool,
    /// It asks for scripts, or hides much text until one runs.
    pub(super) needs_scripts: bool,
}

/// Refuses a wall or a soft 404. Otherwise, takes any banners out of `main`.
///
/// `shown` is all that the page shows, and `main` the part that was taken for its text.
pub(super) fn check(shown: &[Block], main: &mut Prose, hints: &Hints) -> Result<(), ReadError> {
    let signs = &*SIGNS;
    let says = |wording: &Regex| shown.iter().any(|block| is_notice(block, wording));
    let beside = |wording: &Regex| -> usize {
        let own = main.0.iter().filter(|block| !block.is_heading());
        own.filter(|block| !is_notice(block, wording))
            .map(Block::weight)
            .sum()
    };
    let top_headings = shown.iter().filter(|block| block.kind == Kind::Heading(1));
    let titles = hints
        .title
        .iter()
        .chain(top_headings.map(|block| &block.text));
    let titles = Vec::from_iter(titles.map(|title| folded(title).replace(" - ", "|")));
    let is_titled = |wording: &Regex, first: usize| {
        // A site's name may stand before or after. What follows a colon is an article's subtitle.
        let mut parts = titles
            .iter()
            .take(first)
            .flat_map(|title| title.split(['|', '–', '—', '·', '•', '_']));
        parts.any(|part| wording.is_match(part.trim()))
    };
    let is_apology = |title: &Regex, wording: &Regex| {
        let rest = beside(wording);
        let is_main = || main.0.iter().any(|block| is_notice(block, wording));
        rest < TITLED_APOLOGY && is_titled(title, titles.len())
            || rest < APOLOGY && is_main()
            || rest < NEXT_TO_NOTHING && says(wording)
    };

    let rest = beside(&signs.paywall);
    if is_apology(&signs.challenge_title, &signs.challenge)
        || hints.has_challenge_script && rest < NEXT_TO_NOTHING
    {
        return Err(ReadError::BotChallenge);
    }
    if is_apology(&signs.missing_title, &signs.missing) {
        return Err(ReadError::NotFound);
    }
    let is_login = hints.title.is_some() && is_titled(&signs.login_title, 1);
    let is_teaser = rest < TEASER && says(&signs.paywall)
        || rest < DECLARED_TEASER && (hints.declared_paid || is_login);
    if is_teaser && !(hints.is_paper && rest >= ABSTRACT) {
        return Err(ReadError::Paywall);
    }
    let mut opening = main.0.iter().filter(|block| !block.is_heading()).take(3);
    let is_consent_page = opening.any(|block| is_notice(block, &signs.consent))
        && rest < CONSENT_PAGE
        && beside(&signs.consent_topic) < NEXT_TO_NOTHING.max(rest / 4);
    if is_consent_page || rest < NEXT_TO_NOTHING / 2 && says(&signs.consent) {
        return Err(ReadError::CookieWall);
    }
    let asks_for_scripts = beside(&signs.scripts) < NEXT_TO_NOTHING && says(&signs.scripts);

    let banners = [&signs.paywall, &signs.consent, &signs.scripts];
    main.0
        .retain(|block| !banners.iter().any(|wording| is_notice(block, wording)));
    let left: usize = main.0.iter().map(Block::weight).sum();
    if asks_for_scripts || hints.needs_scripts && left < NEXT_TO_NOTHING / 2 {
        return Err(ReadError::NeedsScripts);
    }
    Ok(())
}

/// Whether a block says this to its reader, and does not merely quote it.
fn is_notice(block: &Block, wording: &Regex) -> bool {
    if block.text.len() > NOTICE * 3 || block.weight() > NOTICE {
        return false;
    }
    let text = folded(&block.text);
    wording.find(&text).is_some_and(|found| {
        let before = &text[..found.start()];
        let marks = before
            .matches(['"', '“', '”', '„', '«', '»', '「', '」'])
            .count();
        marks.is_multiple_of(2) && !before.ends_with(['\'', '‘'])
    })
}

fn folded(text: &str) -> String {
    text.to_lowercase().replace('’', "'")
}
