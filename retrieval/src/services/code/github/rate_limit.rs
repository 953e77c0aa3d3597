//! A count of calls that refuses where pacing would wait.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use admiralty_core::PortError;
use tokio::time::Instant;

#[derive(Debug)]
pub(super) struct RateLimit {
    most: usize,
    period: Duration,
    unit: &'static str,
    taken: Mutex<VecDeque<Instant>>,
}

impl RateLimit {
    pub(super) fn new(most: usize, period: Duration, unit: &'static str) -> Self {
        Self {
            most,
            period,
            unit,
            taken: Mutex::default(),
        }
    }

    /// Fails unless a call can be made and still leave `reserve` for later.
    pub(super) fn spare(&self, reserve: usize) -> Result<(), PortError> {
        if self.recent().len() + reserve < self.most {
            Ok(())
        } else {
            Err(self.used_up())
        }
    }

    pub(super) fn take(&self) -> Result<(), PortError> {
        let mut recent = self.recent();
        if recent.len() == self.most {
            return Err(self.used_up());
        }
        recent.push_back(Instant::now());
        Ok(())
    }

    /// Permanent, so that nothing waits to try again.
    fn used_up(&self) -> PortError {
        let Self { most, unit, .. } = self;
        PortError::Permanent(format!("github allows {most} {unit}, and too few are left"))
    }

    fn recent(&self) -> MutexGuard<'_, VecDeque<Instant>> {
        let mut taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        taken.retain(|at| at.elapsed() < self.period);
        taken
    }
}
