//! A visit takes less time than waking a thread does, so threads wait for a lock awake.

use std::sync::{Mutex, MutexGuard, TryLockError};

/// Takes a lock that is only ever held briefly, without going to sleep. `None` after a panic.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    for attempt in 1u64.. {
        match mutex.try_lock() {
            Ok(guard) => return Some(guard),
            Err(TryLockError::Poisoned(_)) => break,
            Err(TryLockError::WouldBlock) if attempt % 256 == 0 => std::thread::yield_now(),
            Err(TryLockError::WouldBlock) => std::hint::spin_loop(),
        }
    }
    None
}
