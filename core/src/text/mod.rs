//! The text tools that several crates share. They may change in any release.

mod currency;
mod script;
mod sentences;
mod word_list;

pub use currency::CURRENCY_SIGNS;
pub use script::{is_cjk, is_han, is_kana};
pub use sentences::sentences;
pub use word_list::{ENGLISH_FUNCTION_WORDS, WordList};
