//! What the tests share.

use std::fmt::Debug;

use cl_layer::Failure;
use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

/// Faults if the range is longer than either slice. Its index depends on a bit of the data that no
/// test sets, so that every launch keeps its checks and needs a record for its faults.
#[cl_kernel]
pub(crate) fn add(from: &[u32], to: &mut [u32]) {
    cl! {
        size_t i = get_global_id(0) + (from[0] & 0x80000000u);
        to[i] += from[i];
    }
}

/// Asserts an error whose message has all of `parts`, and returns it.
#[track_caller]
pub(crate) fn fails<T: Debug>(result: Result<T>, parts: &[&str]) -> Error {
    let error = result.unwrap_err();
    let message = error.to_string();
    for part in parts {
        assert!(message.contains(part), "`{part}` is not in: {message}");
    }
    error
}

/// Turns the fault that has to come into a success, and lets any other error through.
#[track_caller]
pub(crate) fn faults<T>(result: Result<T>) -> Result<()> {
    match result {
        Ok(_) => panic!("the fault was lost"),
        Err(Error::OutOfBounds(_)) => Ok(()),
        Err(other) => Err(other),
    }
}

pub(crate) fn fail_next(name: &'static str, status: i32) {
    cl_layer::fail(Failure {
        name,
        after: 0,
        status,
        for_good: false,
    });
}
