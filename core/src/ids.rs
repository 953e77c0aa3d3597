use std::fmt;
use std::str::FromStr;

use crate::ParseError;
use crate::spelling::serde_as_text;

macro_rules! numbered_id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal, $width:literal, $expected:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(usize);

        impl $name {
            /// The id with this number. Numbering starts at 1.
            pub const fn new(number: usize) -> Self {
                Self(number)
            }

            /// The number in the id.
            pub const fn number(self) -> usize {
                self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}{:0width$}", $prefix, self.0, width = $width)
            }
        }

        impl FromStr for $name {
            type Err = ParseError;

            fn from_str(text: &str) -> Result<Self, ParseError> {
                text.trim()
                    .split_at_checked($prefix.len())
                    .filter(|(prefix, _)| prefix.eq_ignore_ascii_case($prefix))
                    .and_then(|(_, number)| number.parse().ok())
                    .map(Self)
                    .ok_or_else(|| ParseError::new(text, $expected))
            }
        }

        serde_as_text!($name);
    };
}

numbered_id!(
    /// A source's id within one report: `S001`.
    SourceId, "S", 3, "a source id such as S001"
);
numbered_id!(
    /// A claim's id within one report: `C001`.
    ClaimId, "C", 3, "a claim id such as C001"
);
numbered_id!(
    /// A sub-question's id within one plan: `sq1`.
    SubQuestionId, "sq", 1, "a sub-question id such as sq1"
);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_print_padded_and_parse_in_any_case() {
        assert_eq!(SourceId::new(7).to_string(), "S007");
        assert_eq!(ClaimId::new(1234).to_string(), "C1234");
        assert_eq!("SQ12".parse(), Ok(SubQuestionId::new(12)));
        for wrong in ["", "C", "S001", "来源1", "C-1"] {
            assert!(wrong.parse::<ClaimId>().is_err(), "{wrong}");
        }
    }
}
