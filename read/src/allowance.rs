//! What the parser on this thread may take. A thread cannot be stopped from outside, so each long
//! loop asks whether anyone still waits for it.

use std::cell::Cell;
use std::time::{Duration, Instant};

use admiralty_core::Limits;

use crate::ReadError;

thread_local! {
    static GIVEN: Cell<Option<(Limits, Instant)>> = const { Cell::new(None) };
}

/// Starts the clock of this thread's parser.
pub(crate) fn begin(limits: Limits) {
    GIVEN.set(Some((limits, Instant::now())));
}

/// Fails once the parser has been given up on.
pub(crate) fn check_time() -> Result<(), ReadError> {
    match GIVEN.get() {
        Some((limits, began)) if began.elapsed() >= Duration::from_secs(limits.parse_seconds) => {
            Err(ReadError::TimedOut(limits.parse_seconds))
        }
        _ => Ok(()),
    }
}

/// Fails if `count` is more than `factor` times the limit on markup. `what` says what it counts.
pub(crate) fn check_markup(count: usize, factor: usize, what: &str) -> Result<(), ReadError> {
    let limits = GIVEN
        .get()
        .map_or_else(Limits::default, |(limits, _)| limits);
    let limit = limits.markup_complexity.saturating_mul(factor);
    if count > limit {
        return Err(ReadError::Invalid(format!(
            "it has more than {limit} {what} (markup_complexity)"
        )));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::room::Room;

    #[test]
    fn a_parser_that_was_given_up_on_stops_of_itself() {
        let mut limits = Limits::default();
        limits.parse_seconds = 0;
        begin(limits);
        let page = Room::within(1_000, |room| {
            crate::html::read(b"<p>Text.</p>", None, "", room)
        });
        assert_eq!(
            (page, crate::xml::parse("<a/>").err()),
            (Err(ReadError::TimedOut(0)), Some(ReadError::TimedOut(0)))
        );
    }
}
