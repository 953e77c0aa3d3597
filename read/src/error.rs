use std::io;

use admiralty_core::retrieval::FetchError;

/// Why a file or page gave no text. The message names the cause, without the file's name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The system could not open or read it, and another try may do better.
    #[error("{0}")]
    Io(String),
    /// It has more bytes than a setting of [`Limits`](admiralty_core::Limits) allows.
    #[error("it is larger than the limit of {limit} bytes ({setting})")]
    TooLarge {
        /// The limit.
        limit: u64,
        /// The setting that raises it.
        setting: &'static str,
    },
    /// Its format has no reader.
    #[error("{0}")]
    Unsupported(String),
    /// It is not what its format requires, or its parser broke down on it.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// Its author can mend what is wrong, which is its encoding, a field or a line.
    #[error("{0}")]
    Invalid(String),
    /// It cannot be opened without a password.
    #[error("it is encrypted; save a copy without a password")]
    Encrypted,
    /// Its pages are pictures, and `tesseract` is not on the `PATH` or found no text in them.
    #[error(
        "it is scanned, and none of its pages was read; a scanned PDF needs legible print and the OCR program tesseract on the PATH (on Debian, install tesseract-ocr)"
    )]
    Scanned,
    /// It has nothing to quote.
    #[error("it holds no text")]
    Empty,
    /// Its parser took more seconds than this.
    #[error("it was not read within the limit of {0} s (parse_seconds)")]
    TimedOut(u64),
    /// It asks for a subscription or a login in place of its text.
    #[error("it is behind a paywall or a login")]
    Paywall,
    /// It asks for consent to cookies in place of its text.
    #[error("it is behind a cookie wall")]
    CookieWall,
    /// It tests whether its visitor is a person, or turns programs away.
    #[error("it is behind a bot challenge")]
    BotChallenge,
    /// Its text is put in by a script, and scripts are not run.
    #[error("it shows no text without JavaScript")]
    NeedsScripts,
    /// It says that the page asked for does not exist.
    #[error("it says that the page was not found")]
    NotFound,
}

impl ReadError {
    pub(super) fn from_io(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::InvalidData {
            Self::Invalid("it is not UTF-8; save it as UTF-8".to_owned())
        } else {
            Self::Io(error.to_string())
        }
    }
}

impl From<ReadError> for FetchError {
    fn from(error: ReadError) -> Self {
        let cause = error.to_string();
        match error {
            ReadError::NotFound => Self::Gone(cause),
            ReadError::Paywall | ReadError::CookieWall | ReadError::BotChallenge => {
                Self::Walled(cause)
            }
            _ => Self::Unreadable(cause),
        }
    }
}
