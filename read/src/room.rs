//! The limit on text that a file says once and its reader repeats.

use std::cell::Cell;

use crate::ReadError;

/// How many more bytes a file's tables may grow to. A writer stops when they run out, and the
/// file then fails.
pub(crate) struct Room {
    limit: u64,
    left: Cell<Option<u64>>,
}

impl Room {
    /// Gives `read` room for `limit` bytes, and fails if it wanted more.
    pub(crate) fn within<T>(
        limit: u64,
        read: impl FnOnce(&Self) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        let left = Cell::new(Some(limit));
        let room = Self { limit, left };
        let result = read(&room);
        if room.left.get().is_none() {
            return Err(ReadError::Invalid(format!(
                "with its headers on every row it is larger than the limit of {limit} bytes (file_bytes)"
            )));
        }
        result
    }

    pub(crate) fn limit(&self) -> u64 {
        self.limit
    }

    /// Whether there was room for `bytes` more.
    pub(crate) fn take(&self, bytes: usize) -> bool {
        self.left.update(|left| left?.checked_sub(bytes as u64));
        self.left.get().is_some() && crate::allowance::check_time().is_ok()
    }
}
