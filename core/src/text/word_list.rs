use std::collections::HashSet;
use std::sync::OnceLock;

/// A list of words, written with spaces between them.
#[derive(Debug)]
pub struct WordList {
    words: &'static str,
    set: OnceLock<HashSet<&'static str>>,
}

impl WordList {
    /// It is split when it is first asked.
    pub const fn new(words: &'static str) -> Self {
        Self {
            words,
            set: OnceLock::new(),
        }
    }

    /// Whether `word` is on it, letter for letter.
    pub fn has(&self, word: &str) -> bool {
        self.set
            .get_or_init(|| self.words.split_whitespace().collect())
            .contains(word)
    }

    /// For scripts that put no spaces between words.
    pub fn occurs_in(&self, text: &str) -> bool {
        self.words
            .split_whitespace()
            .any(|word| text.contains(word))
    }
}

/// The words that hold a sentence together, and say nothing of its subject.
pub static ENGLISH_FUNCTION_WORDS: WordList = WordList::new(
    "a about above after again against all also although am among an and any are as at be because been before being \
     below between both but by can cannot could did do does doing down during each either few for from further had has \
     have having he her here hers herself him himself his how however i if in into is it its itself just many may me \
     might more most much must my neither no nor not of off on once only onto or other our ours out over own per same \
     shall she should since so some such than that the their theirs them themselves then there these they this those \
     though through thus to too under until up upon very via was we were what when where whether which while who whom \
     whose why will with within without would yet you your",
);
