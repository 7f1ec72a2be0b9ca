//! The time that a run takes, on the wall and on the processors.

use std::time::Instant;

use anyhow::Result;

/// In seconds.
#[derive(Clone, Copy)]
pub(super) struct Times {
    pub(super) wall: f64,
    /// Of all threads and child programs. It is NaN where the system does not say.
    pub(super) cpu: f64,
}

impl Times {
    pub(super) fn of(work: impl FnOnce() -> Result<()>) -> Result<Self> {
        let (start, cpu) = (Instant::now(), cpu_seconds());
        work()?;
        Ok(Self {
            wall: start.elapsed().as_secs_f64(),
            cpu: cpu_seconds() - cpu,
        })
    }

    pub(super) fn median(runs: &[Self]) -> Self {
        let median = |part: fn(&Self) -> f64| {
            let mut seconds: Vec<f64> = runs.iter().map(part).collect();
            seconds.sort_by(f64::total_cmp);
            seconds[(seconds.len() - 1) / 2]
        };
        Self {
            wall: median(|run| run.wall),
            cpu: median(|run| run.cpu),
        }
    }
}

#[cfg(unix)]
fn cpu_seconds() -> f64 {
    let usage = |whose| {
        // SAFETY: all zeros is a valid `rusage`, which the call only fills in.
        unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(whose, &mut usage);
            [usage.ru_utime, usage.ru_stime]
        }
    };
    let times = [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].map(usage);
    let seconds = |time: &libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    times.as_flattened().iter().map(seconds).sum()
}

#[cfg(not(unix))]
fn cpu_seconds() -> f64 {
    f64::NAN
}
