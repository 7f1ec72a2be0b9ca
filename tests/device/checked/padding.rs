//! A range with no local size may be padded, and no kernel can tell.

use std::sync::LazyLock;

use cl_runtime::prelude::*;

use super::guarded::Guarded;
use super::{build, is_oclgrind, options, summary};
use crate::support::{ctx, output, queue};

/// Prime, and larger than any group.
const ITEMS: usize = 4099;
const TEXT: &str = "
int total(void) { return get_global_size(0) * get_global_size(1) * get_global_size(2); }
int width(void) { return get_local_size(0); }
#define AT(d) (get_global_id(d) - get_global_offset(d))
kernel void sizes(global int* out) {
    out[(AT(2) * get_global_size(1) + AT(1)) * get_global_size(0) + AT(0)] += total();
}
kernel void by_size(global int* out) { atomic_inc(out); out[1] = width(); }
kernel void by_count(global int* out) { atomic_inc(out); out[1] = get_num_groups(0); }
kernel void by_id(global int* out) { atomic_inc(out); atomic_max(out + 1, (int)get_local_id(0) + 1); }
kernel void by_group(global int* out) { atomic_inc(out); atomic_max(out + 1, (int)get_group_id(0) + 1); }
kernel void by_memory(global int* out) { local int n; atomic_inc(out); atomic_max(out + 1, atomic_inc(&n) + 1); }
kernel void by_copy(global int* out) {
    atomic_inc(out); event_t none = 0; wait_group_events(0, &none); atomic_inc(out + 1);
}
kernel void by_barrier(global int* out) { atomic_inc(out); barrier(CLK_GLOBAL_MEM_FENCE); atomic_inc(out + 1); }";

fn run(name: &str, range: NdRange, len: usize) -> (Vec<i32>, Option<String>) {
    static PROGRAM: LazyLock<Program> = LazyLock::new(|| build(TEXT));
    let (kernel, mut out) = (PROGRAM.kernel(name).unwrap(), Guarded::new(&vec![0; len]));
    kernel
        .launch(queue(), range, (&mut out.view_mut(),))
        .unwrap();
    let (out, fault) = out.outcome().expect("it wrote beside `out`");
    (out, fault.as_ref().map(summary))
}

#[test]
fn each_work_item_runs_once_and_sees_the_range_that_was_asked_for() {
    for (range, items) in [
        (NdRange::new(ITEMS), 4099),
        (NdRange::new(ITEMS).offset(5), 4099),
        (NdRange::new([67, 5]).offset([1, 2]), 335),
        (NdRange::new([37, 3, 7]), 777),
    ] {
        let len = usize::try_from(items).unwrap();
        assert_eq!(run("sizes", range, len), (vec![items; len], None));
    }
}

#[test]
fn linear_ids_count_the_range_that_was_asked_for() {
    let text =
        "kernel void k(global int* out) { out[get_global_linear_id()] += get_global_linear_id(); }";
    let standard = if is_oclgrind() {
        "-cl-std=CL2.0"
    } else {
        "-cl-std=CL3.0"
    };
    let program = Program::from_source(ctx(), text, &options().flag(standard)).unwrap();
    let range = NdRange::new([263, 5]).offset([1, 2]);
    let ids = output::<i32>(1315, |out| {
        program.kernel("k")?.launch(queue(), range, (out,))
    });
    assert!(ids.into_iter().eq(0..1315));
}

#[test]
fn the_last_work_item_faults_and_the_padding_does_not() {
    let (_, fault) = run("sizes", NdRange::new(ITEMS), ITEMS - 1);
    assert_eq!(fault.unwrap(), "wrote out[4098] of [4098]");
}

#[test]
fn a_kernel_that_sees_its_group_gets_an_exact_divisor() {
    for (name, seen) in [
        ("by_size", 1),
        ("by_count", 4099),
        ("by_id", 1),
        ("by_group", 4099),
        ("by_memory", 1),
        ("by_copy", 4099),
        ("by_barrier", 4099),
    ] {
        let outcome = run(name, NdRange::new(ITEMS), 2);
        assert_eq!(outcome, (vec![4099, seen], None), "{name}");
    }
}
