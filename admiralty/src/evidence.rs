use std::{collections::HashSet, fmt, hash::Hash};

use crate::{CountsError, Tier};

/// Which side of a claim a source is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Stance {
    /// The source asserts the claim.
    Supports,
    /// The source asserts something that rules the claim out.
    Contradicts,
}

impl fmt::Display for Stance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Supports => "supports",
            Self::Contradicts => "contradicts",
        })
    }
}

/// One source's word on a claim.
///
/// The origin is any value that is equal for sources that are not independent: an owner's name,
/// a DOI, the id of a cluster of near copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Evidence<O> {
    origin: O,
    tier: Tier,
    stance: Stance,
}

impl<O> Evidence<O> {
    /// Records that a source of this origin and tier takes this side.
    pub const fn new(origin: O, tier: Tier, stance: Stance) -> Self {
        Self {
            origin,
            tier,
            stance,
        }
    }

    /// Where the information came from in the first place.
    pub const fn origin(&self) -> &O {
        &self.origin
    }

    /// The source's tier.
    pub const fn tier(&self) -> Tier {
        self.tier
    }

    /// The source's side.
    pub const fn stance(&self) -> Stance {
        self.stance
    }
}

impl<'a, O> From<&'a Evidence<O>> for Evidence<&'a O> {
    fn from(evidence: &'a Evidence<O>) -> Self {
        Self::new(&evidence.origin, evidence.tier, evidence.stance)
    }
}

/// The Tier 1/2 origins on each side of a claim: all that the cascade looks at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "UncheckedCounts")
)]
pub struct Counts {
    support: u32,
    tier1_support: u32,
    against: u32,
}

impl Counts {
    /// Takes origins that are already counted.
    ///
    /// # Errors
    ///
    /// When `tier1_support` exceeds `support`, which includes it.
    pub const fn new(support: u32, tier1_support: u32, against: u32) -> Result<Self, CountsError> {
        if tier1_support > support {
            return Err(CountsError {
                support,
                tier1_support,
            });
        }
        Ok(Self {
            support,
            tier1_support,
            against,
        })
    }

    /// Counts the origins in a list of evidence, owned or borrowed.
    ///
    /// An origin counts once on a side, at the best tier it has there. The sides are counted
    /// apart, so an origin that disagrees with itself counts on both. Tier 3 and 4 are left out.
    ///
    /// ```
    /// use admiralty::{Counts, Evidence, Stance::Supports, Tier};
    ///
    /// let evidence = vec![
    ///     Evidence::new("wire", Tier::Two, Supports),
    ///     Evidence::new("wire", Tier::Two, Supports),
    ///     Evidence::new("forum", Tier::Four, Supports),
    /// ];
    /// assert_eq!(Counts::from_evidence(&evidence).support(), 1);
    /// ```
    pub fn from_evidence<O: Eq + Hash>(
        evidence: impl IntoIterator<Item = impl Into<Evidence<O>>>,
    ) -> Self {
        let mut trusted: Vec<Evidence<O>> = evidence.into_iter().map(Into::into).collect();
        trusted.retain(|it| it.tier.is_trusted());
        let origins = |stance, worst_tier| {
            let side = trusted
                .iter()
                .filter(|it| it.stance == stance && it.tier <= worst_tier);
            let distinct: HashSet<&O> = side.map(Evidence::origin).collect();
            u32::try_from(distinct.len()).unwrap_or(u32::MAX)
        };
        Self {
            support: origins(Stance::Supports, Tier::Two),
            tier1_support: origins(Stance::Supports, Tier::One),
            against: origins(Stance::Contradicts, Tier::Two),
        }
    }

    /// Tier 1/2 origins that support the claim.
    pub const fn support(self) -> u32 {
        self.support
    }

    /// How many of the supporting origins are Tier 1.
    pub const fn tier1_support(self) -> u32 {
        self.tier1_support
    }

    /// Tier 1/2 origins that contradict the claim.
    pub const fn against(self) -> u32 {
        self.against
    }

    pub(crate) const fn changed_by(self, more_support: u32, fewer_against: u32) -> Self {
        Self {
            support: self.support.saturating_add(more_support),
            against: self.against.saturating_sub(fewer_against),
            ..self
        }
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
struct UncheckedCounts {
    support: u32,
    tier1_support: u32,
    against: u32,
}

#[cfg(feature = "serde")]
impl TryFrom<UncheckedCounts> for Counts {
    type Error = CountsError;

    fn try_from(counts: UncheckedCounts) -> Result<Self, CountsError> {
        Self::new(counts.support, counts.tier1_support, counts.against)
    }
}
