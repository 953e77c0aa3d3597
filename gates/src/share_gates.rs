//! The four gates that hold a share against a threshold.

use serde::{Deserialize, Serialize};

use crate::{Gate, Measure, Outcome, Share, Threshold};

macro_rules! share_gate {
    ($(#[$doc:meta])* $gate:ident, $default:literal) => {
        $(#[$doc])*
        ///
        #[doc = concat!("By default it passes at ", $default, ". It is stored as its threshold.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $gate(Threshold);

        impl $gate {
            /// A gate that passes at this threshold.
            pub const fn new(threshold: Threshold) -> Self {
                Self(threshold)
            }

            /// The least share that passes.
            pub const fn threshold(self) -> Threshold {
                self.0
            }

            /// Holds a share against the threshold. A share of nothing is not measurable.
            pub fn evaluate(self, share: Share) -> Outcome {
                let measure = Measure::Share { share, threshold: self.0, interval: share.interval() };
                Outcome::new(Gate::$gate, share.reaches(self.0), measure)
            }
        }

        impl Default for $gate {
            fn default() -> Self {
                Self(Threshold($default))
            }
        }
    };
}

share_gate! {
    /// The gate on the share of claims that have an accepted quote.
    ///
    /// ```
    /// use admiralty_gates::{Groundedness, Share, Status};
    ///
    /// let outcome = Groundedness::default().evaluate(Share::new(19, 20)?);
    /// assert_eq!(outcome.status(), Status::Passed);
    /// # Ok::<(), admiralty_gates::RangeError>(())
    /// ```
    Groundedness, 0.95
}

share_gate! {
    /// The gate on the share of cited sources in Tier 1 or 2.
    SourceQuality, 0.8
}

share_gate! {
    /// The gate on the share of sub-questions that have a Tier 1/2 source.
    Coverage, 0.9
}

share_gate! {
    /// The gate on the share of claims with enough independent Tier 1/2 origins in support.
    Corroboration, 0.8
}
