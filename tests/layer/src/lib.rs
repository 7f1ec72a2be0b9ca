//! Stands between the runtime and the driver in tests, so that the runtime needs no hooks.
//!
//! The crate is built twice. As a shared library it takes the OpenCL loader's place, and only hands
//! each call to the copy that is linked into the test. That one [counts](calls) the call, may
//! [fail] or [fake](intercept) it, passes it to the real loader, and keeps track of
//! [handles] and of the [host memory that commands use](Heap).

#![cfg(all(target_os = "linux", target_pointer_width = "64"))]

mod call;
mod contexts;
mod control;
mod exports;
mod heap;
mod ledger;
mod loans;
mod process;

pub use call::Call;
pub use contexts::reuse_contexts;
pub use control::{
    Failure, assert_handles, calls, complaints, fail, failed_property, handles, has_failed,
    imitate_separate_memory, intercept, stop_failing,
};
pub use heap::{Heap, allocations, live_bytes};
pub use process::{alone, in_child, in_child_after};
