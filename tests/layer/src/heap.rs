//! Watching the test's own heap.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

static LIVE_BYTES: AtomicIsize = AtomicIsize::new(0);

thread_local! {
    static IN_LAYER: Cell<bool> = const { Cell::new(false) };
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

/// A test's global allocator. It counts, and [complains](crate::complaints) of memory that is freed
/// under a command. It sees neither the driver's memory nor the layer's.
pub struct Heap;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if !IN_LAYER.get() {
            ALLOCATIONS.set(ALLOCATIONS.get() + 1);
            LIVE_BYTES.fetch_add(layout.size() as isize, Relaxed);
        }
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        if !IN_LAYER.get() {
            LIVE_BYTES.fetch_sub(layout.size() as isize, Relaxed);
            crate::ledger::with(|ledger| ledger.free(start.addr(), layout.size()));
        }
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(start, layout) }
    }
}

/// How often this thread has allocated.
pub fn allocations() -> u64 {
    ALLOCATIONS.get()
}

/// The bytes in use, on all threads. Only differences mean anything.
pub fn live_bytes() -> isize {
    LIVE_BYTES.load(Relaxed)
}

pub(crate) fn uncounted<R>(work: impl FnOnce() -> R) -> R {
    let before = IN_LAYER.replace(true);
    let result = work();
    IN_LAYER.set(before);
    result
}
