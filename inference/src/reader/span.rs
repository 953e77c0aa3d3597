//! Where to look for an answer, and which one the logits point to.

use std::ops::Range;

use crate::tokenizer::Piece;

const SPAN_TOKENS: usize = 40;
/// Enough that any span lies whole in some window, with the words that lead up to it.
const OVERLAP_TOKENS: usize = 96;

/// How likely an answer is to start and to end at a token.
#[derive(Clone, Copy, Debug)]
pub(super) struct Logits {
    pub start: f32,
    pub end: f32,
}

/// Covers `tokens` with as few overlapping windows as fit in `room`, all of about one length.
pub(super) fn windows(tokens: usize, room: usize) -> impl Iterator<Item = Range<usize>> {
    let overlap = OVERLAP_TOKENS.min(room / 2);
    let fresh = tokens.saturating_sub(overlap).max(1);
    let stride = fresh.div_ceil(fresh.div_ceil(room - overlap));
    (0..fresh)
        .step_by(stride)
        .map(move |start| start..tokens.min(start + stride + overlap))
        .filter(|window| !window.is_empty())
}

/// The bytes of the likeliest span, and how far it beats `no_answer`.
pub(super) fn best_span(
    pieces: &[Piece],
    logits: &[Logits],
    no_answer: Logits,
) -> Option<(Range<usize>, f32)> {
    let tokens = pieces.iter().zip(logits);
    let is_visible = |(piece, _): &(&Piece, &Logits)| !piece.bytes.is_empty();
    let spans = (0..pieces.len()).flat_map(|at| {
        let from_here = tokens.clone().skip(at).take(SPAN_TOKENS);
        let first = from_here.clone().next().filter(is_visible);
        from_here
            .filter(is_visible)
            .filter_map(move |(last, ends)| {
                let (first, starts) = first?;
                Some((first.bytes.start..last.bytes.end, starts.start + ends.end))
            })
    });
    let (bytes, sum) = spans.max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some((bytes, sum - no_answer.start - no_answer.end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_fit_overlap_and_cover_the_text() {
        assert_eq!(windows(0, 252).count(), 0);
        for tokens in 1..1200 {
            let found: Vec<_> = windows(tokens, 252).collect();
            assert_eq!(found.len() == 1, tokens <= 252);
            assert_eq!((found[0].start, found[found.len() - 1].end), (0, tokens));
            assert!(found.iter().all(|window| window.len() <= 252));
            for pair in found.windows(2) {
                assert_eq!(pair[0].end - pair[1].start, OVERLAP_TOKENS);
            }
        }
    }

    #[test]
    fn a_span_runs_forward_is_short_and_starts_on_a_visible_token() {
        let mut pieces: Vec<_> = (0..100)
            .map(|at| Piece {
                id: 0,
                bytes: at..at + 1,
            })
            .collect();
        pieces[9].bytes = 9..9;
        let mut logits = [Logits {
            start: 0.0,
            end: 0.0,
        }; 100];
        (logits[9].start, logits[10].start) = (9.0, 6.0);
        (logits[5].end, logits[12].end, logits[90].end) = (4.0, 2.0, 4.0);
        let no_answer = Logits {
            start: 5.0,
            end: 4.0,
        };
        assert_eq!(best_span(&pieces, &logits, no_answer), Some((10..13, -1.0)));
    }
}
