//! A child process inherits locks but not the threads that hold them. So `fork` waits until none is held.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

static GATE: RwLock<()> = RwLock::new(());

/// Delays any `fork` while the result lives. A thread must not hold two at once.
pub fn hold_off_fork() -> RwLockReadGuard<'static, ()> {
    #[cfg(unix)]
    handlers::register();
    GATE.read().unwrap_or_else(PoisonError::into_inner)
}

/// Whether any thread is delaying `fork`.
pub fn is_fork_held_off() -> bool {
    GATE.try_write().is_err()
}

#[cfg(unix)]
mod handlers {
    use std::cell::Cell;
    use std::sync::{Once, RwLockWriteGuard};

    thread_local!(static HELD: Cell<Option<RwLockWriteGuard<'static, ()>>> = const { Cell::new(None) });

    extern "C" fn close() {
        let _ = HELD.try_with(|held| held.set(super::GATE.write().ok()));
    }

    extern "C" fn open() {
        let _ = HELD.try_with(|held| held.set(None));
    }

    pub fn register() {
        static REGISTERED: Once = Once::new();
        // SAFETY: the handlers are functions of this library that take and release one lock.
        REGISTERED.call_once(|| unsafe {
            libc::pthread_atfork(Some(close), Some(open), Some(open));
        });
    }
}
