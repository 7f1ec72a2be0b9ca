//! Conditions on a launch.

use cl_runtime::Error;
use cl_runtime::prelude::*;

use crate::support::{ctx, fails, output, queue, read, zeroed};

#[cl_kernel(requires(
    width * height <= out.len() as u32,
    range.end(0) <= (width * height) as usize,
))]
fn mark(out: &mut [u8], width: u32, height: u32) {
    cl! { out[get_global_id(0)] = 1; }
}

#[test]
fn a_false_condition_stops_the_launch_and_shows_the_arguments() {
    let (kernel, mut out) = (Mark::new(ctx()).unwrap(), zeroed(6));
    let parts = [
        "`mark` requires `width * height <= out.len() as u32`",
        "is false",
        "out.len() = 6, width = 7, height = 1",
    ];
    assert!(matches!(
        fails(kernel.launch(queue(), 6, &mut out, 7, 1), &parts),
        Error::Requirement { .. }
    ));
    assert_eq!(read(&out), [0; 6]);
    assert_eq!(
        output(6, |out| kernel.launch(queue(), 6, out, 3, 2)),
        [1; 6]
    );
}

#[test]
fn the_range_is_the_final_one() {
    let kernel = Mark::new(ctx()).unwrap();
    fails(
        kernel.launch(
            queue(),
            NdRange::new(6).local(4).round_up(),
            &mut zeroed(6),
            3,
            2,
        ),
        &["range 8 in groups of 4"],
    );
    fails(
        kernel.launch(queue(), NdRange::new(6).offset(1), &mut zeroed(6), 3, 2),
        &["range.end(0)"],
    );
}

#[test]
fn an_overflow_fails_the_condition() {
    #[cl_kernel(requires(match case {
        0 => a + b != 1,
        1 => -a - b != 1,
        2 => a / b != 1,
        3 => a % b != 1,
        4 => a << b != 1,
        5 => a >> b != 1,
        6 => a as u8 != 1,
        7 => a.pow(2) != 1,
        8 => a.abs() != 1,
        9 => (a as u32).next_multiple_of(b as u32) != 1,
        _ => [a].into_iter().all(|x| x * b != 1),
    }))]
    fn arithmetic(case: u32, a: i32, b: i32) {
        ""
    }
    let kernel = Arithmetic::new(ctx()).unwrap();
    let (min, max) = (i32::MIN, i32::MAX);
    let overflowing = [
        (max, 1),
        (min, 0),
        (1, 0),
        (min, -1),
        (max, 1),
        (1, 32),
        (256, 0),
        (max, 0),
        (min, 0),
        (1, 0),
        (max, 2),
    ];
    for (case, (a, b)) in (0..).zip(overflowing) {
        fails(kernel.launch(queue(), 1, case, a, b), &["overflows"]);
        kernel.launch(queue(), 1, case, 8, 2).unwrap();
    }
}
