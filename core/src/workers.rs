//! The threads that share a call's work.

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{process, thread};

use nltp_host::hold_off_fork;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

const MOST_THREADS: usize = 1024;
const POLLING_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub struct Workers {
    pub threads: usize,
    /// Whether a lone job is done on the calling thread, which saves two wake-ups. Not so with libtorch, which would
    /// change that thread's settings.
    pub callers_may_work: bool,
}

impl Workers {
    pub fn new(threads: Option<usize>) -> Result<Self> {
        // `available_parallelism` heeds a container's CPU quota and the affinity mask.
        let threads = threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get));
        if !(1..=MOST_THREADS).contains(&threads) {
            let allowed = format!("between 1 and {MOST_THREADS}");
            return Err(Error::InvalidOption { name: "threads", allowed, value: threads.to_string() });
        }
        Ok(Self { threads, callers_may_work: false })
    }

    /// Models share a pool of each size. Threads do not survive `fork`, so a child process starts its own.
    fn pool(self) -> Result<&'static ThreadPool> {
        static POOLS: Mutex<Vec<(u32, &'static ThreadPool)>> = Mutex::new(Vec::new());
        let _no_fork = hold_off_fork();
        let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
        let process = process::id();
        pools.retain(|&(owner, _)| owner == process);
        if let Some(&(_, pool)) = pools.iter().find(|(_, pool)| pool.current_num_threads() == self.threads) {
            return Ok(pool);
        }
        let pool = ThreadPoolBuilder::new()
            .num_threads(self.threads)
            .thread_name(|index| format!("nltp-{index}"))
            .stack_size(8 << 20)
            .build()
            .map_err(|error| Error::Engine(format!("cannot start {} threads: {error}", self.threads)))?;
        let pool = Box::leak(Box::new(pool));
        pools.push((process, pool));
        Ok(pool)
    }

    pub fn run<R: Send>(self, work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
        if self.callers_may_work { without_panic(work) } else { self.pool()?.install(|| without_panic(work)) }
    }

    /// Does `work` on each job, and returns the results in order. Only a few jobs are queued at a time, so that
    /// callers take turns, and an error or interruption stops the rest at once.
    pub fn map<J: Send, R: Send>(
        self,
        jobs: Vec<J>,
        interrupted: Option<&dyn Fn() -> bool>,
        work: impl Fn(J) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        if self.callers_may_work && jobs.len() <= 1 {
            return jobs.into_iter().map(|job| without_panic(|| work(job))).collect();
        }
        let mut results: Vec<Option<R>> = jobs.iter().map(|_| None).collect();
        let (sender, receiver) = channel();
        let mut polled = Instant::now();
        self.pool()?.in_place_scope(|scope| {
            let mut waiting = jobs.into_iter().enumerate();
            let mut start = |count: usize| {
                for (index, job) in waiting.by_ref().take(count) {
                    let (sender, work) = (sender.clone(), &work);
                    scope.spawn(move |_| drop(sender.send((index, without_panic(|| work(job))))));
                }
            };
            start(2 * self.threads);
            let mut missing = results.len();
            while missing > 0 {
                match receiver.recv_timeout(POLLING_INTERVAL) {
                    Ok((index, result)) => {
                        results[index] = Some(result?);
                        missing -= 1;
                        start(1);
                    }
                    Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {}
                }
                if polled.elapsed() >= POLLING_INTERVAL {
                    if interrupted.is_some_and(|interrupted| interrupted()) {
                        return Err(Error::Interrupted);
                    }
                    polled = Instant::now();
                }
            }
            Ok(())
        })?;
        Ok(results.into_iter().flatten().collect())
    }
}

/// Runs `work`, and turns a panic into an error, as every call from another language must.
pub fn without_panic<R>(work: impl FnOnce() -> Result<R>) -> Result<R> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::Engine(format!("a fault in nltp itself: {}", message.unwrap_or("no message"))))
    })
}
