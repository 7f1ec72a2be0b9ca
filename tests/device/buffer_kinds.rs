//! Read-only, write-only and shared buffers, casts, and one buffer in two roles.

use cl_runtime::prelude::*;
use cl_runtime::{BufferOptions, Error};

use crate::support::{ctx, fails, queue, read, upload, zeroed};

#[cl_kernel]
fn add(from: &[i32], to: &mut [i32]) {
    cl! { to[get_global_id(0)] += from[get_global_id(0)]; }
}

#[cl_kernel(file = "kernels/negate.cl")]
fn negate(from: &[i32], to: &mut [i32]);

/// Follows a list whose nodes are a value and the address of the next.
#[cl_kernel]
unsafe fn sum_list(nodes: &[Ulong2], sum: &mut [u64]) {
    cl! {
        for (global const ulong2* node = nodes; node; node = (global const ulong2*)node->y) {
            sum[0] += node->x;
        }
    }
}

#[test]
fn kernels_keep_to_the_access_of_a_buffer_and_transfers_need_not() {
    let mut input = BufferOptions::new()
        .read_only()
        .copy_of(ctx(), &[1, 2])
        .unwrap();
    let mut output = BufferOptions::new().write_only().zeroed(ctx(), 2).unwrap();
    let add = Add::new(ctx()).unwrap();
    add.launch(queue(), 2, &input, &mut output).unwrap();
    queue().write(&mut input, &[10, 20]).unwrap();
    add.launch(queue(), 2, &input, &mut output).unwrap();
    assert_eq!(read(&output), [11, 22]);

    let mut part = input.view_mut(1..).unwrap();
    fails(
        add.launch(queue(), 1, &zeroed(1), &mut part),
        &["`to`", "`add`", "read-only"],
    );
    fails(
        add.launch(queue(), 2, &output, &mut zeroed(2)),
        &["`from`", "write-only"],
    );
    assert_eq!(read(&input), [10, 20]);
}

#[test]
fn a_kernel_from_a_file_takes_one_buffer_as_input_and_output() {
    let negate = Negate::new(ctx()).unwrap();
    let mut buffer = upload(&[1, 2, 3]);
    let (input, mut output) = buffer.as_input_and_output();
    negate.launch(queue(), 3, &input, &mut output).unwrap();
    let mut tail = buffer.view_mut(1..).unwrap();
    let (input, mut output) = tail.as_input_and_output();
    negate.launch(queue(), 2, &input, &mut output).unwrap();
    assert_eq!(read(&buffer), [-1, 2, 3]);
}

#[test]
fn an_inline_kernel_refuses_an_input_that_overlaps_its_output() {
    let add = Add::new(ctx()).unwrap();
    let mut buffer = upload(&[1, 2]);
    let (input, mut output) = buffer.as_input_and_output();
    let refused = add.launch(queue(), 2, &input, &mut output);
    fails(refused, &["`from` and `to`", "`add`", "restrict"]);
    let (left, mut right) = (input.view(..1).unwrap(), output.view_mut(1..).unwrap());
    add.launch(queue(), 1, &left, &mut right).unwrap();
    assert_eq!(read(&buffer), [1, 3]);
}

#[test]
fn an_overlapping_copy_moves_the_old_elements() {
    let mut buffer = upload(&[1, 2, 3, 4]);
    let (input, mut output) = buffer.as_input_and_output();
    let (from, mut to) = (input.view(..3).unwrap(), output.view_mut(1..).unwrap());
    queue().copy(&from, &mut to).unwrap();
    assert_eq!(read(&buffer), [1, 1, 2, 3]);
}

#[test]
fn a_cast_shows_the_same_bytes() {
    let mut buffer = upload(&[Int2::new(1, 2), Int2::new(3, 4)]);
    let mut second = buffer.view_mut(1..).unwrap();
    let mut numbers = second.cast_mut::<i32>().unwrap();
    let add = Add::new(ctx()).unwrap();
    add.launch(queue(), 2, &upload(&[10, 20]), &mut numbers)
        .unwrap();
    assert_eq!(
        read(&buffer.cast::<Int4>().unwrap()),
        [Int4::new(1, 2, 13, 24)]
    );

    let numbers = buffer.cast::<i32>().unwrap();
    fails(
        numbers.view(1..3).unwrap().cast::<Int2>(),
        &["4..12", "`int2`", "8 bytes"],
    );
    fails(numbers.view(..3).unwrap().cast::<Int2>(), &["0..12"]);
}

#[test]
fn shared_virtual_memory_has_one_address_on_both_sides() {
    let nodes = BufferOptions::new()
        .svm()
        .copy_of(ctx(), &[Ulong2::new(1, 0); 3]);
    if !ctx().device().has_svm() {
        let error = fails(nodes, &["shared virtual memory"]);
        return assert!(matches!(error, Error::Unsupported { .. }));
    }
    let mut nodes = nodes.unwrap();
    let address = |index| nodes.view(index..).unwrap().svm_address().unwrap();
    let (second, third) = (address(1), address(2));
    let link = |nodes: &mut [Ulong2]| {
        nodes[0][1] = third;
        nodes[2] = Ulong2::new(20, second);
        nodes[1][0] = 300;
    };
    queue().map_mut(&mut nodes, link).unwrap();
    let mut sum = zeroed(1);
    // SAFETY: each address is of a node in `nodes`, and the list ends.
    unsafe {
        SumList::new(ctx())
            .unwrap()
            .launch(queue(), 1, &nodes, &mut sum)
            .unwrap();
    }
    drop(nodes);
    assert_eq!((read(&sum), sum.svm_address()), (vec![321], None));
}
