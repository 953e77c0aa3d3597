//! What can be wrong with a URL or with a file that a user supplies.

/// The text is not a web address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UrlError {
    /// There is nothing but white space.
    #[error("the URL is empty")]
    Empty,
    /// The scheme is neither `http` nor `https`.
    #[error("only http and https URLs can be graded, not {0:?}")]
    Scheme(String),
    /// The text does not parse.
    #[error("not a URL: {0}")]
    Malformed(String),
    /// Archives, proxies or redirects are nested deeper than any real link.
    #[error("the URL is wrapped in too many archives, proxies or redirects")]
    TooDeep,
}

/// A host, with or without a path, that cannot be used in a list.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{pattern:?} is not a host or a host with a path ({cause})")]
pub struct PatternError {
    pub(crate) pattern: String,
    pub(crate) cause: UrlError,
}

/// A user's registry file or overlay cannot be used. Nothing of it was applied.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The text is not of the expected shape. The message gives the line and the cause.
    #[error("{0}")]
    Syntax(String),
    /// The file declares a format that this release does not read.
    #[error("format version {0} is not supported: this release reads version 1")]
    Version(u32),
    /// A host cannot be read.
    #[error(transparent)]
    Pattern(#[from] PatternError),
    /// Two entries name the same host and path.
    #[error("{0:?} is listed twice: keep one entry")]
    Duplicate(String),
    /// An overlay has a rating that is not on the scale.
    #[error(
        "{host:?} has factual_reporting {rating:?}: use very high, high, mostly factual, mixed, low or very low"
    )]
    Rating {
        /// The host that is rated.
        host: String,
        /// The rating as it was written.
        rating: String,
    },
}
