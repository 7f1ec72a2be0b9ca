//! What happens to each call, and how a test steers that.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::Call;
use crate::ledger::{self, Ledger};

const HOST_UNIFIED_MEMORY: u32 = 0x1035;

type Interceptor = Arc<dyn Fn(&mut Call) -> Option<usize> + Send + Sync>;

static INTERCEPTOR: Mutex<Option<Interceptor>> = Mutex::new(None);

/// A call to fail. A release that fails still releases, so that it hides no leak.
#[derive(Clone, Copy, Debug)]
pub struct Failure {
    /// The function.
    pub name: &'static str,
    /// How many of its calls succeed first.
    pub after: u64,
    /// What it returns.
    pub status: i32,
    /// Whether the device is lost: its work stops, and every later call fails too.
    pub for_good: bool,
}

/// Sets the call to fail, counted from now.
pub fn fail(failure: Failure) {
    ledger::with(|ledger| (ledger.failure, ledger.has_failed) = (Some(failure), false));
}

/// Whether the call that was set to fail has been made.
pub fn has_failed() -> bool {
    ledger::with(|ledger| ledger.has_failed)
}

/// The property of a device that the last failed call asked for, if it asked for one.
pub fn failed_property() -> Option<u32> {
    ledger::with(|ledger| ledger.failed_property)
}

/// Lets every call through again, and says whether one has been failed.
pub fn stop_failing() -> bool {
    ledger::with(|ledger| {
        ledger.failure = None;
        std::mem::take(&mut ledger.has_failed)
    })
}

/// Shows each call to `fake`, which may change it, or return a result in the driver's place.
pub fn intercept(fake: impl Fn(&mut Call) -> Option<usize> + Send + Sync + 'static) {
    *INTERCEPTOR.lock().unwrap() = Some(Arc::new(fake));
}

/// From now on devices say that their memory is not the host's, as that of a GPU on a bus does.
pub fn imitate_separate_memory() {
    ledger::with(|ledger| ledger.has_own_memory = true);
}

/// How often each function has been called since this was last asked. `event` counts the commands
/// that made one.
pub fn calls() -> BTreeMap<&'static str, u64> {
    ledger::with(|ledger| std::mem::take(&mut ledger.calls))
}

/// The references that are held now, by the function that made their object.
pub fn handles() -> BTreeMap<&'static str, usize> {
    ledger::with(|ledger| ledger.handles())
}

/// Asserts that just these references are held. Another thread may take a moment to release its own.
#[track_caller]
pub fn assert_handles(expected: &BTreeMap<&str, usize>) {
    let start = Instant::now();
    while handles() != *expected && start.elapsed() < Duration::from_secs(10) {
        std::thread::yield_now();
    }
    assert_eq!(handles(), *expected, "a handle has leaked");
}

/// What has been done wrong since this was last asked: an object released that was not held, or
/// host memory freed before its command was known to have ended.
pub fn complaints() -> Vec<String> {
    ledger::with(|ledger| std::mem::take(&mut ledger.complaints))
}

pub(crate) fn handle(call: &mut Call) -> usize {
    let asked = call.clone();
    let (failure, has_own_memory) = ledger::with(|ledger| {
        ledger.before(&asked);
        (due(ledger, &asked), ledger.has_own_memory)
    });
    if let Some(status) = failure {
        if call.name.starts_with("clRelease") {
            // SAFETY: the arguments are the caller's own.
            unsafe { call.forward() };
        }
        return call.refuse(status);
    }
    if has_own_memory
        && let Some(status) = call.answer("clGetDeviceInfo", HOST_UNIFIED_MEMORY, &[0; 4])
    {
        return status;
    }
    let fake = INTERCEPTOR.lock().unwrap().clone();
    let faked = fake.and_then(|fake| fake(call));
    // SAFETY: the arguments are the caller's own, or what a test has made of them.
    let result = faked.unwrap_or_else(|| unsafe { crate::contexts::forward(call) });
    if asked.succeeded(result) {
        ledger::with(|ledger| {
            ledger.after(&asked, result);
            // Another thread may have lost the device while this call was on its way.
            if ledger.has_failed && ledger.failure.is_some_and(|failure| failure.for_good) {
                ledger.stop_all_work();
            }
        });
    }
    result
}

fn due(ledger: &mut Ledger, call: &Call) -> Option<i32> {
    // It has no way to report a failure.
    let failure = ledger
        .failure
        .as_mut()
        .filter(|_| call.name != "clSVMFree")?;
    let Failure {
        status, for_good, ..
    } = *failure;
    if ledger.has_failed || failure.name != call.name {
        return (ledger.has_failed && for_good).then_some(status);
    }
    if failure.after > 0 {
        failure.after -= 1;
        return None;
    }
    ledger.has_failed = true;
    ledger.failed_property = (call.name == "clGetDeviceInfo").then(|| call[1] as u32);
    if for_good {
        ledger.stop_all_work();
    }
    Some(status)
}
