//! `exit` destroys libtorch's globals while other threads still run. So it first waits until none is in libtorch, and
//! none enters afterwards.

use std::sync::RwLockReadGuard;
use std::sync::atomic::{AtomicBool, Ordering};

use nltp_host::hold_off_fork;

use crate::Error;

static EXITING: AtomicBool = AtomicBool::new(false);

/// Permission to compute in libtorch. It delays `exit` and `fork` while it lives.
pub struct CallGuard {
    _gate: RwLockReadGuard<'static, ()>,
}

pub fn enter() -> Result<CallGuard, Error> {
    let _gate = hold_off_fork();
    if is_exiting() { Err(Error::Unavailable("the process is exiting".into())) } else { Ok(CallGuard { _gate }) }
}

pub fn is_exiting() -> bool {
    EXITING.load(Ordering::SeqCst)
}

/// Windows ends the other threads before it destroys anything.
#[cfg(unix)]
mod handler {
    use std::sync::atomic::{AtomicU64, Ordering};
    use std::thread;
    use std::time::Duration;

    /// The wait has an end, since a signal handler may call `exit` on a thread that is itself in libtorch.
    const MOST_MILLISECONDS: usize = 5000;

    extern "C" fn wait_for_calls() {
        if super::EXITING.swap(true, Ordering::SeqCst) {
            return;
        }
        for _ in (0..MOST_MILLISECONDS).take_while(|_| nltp_host::is_fork_held_off()) {
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Handlers run last first, and libtorch makes globals on first use. So this one is registered again after each
    /// of the early calls, and then ever more rarely.
    impl Drop for super::CallGuard {
        fn drop(&mut self) {
            static CALLS: AtomicU64 = AtomicU64::new(0);
            let calls = CALLS.fetch_add(1, Ordering::Relaxed);
            if calls < 256 || calls.is_power_of_two() {
                // SAFETY: the handler is a function of this library that only waits.
                unsafe { libc::atexit(wait_for_calls) };
            }
        }
    }
}
