//! Keeps red and blue from going round in a circle.

use admiralty_evidence::Memory;
use serde::{Deserialize, Serialize};

use crate::review::red::Flaw;

/// Two flaws of a kind that are this alike are the same.
const SAME_FLAW: f32 = 0.9;

/// Every flaw that has been put to the blue team.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct FlawHistory(Vec<(Flaw, State)>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum State {
    Open,
    Patched,
    /// Patched, and then not found again.
    Mended,
}

/// One attack's flaws, sorted by their history. Those that it only repeats are in neither list.
#[derive(Default)]
pub(crate) struct Sorted {
    pub new: Vec<Flaw>,
    pub returned: Vec<Flaw>,
}

impl FlawHistory {
    pub(crate) async fn enter(&mut self, flaws: Vec<Flaw>, memory: &Memory<'_>) -> Sorted {
        let gists: Vec<_> = self.0.iter().map(|(flaw, _)| flaw.gist()).collect();
        let gists: Vec<_> = gists.iter().map(String::as_str).collect();
        let (mut sorted, mut is_found) = (Sorted::default(), vec![false; gists.len()]);
        for flaw in flaws {
            let likeness = memory.likeness(&flaw.gist(), &gists).await;
            let same = likeness
                .iter()
                .zip(&self.0)
                .position(|(&cosine, (known, _))| known.kind == flaw.kind && cosine > SAME_FLAW);
            match same {
                Some(at) if self.0[at].1 == State::Mended => sorted.returned.push(flaw),
                Some(at) => is_found[at] = true,
                None => sorted.new.push(flaw),
            }
        }
        for ((_, state), _) in self
            .0
            .iter_mut()
            .zip(is_found)
            .filter(|((_, state), is_found)| *state == State::Patched && !is_found)
        {
            *state = State::Mended;
        }
        self.0
            .extend(sorted.new.iter().map(|flaw| (flaw.clone(), State::Open)));
        sorted
    }

    /// Records which of the newest flaws got a patch.
    pub(crate) fn patched(&mut self, has_patch: impl DoubleEndedIterator<Item = bool>) {
        for ((_, state), _) in self
            .0
            .iter_mut()
            .rev()
            .zip(has_patch.rev())
            .filter(|(_, has_patch)| *has_patch)
        {
            *state = State::Patched;
        }
    }
}
