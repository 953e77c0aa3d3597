use crate::{Gate, Measure, Outcome};

/// The gate on the number of cited sources.
///
/// ```
/// use admiralty_gates::{Remedy, SourceCount};
///
/// assert_eq!(SourceCount::new(15).evaluate(12).remedy(), Some(Remedy::Widen));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceCount {
    floor: usize,
}

impl SourceCount {
    /// A gate that passes at this many sources.
    pub const fn new(floor: usize) -> Self {
        Self { floor }
    }

    /// Holds a count against the floor. No sources fail it, or are not measurable if it is zero.
    pub fn evaluate(self, count: usize) -> Outcome {
        let Self { floor } = self;
        let passed = (count > 0 || floor > 0).then_some(count >= floor);
        Outcome::new(Gate::SourceCount, passed, Measure::Count { count, floor })
    }
}
