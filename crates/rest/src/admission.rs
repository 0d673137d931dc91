//! How many requests come in a second, and how many are under way.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::failure::{ErrorCode, Failure};
use crate::lock;
use crate::wire::Answer;

/// A second's worth may come at once.
pub struct Rate {
    per_second: f64,
    /// How long a request that comes too early is held back, before it is refused instead.
    patience: Duration,
    allowance: Mutex<(f64, Instant)>,
}

pub struct Places {
    what: &'static str,
    total: usize,
    taken: AtomicUsize,
}

pub struct Place<'a>(&'a Places);

impl Rate {
    pub fn new(per_second: u32, patience: Duration) -> Self {
        let per_second = f64::from(per_second.max(1));
        Self { per_second, patience, allowance: Mutex::new((per_second, Instant::now())) }
    }

    pub fn pass(&self) -> Answer<()> {
        let mut allowance = lock(&self.allowance);
        let (rate, now) = (self.per_second, Instant::now());
        let left = (allowance.0 + now.duration_since(allowance.1).as_secs_f64() * rate).min(rate) - 1.0;
        let delay = Duration::from_secs_f64((-left).max(0.0) / rate);
        if delay > self.patience {
            let message = format!("Nothing ran: the server takes {rate} requests a second. `--rest-rate` sets that.");
            return Err(Failure::new(ErrorCode::RateLimit, message));
        }
        *allowance = (left, now);
        drop(allowance);
        if !delay.is_zero() {
            std::thread::sleep(delay);
        }
        Ok(())
    }
}

impl Places {
    pub fn new(what: &'static str, total: usize) -> Self {
        Self { what, total, taken: AtomicUsize::new(0) }
    }

    pub fn taken(&self) -> usize {
        self.taken.load(Ordering::Relaxed)
    }

    pub fn take(&self) -> Answer<Place<'_>> {
        let (before, place) = (self.taken.fetch_add(1, Ordering::Relaxed), Place(self));
        let full = || format!("Nothing ran: {} {} are under way already.", self.total, self.what);
        (before < self.total).then_some(place).ok_or_else(|| Failure::new(ErrorCode::QueueFull, full()))
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.0.taken.fetch_sub(1, Ordering::Relaxed);
    }
}
