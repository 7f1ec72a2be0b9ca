//! The work of queues that have been dropped.
//!
//! PoCL compiles a kernel at its first launch, on a thread of its own, and crashes if the process
//! ends meanwhile. So there the last object of a context waits, as after an early `?` in `main`.

use std::sync::{Arc, Mutex};

use crate::driver::EventHandle;
use crate::sync::lock;

/// The end of each such queue's work. Dropping it waits for them.
#[derive(Default)]
pub(crate) struct Leftovers(Mutex<Vec<Arc<EventHandle>>>);

impl Leftovers {
    pub(super) fn add(&self, end: Arc<EventHandle>) {
        let mut ends = lock(&self.0);
        ends.retain(|earlier| !earlier.has_stopped());
        ends.push(end);
    }
}

impl Drop for Leftovers {
    fn drop(&mut self) {
        for end in lock(&self.0).iter() {
            drop(end.wait());
        }
    }
}
