//! Rectangular transfers, against a model on the host.

use cl_runtime::Rect;
use proptest::prelude::*;

use crate::support::{fails, queue, read, upload, zeroed};

/// A rectangle, the indices of its elements, and the fewest elements that hold it.
fn place(size: [usize; 3], [x, y, z]: [usize; 3], gaps: [usize; 2]) -> (Rect, Vec<usize>, usize) {
    let row = x + size[0] + gaps[0];
    let slice = row * (y + size[1] + gaps[1]);
    let mut indices = Vec::new();
    for k in z..z + size[2] {
        for j in y..y + size[1] {
            indices.extend((x..x + size[0]).map(|i| k * slice + j * row + i));
        }
    }
    let rect = Rect::new(size)
        .at([x, y, z])
        .row_pitch(row)
        .slice_pitch(slice);
    let len = indices[indices.len() - 1] + 1;
    (rect, indices, len)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn rectangles_move_the_same_elements_as_a_loop(
        size in [1..4usize, 1..4usize, 1..3usize],
        origins in proptest::array::uniform2([0..3usize, 0..3usize, 0..2usize]),
        gaps in proptest::array::uniform2([0..3usize, 0..2usize]),
        skip in 0..4usize,
    ) {
        let (from_rect, from_indices, from_len) = place(size, origins[0], gaps[0]);
        let (to_rect, to_indices, to_len) = place(size, origins[1], gaps[1]);
        let host: Vec<u16> = (1..=(skip + from_len) as u16).collect();
        let mut expected = vec![0; skip + to_len];
        for (from, to) in from_indices.into_iter().zip(to_indices) {
            expected[skip + to] = host[skip + from];
        }
        let source = upload(&host);
        let view = source.view(skip..).unwrap();

        let mut received = vec![0; skip + to_len];
        queue().read_rect(&view, from_rect, &mut received[skip..], to_rect).unwrap();
        prop_assert_eq!(&received, &expected, "read");

        let mut target = zeroed(skip + to_len);
        queue().write_rect(&mut target.view_mut(skip..).unwrap(), to_rect, &host[skip..], from_rect).unwrap();
        prop_assert_eq!(&read(&target), &expected, "write");

        let mut target = zeroed(skip + to_len);
        queue().copy_rect(&view, from_rect, &mut target.view_mut(skip..).unwrap(), to_rect).unwrap();
        prop_assert_eq!(&read(&target), &expected, "copy");
    }
}

#[test]
fn a_rectangle_moves_within_one_buffer() {
    let mut buffer = upload(&[1u8, 2, 3, 4, 5, 6]);
    let (from, mut to) = buffer.as_input_and_output();
    let left = Rect::new([2, 2]).row_pitch(3);
    queue()
        .copy_rect(&from, left, &mut to, left.at([1, 0]))
        .unwrap();
    assert_eq!(read(&buffer), [1, 1, 2, 4, 4, 5]);
}

#[test]
fn a_bad_rectangle_is_an_error_and_an_empty_one_does_nothing() {
    let buffer = upload(&[1u32; 12]);
    let mut host = [0; 12];
    let square = Rect::new([2, 2]);
    let mut read = |from, to| queue().read_rect(&buffer, from, &mut host, to);
    fails(read(square, Rect::new([4, 1])), &["[2, 2, 1]", "[4, 1, 1]"]);
    fails(read(square.at([1, 0]), square), &["call `row_pitch`"]);
    fails(
        read(square.at([3, 0]).row_pitch(4), square),
        &["row pitch 4", "5 elements"],
    );
    fails(
        read(square.at([0, 2]).row_pitch(4), square),
        &["element 13", "only 12"],
    );
    fails(read(square, square.row_pitch(usize::MAX)), &["only 12"]);
    let huge = Rect::new([usize::MAX; 3]);
    fails(read(huge, huge), &["only 12"]);
    let cube = Rect::new([2, 2, 2]);
    fails(
        read(cube.slice_pitch(5), cube),
        &["slice pitch 5", "multiple"],
    );
    read(Rect::new([0, 9]), Rect::new([0, 9])).unwrap();
    assert_eq!(host, [0; 12]);
}

#[test]
fn a_tile_of_a_whole_matrix_takes_one_command() {
    let ctx = cl_runtime::Context::new().unwrap();
    let cells: Vec<u32> = (0..24).collect();
    let matrix = cl_runtime::Buffer::from_slice(&ctx, &cells).unwrap();
    let (packed, mut tile) = (Rect::new([2, 2]), [0; 4]);
    let profiler = cl_runtime::Profiler::start(&ctx);
    let corner = packed.at([4, 2]).row_pitch(6);
    ctx.queue()
        .read_rect(&matrix, corner, &mut tile, packed)
        .unwrap();
    assert_eq!(
        (tile, profiler.finish().unwrap().spans().len()),
        ([16, 17, 22, 23], 1)
    );
}
