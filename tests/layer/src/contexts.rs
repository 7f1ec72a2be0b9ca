//! Handing out one context again and again: NVIDIA takes a third of a second to make each.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::Call;

/// By their devices. `None` while contexts are not reused.
static KEPT: Mutex<Option<BTreeMap<Vec<usize>, usize>>> = Mutex::new(None);

/// From now on, a new context is one more reference to the first that was made of its devices.
pub fn reuse_contexts() {
    KEPT.lock().unwrap().get_or_insert_default();
}

/// Like [`Call::forward`].
///
/// # Safety
/// The arguments must be valid for the function.
pub(crate) unsafe fn forward(call: &Call) -> usize {
    if call.name == "clCreateContext"
        && let Some(kept) = &mut *KEPT.lock().unwrap()
    {
        // SAFETY: the caller's promise, and the first reference to a kept context is never released.
        unsafe {
            let devices = call.read(2, call[1] as u32 as usize);
            let context = *kept.entry(devices).or_insert_with(|| call.forward());
            let status = Call::new("clRetainContext", &[context]).forward() as i32;
            assert_eq!(status, 0, "the driver made no context");
            return call.give(context);
        }
    }
    // SAFETY: the caller's promise.
    unsafe { call.forward() }
}
