//! A stopwatch that a slow contender cannot hold up for long.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::timing::{BATCH, Timing, measure_in};

/// More than the calls that [`measure_in`] makes of a slow contender.
const CALLS: u32 = 16;

/// Times batches of calls, if they fit in `limit`. Otherwise it times single calls until `limit` has
/// passed, which is at least one. The caller has made one call before, to build or load code.
pub(super) fn measure_within(
    limit: Duration,
    mut call: impl FnMut(usize) -> Result<()>,
    mut finish: impl FnMut() -> Result<()>,
) -> Result<Timing> {
    let (mut times, mut spent) = (Vec::new(), Duration::ZERO);
    while times.is_empty() || spent < limit {
        let start = Instant::now();
        call(times.len())?;
        finish()?;
        let time = start.elapsed();
        if time * CALLS < limit {
            return measure_in(BATCH.min(limit / CALLS), call, finish);
        }
        times.push(time.as_secs_f64() * 1e6);
        spent += time;
    }
    Ok(Timing::of(times))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_that_outlasts_the_limit_is_made_once() {
        let (limit, mut calls) = (Duration::from_millis(1), 0);
        let slow = |_| {
            calls += 1;
            std::thread::sleep(2 * limit);
            Ok(())
        };
        let timing = measure_within(limit, slow, || Ok(())).unwrap();
        assert_eq!((calls, timing.median >= 2000.0), (1, true));
    }
}
