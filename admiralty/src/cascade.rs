use std::{fmt, num::NonZeroU32};

use crate::{Counts, Credibility};

/// The rules that turn [`Counts`] into a [`Grade`].
///
/// ```
/// use std::num::NonZeroU32;
/// use admiralty::{Cascade, Counts, Credibility};
///
/// let two_origins = Counts::new(2, 0, 0)?;
/// assert_eq!(Cascade::default().grade(two_origins).credibility(), Credibility::Confirmed);
///
/// let strict = Cascade::new(NonZeroU32::try_from(3)?);
/// assert_eq!(strict.grade(two_origins).credibility(), Credibility::ProbablyTrue);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cascade {
    min_corroboration: NonZeroU32,
}

impl Cascade {
    /// A cascade that confirms a claim at this many supporting origins.
    pub const fn new(min_corroboration: NonZeroU32) -> Self {
        Self { min_corroboration }
    }

    /// The supporting origins that confirmation takes.
    pub const fn min_corroboration(self) -> NonZeroU32 {
        self.min_corroboration
    }

    /// Whether a claim has that many, whatever stands against it.
    pub const fn is_corroborated(self, counts: Counts) -> bool {
        counts.support() >= self.min_corroboration.get()
    }

    /// Grades a claim.
    pub const fn grade(self, counts: Counts) -> Grade {
        Grade {
            cascade: self,
            counts,
        }
    }
}

/// Confirms a claim at two origins.
impl Default for Cascade {
    fn default() -> Self {
        Self::new(NonZeroU32::MIN.saturating_add(1))
    }
}

/// A claim's credibility, with the reason for it and what would raise it.
///
/// With `serde` it is stored as the cascade and the counts, so a stored grade cannot disagree
/// with its own evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Grade {
    cascade: Cascade,
    counts: Counts,
}

impl Grade {
    /// The grade itself.
    pub const fn credibility(self) -> Credibility {
        self.rule().credibility()
    }

    /// The counts that were graded.
    pub const fn counts(self) -> Counts {
        self.counts
    }

    /// The first rule that fits the counts.
    pub const fn rule(self) -> Rule {
        let counts = self.counts;
        match (counts.support(), counts.tier1_support(), counts.against()) {
            (_, _, 0) if self.cascade.is_corroborated(counts) => Rule::Corroborated,
            (_, 1.., 0) => Rule::Tier1Support,
            (2.., _, 0 | 1) => Rule::SeveralOrigins,
            (1, _, 0) => Rule::SingleOrigin,
            (1.., _, 1..) => Rule::Contested,
            (0, _, 2..) => Rule::Refuted,
            (0, _, 1) => Rule::LoneContradiction,
            (0, _, 0) => Rule::NoEvidence,
        }
    }

    /// The smallest change in the evidence that gives a better grade, or `None` at the top.
    ///
    /// For a claim that [needs verification](Credibility::needs_verification), it is the smallest
    /// change that ends that need. Of two equally small changes, it is the one that asks for new
    /// support, which can be searched for.
    pub const fn to_raise(self) -> Option<Raise> {
        let (support, against) = (self.counts.support(), self.counts.against());
        let (more_support, fewer_against) = match self.rule() {
            Rule::Corroborated => return None,
            Rule::Tier1Support | Rule::SeveralOrigins => (
                self.cascade.min_corroboration.get().saturating_sub(support),
                against,
            ),
            Rule::SingleOrigin | Rule::NoEvidence => (1, 0),
            Rule::Contested | Rule::Refuted | Rule::LoneContradiction => {
                (2u32.saturating_sub(support), against - 1)
            }
        };
        let raised = self
            .cascade
            .grade(self.counts.changed_by(more_support, fewer_against));
        Some(Raise {
            more_support,
            fewer_against,
            credibility: raised.credibility(),
        })
    }
}

/// Prints the number, the label and the reason.
impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let credibility = self.credibility();
        write!(f, "{credibility} {}: {}", credibility.label(), self.rule())
    }
}

/// Why a claim has its grade. Only Tier 1/2 origins are meant throughout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Rule {
    /// Grade 1: as many origins as the cascade asks for, and none against.
    Corroborated,
    /// Grade 2: too few origins to confirm, but one is Tier 1 and none is against.
    Tier1Support,
    /// Grade 2: two or more origins, and at most one against.
    SeveralOrigins,
    /// Grade 3: one Tier 2 origin, and none against.
    SingleOrigin,
    /// Grade 4: origins on both sides.
    Contested,
    /// Grade 5: no support, and two or more origins against.
    Refuted,
    /// Grade 6: no support, and one origin against.
    LoneContradiction,
    /// Grade 6: no origin on either side.
    NoEvidence,
}

impl Rule {
    /// The grade that this rule gives.
    pub const fn credibility(self) -> Credibility {
        match self {
            Self::Corroborated => Credibility::Confirmed,
            Self::Tier1Support | Self::SeveralOrigins => Credibility::ProbablyTrue,
            Self::SingleOrigin => Credibility::PossiblyTrue,
            Self::Contested => Credibility::Doubtful,
            Self::Refuted => Credibility::Improbable,
            Self::LoneContradiction | Self::NoEvidence => Credibility::Unverified,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Corroborated => {
                "enough independent Tier 1/2 origins support it and none contradicts it"
            }
            Self::Tier1Support => {
                "a Tier 1 origin supports it and no Tier 1/2 origin contradicts it"
            }
            Self::SeveralOrigins => {
                "two or more Tier 1/2 origins support it and at most one contradicts it"
            }
            Self::SingleOrigin => {
                "one Tier 2 origin supports it and no Tier 1/2 origin contradicts it"
            }
            Self::Contested => "Tier 1/2 origins both support and contradict it",
            Self::Refuted => "two or more Tier 1/2 origins contradict it and none supports it",
            Self::LoneContradiction => "one Tier 1/2 origin contradicts it and none supports it",
            Self::NoEvidence => "no Tier 1/2 origin supports or contradicts it",
        })
    }
}

/// What would raise a grade: both changes together, of which one may be zero.
///
/// ```
/// use admiralty::{Cascade, Counts};
///
/// let raise = Cascade::default().grade(Counts::new(1, 0, 2)?).to_raise().unwrap();
/// assert_eq!((raise.more_support(), raise.fewer_against()), (1, 1));
/// assert_eq!(
///     raise.to_string(),
///     "finding 1 more supporting Tier 1/2 origin and resolving 1 contradiction \
///      would make it PROBABLY TRUE",
/// );
/// # Ok::<(), admiralty::CountsError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Raise {
    more_support: u32,
    fewer_against: u32,
    credibility: Credibility,
}

impl Raise {
    /// Further independent Tier 1/2 origins to find in support.
    pub const fn more_support(self) -> u32 {
        self.more_support
    }

    /// Contradicting origins that would have to be withdrawn or shown not to apply.
    pub const fn fewer_against(self) -> u32 {
        self.fewer_against
    }

    /// The grade that the claim would then have, at the least.
    pub const fn credibility(self) -> Credibility {
        self.credibility
    }
}

impl fmt::Display for Raise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = [
            (
                "finding",
                self.more_support,
                "more supporting Tier 1/2 origin",
            ),
            ("resolving", self.fewer_against, "contradiction"),
        ];
        let mut joint = "";
        for (verb, count, noun) in steps.into_iter().filter(|step| step.1 > 0) {
            let plural = if count == 1 { "" } else { "s" };
            write!(f, "{joint}{verb} {count} {noun}{plural}")?;
            joint = " and ";
        }
        write!(f, " would make it {}", self.credibility.label())
    }
}
