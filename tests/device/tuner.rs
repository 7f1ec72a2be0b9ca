//! The tuner.

use std::cell::{Cell, RefCell};

use cl_runtime::prelude::*;
use cl_runtime::{Choice, DiskCache, Tuner};

use crate::support::{fails, fresh_context};

#[cl_kernel(define(SHIFT = 0))]
fn increment(data: &mut [u32]) {
    cl! { data[get_global_id(0) + SHIFT] += 1; }
}

/// Tunes on 64 elements, and counts the attempts.
fn tune(ctx: &Context, tuner: &Tuner) -> (cl_runtime::Result<Choice>, usize) {
    let (data, attempts) = (Buffer::from_slice(ctx, &[5u32; 64]).unwrap(), Cell::new(0));
    let winner = tuner.tune(ctx.queue(), |trial| {
        attempts.set(attempts.get() + 1);
        let (kernel, mut scratch) = (
            Increment::with_options(ctx, trial.choice().options())?,
            trial.copy_of(&data)?,
        );
        trial.time(|| kernel.launch(ctx.queue(), trial.choice().range(64), &mut scratch))
    });
    assert_eq!(ctx.queue().read(&data).unwrap(), [5; 64]);
    ctx.queue().finish().unwrap();
    (winner, attempts.get())
}

#[test]
fn candidates_that_do_not_build_launch_or_stay_in_bounds_are_skipped() {
    let tuner = Tuner::new("skips")
        .define("SHIFT", ["nowhere", "1", "0"])
        .local_sizes([7, 8, 1 << 20]);
    let (winner, attempts) = tune(&fresh_context(DiskCache::off()), &tuner);
    let winner = winner.unwrap();
    assert_eq!(
        (winner.value("SHIFT"), winner.local_size(), attempts),
        (Some(0), Some([8, 1, 1]), 9)
    );
}

#[test]
fn the_winner_is_remembered_in_memory_and_on_disk() {
    let (folder, tuner) = (
        tempfile::tempdir().unwrap(),
        Tuner::new("remembers").local_sizes([7, 8]),
    );
    for cache in [DiskCache::off(), DiskCache::at(folder.path())] {
        let ctx = fresh_context(cache);
        assert_eq!(tuner.remembered(ctx.queue()), None);
        assert_eq!([tune(&ctx, &tuner).1, tune(&ctx, &tuner).1], [2, 0]);
    }
    let later = fresh_context(DiskCache::at(folder.path()));
    assert_eq!(
        tuner.remembered(later.queue()).unwrap().local_size(),
        Some([8, 1, 1])
    );
    assert_eq!(tuner.local_sizes([8, 16]).remembered(later.queue()), None);
}

#[test]
fn every_combination_is_tried_once() {
    let (ctx, seen) = (fresh_context(DiskCache::off()), RefCell::new(Vec::new()));
    let tuner = Tuner::new("combinations")
        .define("A", [1, 2])
        .define("B", [0.5f32, 3.0]);
    let attempt = |trial: &cl_runtime::Trial<'_>| {
        seen.borrow_mut().push((
            trial.choice().value("A").unwrap(),
            trial.choice().value("B").unwrap(),
        ));
        trial.time(|| Ok(()))
    };
    tuner.tune(ctx.queue(), attempt).unwrap();
    assert_eq!(
        seen.into_inner(),
        [(1u8, 0.5f32), (2, 0.5), (1, 3.0), (2, 3.0)]
    );
}

#[test]
fn with_no_working_candidate_the_reason_is_given() {
    let ctx = fresh_context(DiskCache::off());
    fails(
        tune(&ctx, &Tuner::new("none").local_sizes([7, 9])).0,
        &["local size 7 does not divide"],
    );
    fails(
        tune(&ctx, &Tuner::new("empty").define("SHIFT", [0; 0])).0,
        &["0 candidates"],
    );
    fails(
        Tuner::new("untimed").tune(ctx.queue(), |_| Ok(())),
        &["Trial::time"],
    );
}

#[test]
fn a_fault_that_comes_with_the_data_is_no_candidates_and_is_not_lost() {
    let ctx = fresh_context(DiskCache::off());
    let (queue, kernel) = (ctx.transfer_queue(), Increment::new(&ctx).unwrap());
    let mut data = Buffer::zeroed(&ctx, 4).unwrap();
    kernel.launch(ctx.queue(), 5, &mut data).unwrap();
    let only = Tuner::new("inherits").tune(queue, |trial| {
        let mut scratch = trial.copy_of(&data)?;
        trial.time(|| kernel.launch(queue, 4, &mut scratch))
    });
    only.unwrap();
    fails(ctx.queue().read(&data), &["`data[4]`"]);

    kernel.launch(ctx.queue(), 5, &mut data).unwrap();
    let reading = Tuner::new("reads")
        .local_sizes([1, 2])
        .tune(queue, |trial| {
            queue.read(&trial.copy_of(&data)?)?;
            trial.time(|| Ok(()))
        });
    fails(reading, &["`data[4]`"]);
}
