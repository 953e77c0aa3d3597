//! Just enough English grammar to tell a statement from a fragment.

use admiralty_evidence::text::WordList;

/// Finite verbs that do not end in "-ed".
static VERBS: WordList = WordList::new(
    "is are was were has have had will would can cannot could may might must shall should does do did \
     became began bought broke brought built came caught chose cut drew drove fell felt flew fought found gave got grew \
     held hit kept knew led left lost made met paid put ran rose said sang sat saw sent set shut sold spent spoke stood \
     struck swept swore taught thought threw told took underwent upheld went withdrew won wore wrote beat cost overtook sank \
     acquires adds aims airs allows announces appears arrives becomes begins beats brings buys calls carries causes claims comes \
     confirms contains continues costs covers creates defeats depends ends expects faces falls features finds finishes follows gets \
     gives goes helps holds hosts improves includes increases keeps lands launches leads lets lies lowers makes marks means needs offers \
     opens operates owns pays plays prevents premieres produces provides raises reaches receives reduces releases remains reports \
     represents requires returns reveals rises runs says sells serves sets shows stands stars starts suggests supplies supports takes \
     tells uses wins works \
     allow appear become carry contain depend generate improve include indicate make offer prevent produce provide reduce remain \
     require say seem show suggest tend",
);
static NOT_PAST_TENSES: WordList =
    WordList::new("hundred speed indeed need seed feed breed based called named titled sacred");
/// After one of these, a word in "-ed" is an adjective, and a verb is a noun or an infinitive.
static BEFORE_NON_VERBS: WordList =
    WordList::new("the a an to of his her its their most highly newly");
/// A clause that ends in one of these is unfinished.
static DANGLING: WordList = WordList::new(
    "a an the and or but of to in on at by for from with as than that which who is are was were has have had will be been \
     his her its their said says including such between also not no",
);
/// What a sentence that opens with one of these is about stands in an earlier sentence.
static POINTERS: WordList = WordList::new(
    "he she they it his her their its this that these those such both neither either another others here him them \
     then so also instead otherwise which nor",
);
/// The writer or the reader is no one that a report can name.
static SPEAKERS: WordList = WordList::new("i me my we our us you your let");
static SPEECH: WordList = WordList::new(
    "said says added adds wrote told noted explained continued argued asked recalled",
);
static THIRD_PERSONS: WordList = WordList::new("he she they");
/// A clause that opens with one of these needs a main clause after it.
static SUBORDINATORS: WordList = WordList::new(
    "after although as because before if once since though unless until when while whereas how why what",
);
/// A sentence can stop before one of these and still be true.
static LOOSE_JOINS: WordList = WordList::new(
    "and but while when which who where after before as because with following despite although though making becoming",
);
/// Prepositions that open a phrase of time or place, which a statement can do without.
static SETTINGS: WordList = WordList::new("at in on during for");
/// What follows one of these takes back what came before it.
static CONDITIONS: WordList = WordList::new("if unless except provided only until");
/// Signs of a plan, a forecast or a guess.
static LOOKING_AHEAD: WordList = WordList::new(
    "will would could might scheduled expected upcoming rumored rumoured likely potential",
);
/// Words that tie a sentence to the one before, and can be dropped.
static CONNECTIVES: WordList = WordList::new(
    "but and yet however meanwhile still moreover additionally furthermore indeed nevertheless now",
);

/// A word in lower case, without the punctuation around it or an ending such as "'s".
pub(crate) fn bare(word: &str) -> String {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    // "US" and "IT" are names.
    if word.len() > 1 && word.chars().all(char::is_uppercase) {
        return word.to_owned();
    }
    word.split(['\'', '’'])
        .next()
        .unwrap_or_default()
        .to_lowercase()
}

/// Whether a lower-case word is a common verb, in any form that can follow a subject.
pub(crate) fn is_verb(word: &str) -> bool {
    VERBS.has(word) || VERBS.has(&format!("{word}s")) || word.ends_with("ed")
}

pub(crate) fn has_finite_verb(text: &str) -> bool {
    let words: Vec<_> = text.split_whitespace().collect();
    words.windows(2).any(|pair| {
        let (before, word) = (bare(pair[0]), bare(pair[1]));
        let is_past = word.len() > 3
            && word.ends_with("ed")
            && !word.contains('-')
            && !NOT_PAST_TENSES.has(&word);
        let is_negated = pair[1].contains("n't") || pair[1].contains("n’t");
        let is_verb =
            VERBS.has(&word) || (is_past && pair[1].starts_with(char::is_lowercase)) || is_negated;
        is_verb && word != "may" && !BEFORE_NON_VERBS.has(&before) || pair[1] == "may"
    })
}

/// Whether `text` has a main clause, and does not stop in the middle of it.
pub(crate) fn is_whole_clause(text: &str) -> bool {
    let first = text.split_whitespace().next();
    let is_subordinate = first.is_some_and(|first| SUBORDINATORS.has(&bare(first)));
    let main = if is_subordinate {
        text.split_once(", ").map_or("", |(_, main)| main)
    } else {
        text
    };
    has_finite_verb(main) && !ends_unfinished(text)
}

/// Whether a reader who sees only `text` knows who and what it is about. It may say "we" if
/// `is_speaker_known`.
pub(crate) fn stands_alone(text: &str, is_speaker_known: bool) -> bool {
    let words: Vec<_> = text.split_whitespace().collect();
    let bare_words: Vec<_> = words.iter().map(|word| bare(word)).collect();
    let points_back = bare_words.iter().take(3).enumerate().any(|(at, word)| {
        let points = if at == 0 {
            POINTERS.has(word)
        } else {
            ["this", "these", "then"].contains(&&**word)
        };
        points && !opens_with_time(&bare_words[at..])
    });
    let is_unnamed_speech = bare_words
        .windows(2)
        .any(|pair| THIRD_PERSONS.has(&pair[0]) && SPEECH.has(&pair[1]));
    // "In 2019, he won" points back as much as "He won" does.
    let unnamed_subject = bare_words
        .iter()
        .position(|word| THIRD_PERSONS.has(word))
        .is_some_and(|at| !has_finite_verb(&words[..at].join(" ")));
    let is_unnamed_thing = words
        .iter()
        .position(|word| *word == "it")
        .is_some_and(|at| !has_finite_verb(&words[..at].join(" ")));
    let is_supposition = bare_words.first().is_some_and(|first| first == "if");
    let is_speech = bare_words.iter().any(|word| SPEECH.has(word));
    let is_bare_quotation =
        text.starts_with(['"', '“']) && text.ends_with(['"', '”']) && !is_speech;
    !(is_unnamed_thing
        || is_supposition
        || points_back
        || is_unnamed_speech
        || unnamed_subject
        || is_bare_quotation
        || (speaks_in_person(text) && !is_speaker_known))
}

fn opens_with_time(words: &[String]) -> bool {
    matches!(words, [first, second, ..] if first == "this" && ["week", "month", "year", "season", "spring", "summer", "autumn", "fall", "winter"].contains(&&**second))
}

/// Looks outside quotation marks, and at titles such as "Us" not at all.
pub(crate) fn speaks_in_person(text: &str) -> bool {
    text.split(['"', '“', '”']).step_by(2).any(|outside| {
        outside.split_whitespace().enumerate().any(|(at, word)| {
            let is_plain = word.starts_with(char::is_lowercase)
                || word.starts_with("I'")
                || word.starts_with("I’");
            (is_plain || (at == 0 && text.starts_with(word))) && SPEAKERS.has(&bare(word))
        })
    })
}

/// Whether `text` opens as "The company" does, with a subject that only an earlier sentence names.
pub(crate) fn has_vague_subject(text: &str) -> bool {
    let words: Vec<_> = text.split_whitespace().take(4).collect();
    let is_common = |word: &&str| word.starts_with(char::is_lowercase);
    let subject_ends = |noun: &str, next: &str| noun.ends_with(',') || is_verb(&bare(next));
    words.first() == Some(&"The")
        && words[1..].iter().all(is_common)
        && words[1..]
            .windows(2)
            .any(|pair| subject_ends(pair[0], pair[1]))
}

/// Whether `text` speaks of "this law", which another sentence introduced, or of "a year ago".
pub(crate) fn points_elsewhere(text: &str) -> bool {
    let words: Vec<_> = text.split_whitespace().map(bare).collect();
    let points = |at: usize| ["this", "these", "ago"].contains(&&*words[at]);
    (0..words.len()).any(|at| points(at) && !opens_with_time(&words[at..]))
}

pub(crate) fn looks_ahead(text: &str) -> bool {
    text.split_whitespace().any(|word| LOOKING_AHEAD.has(word))
}

pub(crate) fn ends_unfinished(text: &str) -> bool {
    text.split_whitespace()
        .next_back()
        .is_none_or(|last| DANGLING.has(&bare(last)))
}

pub(crate) fn is_connective(word: &str) -> bool {
    CONNECTIVES.has(&bare(word)) && (word.ends_with(',') || word.len() == 3) && word != "Now"
}

pub(crate) fn is_loose_join(word: &str) -> bool {
    LOOSE_JOINS.has(word)
}

pub(crate) fn opens_setting(word: &str) -> bool {
    SETTINGS.has(word)
}

pub(crate) fn has_condition(text: &str) -> bool {
    text.split_whitespace().any(|word| CONDITIONS.has(word))
}
