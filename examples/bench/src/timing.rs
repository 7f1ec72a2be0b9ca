//! One stopwatch for every contender.

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::Result;

/// Long enough that the one wait at the end of a batch is lost in it.
pub(crate) const BATCH: Duration = Duration::from_millis(20);
const BATCHES: usize = 9;
/// Calls that build or load code, and touch each buffer of a rotation for the first time.
const WARM_UP: usize = 4;

/// The time of one call, in microseconds.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub(crate) median: f64,
    /// The slowest batch less the fastest, as a fraction of the median.
    pub(crate) spread: f64,
}

/// Times batches of `call` on the wall clock, each up to the end of `finish`.
///
/// `call` gets a number that counts up, by which to rotate its buffers.
pub(crate) fn measure(
    call: impl FnMut(usize) -> Result<()>,
    finish: impl FnMut() -> Result<()>,
) -> Result<Timing> {
    measure_in(BATCH, call, finish)
}

/// As [`measure`], in batches that take at least `least`.
pub(crate) fn measure_in(
    least: Duration,
    mut call: impl FnMut(usize) -> Result<()>,
    mut finish: impl FnMut() -> Result<()>,
) -> Result<Timing> {
    let mut turns = 0..;
    let mut batch = |calls: usize| -> Result<Duration> {
        let start = Instant::now();
        turns.by_ref().take(calls).try_for_each(&mut call)?;
        finish()?;
        Ok(start.elapsed())
    };

    // Sizing the batch goes on warming the device up.
    batch(WARM_UP)?;
    let mut calls = 1;
    while batch(calls)? < least {
        calls *= 2;
    }
    let times = (0..BATCHES).map(|_| Ok(batch(calls)?.as_secs_f64() * 1e6 / calls as f64));
    Ok(Timing::of(times.collect::<Result<_>>()?))
}

impl Timing {
    /// From the time of one call in each batch.
    pub(crate) fn of(mut times: Vec<f64>) -> Self {
        times.sort_by(f64::total_cmp);
        let median = times[times.len() / 2];
        Self {
            median,
            spread: (times[times.len() - 1] - times[0]) / median,
        }
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.*}", usize::from(self.median < 1000.0), self.median)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_moves_the_spread_and_not_the_median() {
        let timing = Timing::of(vec![10.0, 29.0, 9.0]);
        assert_eq!((timing.median, timing.spread), (10.0, 2.0));
    }
}
