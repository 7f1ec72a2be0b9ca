//! Mapping buffers and images, and lending host memory to the device.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cl_runtime::prelude::*;
use cl_runtime::{BufferOptions, Image, ImageShape, Pinned, shape};

use crate::support::{ctx, fails, queue, read, upload, zeroed};

#[cl_kernel]
fn increment(data: &mut [u32]) {
    cl! { data[get_global_id(0)] += 1; }
}

fn increment(queue: &Queue, data: &mut Slice<u32>) -> cl_runtime::Result<()> {
    Increment::new(ctx())?.launch(queue, data.len(), data)
}

#[test]
fn a_map_is_ordered_with_the_work_of_other_queues() {
    for options in [BufferOptions::new(), BufferOptions::new().pinned()] {
        let mut buffer = options.zeroed(ctx(), 5).unwrap();
        let other = ctx().transfer_queue();
        increment(queue(), &mut buffer).unwrap();
        let mut middle = buffer.view_mut(1..3).unwrap();
        other.map_mut(&mut middle, |data| data[1] += 10).unwrap();
        increment(queue(), &mut buffer).unwrap();
        assert_eq!(
            other.map(&buffer, <[u32]>::to_vec).unwrap(),
            [2, 2, 12, 2, 2]
        );
    }
}

#[test]
fn a_map_shows_zeros_and_aligned_elements() {
    let buffer = zeroed::<Long16>(3);
    let seen = queue().map(&buffer, |data| (data.as_ptr().is_aligned(), data.to_vec()));
    assert_eq!(seen.unwrap(), (true, vec![Long16::splat(0); 3]));
    assert_eq!(
        queue()
            .map_mut(&mut zeroed::<u8>(0), |data| data.len())
            .unwrap(),
        0
    );
}

#[test]
fn one_half_can_be_written_while_the_other_is_mapped() {
    let mut buffer = upload(&[1, 2, 3, 4]);
    let (mut left, mut right) = buffer.split_at_mut(2).unwrap();
    let edit = |data: &mut [u32]| {
        data.reverse();
        increment(queue(), &mut right)
    };
    queue().map_mut(&mut left, edit).unwrap().unwrap();
    assert_eq!(read(&buffer), [2, 1, 4, 5]);
}

#[test]
fn a_mapped_input_does_not_change_under_its_output() {
    let mut buffer = upload(&[1u32, 2]);
    let (input, mut output) = buffer.as_input_and_output();
    let seen = queue().map(&input, |data| {
        queue().write(&mut output, &[8, 9]).unwrap();
        data.to_vec()
    });
    assert_eq!((seen.unwrap(), read(&buffer)), (vec![1, 2], vec![8, 9]));
}

#[test]
fn a_panic_leaves_the_buffer_usable() {
    let mut buffer = upload(&[1u32]);
    let panicked = catch_unwind(AssertUnwindSafe(|| {
        queue().map_mut(&mut buffer, |data| data[1] = 0)
    }));
    assert!(panicked.is_err());
    increment(queue(), &mut buffer).unwrap();
    assert_eq!(read(&buffer), [2]);
}

#[test]
fn host_memory_is_used_in_place_whatever_its_alignment() {
    for start in [0, 1, 4] {
        let mut host = Pinned::from_slice(ctx(), &[5u32; 8]).unwrap();
        let len = queue().in_place(&mut host[start..], |data| {
            increment(ctx().transfer_queue(), data).map(|()| data.len())
        });
        assert_eq!(len.unwrap(), 8 - start);
        assert_eq!(*host, [vec![5; start], vec![6; 8 - start]].concat());
    }
}

#[test]
fn a_device_that_shares_memory_works_at_the_same_address() {
    #[repr(align(4096))]
    struct Page([u32; 1024]);
    let mut page = Page([0; 1024]);
    let address = page.0.as_ptr().addr();
    let mapped = queue().in_place(&mut page.0, |data| {
        queue().map(data, |data| data.as_ptr().addr())
    });
    assert_eq!(mapped.unwrap(), address);
}

#[test]
fn borrowed_memory_is_left_alone_after_an_error() {
    let mut host = Pinned::<u32>::zeroed(ctx(), 1 << 18).unwrap();
    let result = queue().in_place(&mut host, |data| {
        (0..20).try_for_each(|_| increment(ctx().transfer_queue(), data))?;
        data.view(..usize::MAX).map(drop)
    });
    fails(result, &["does not lie within"]);
    host.fill(100);
    ctx().transfer_queue().finish().unwrap();
    assert!(host.iter().all(|&value| value == 100));
}

#[test]
fn the_rows_of_a_mapped_image_follow_the_pitch_of_the_mapping() {
    /// The view is narrower than the image, so its rows are not where its width would put them.
    fn check<S: ImageShape>(
        size: S::Size,
        len: u32,
        at: S::Size,
        part: S::Size,
        expected: &[[u32; 2]],
    ) {
        let pixels: Vec<_> = (0..len).map(Uint4::splat).collect();
        let mut image = Image::<S, Uint4>::from_slice(ctx(), size, &pixels).unwrap();
        let mut view = image.view_mut(at, part).unwrap();
        let firsts = |rows: &[&[Uint4]]| {
            rows.iter()
                .map(|row| [row[0][0], row[1][0]])
                .collect::<Vec<_>>()
        };
        assert_eq!(queue().map_image(&view, firsts).unwrap(), expected);

        let mark = |rows: &mut [&mut [Uint4]]| rows[expected.len() - 1][1] = Uint4::splat(999);
        queue().map_image_mut(&mut view, mark).unwrap();
        let mut marked = pixels;
        marked[expected[expected.len() - 1][1] as usize] = Uint4::splat(999);
        assert_eq!(queue().read_image(&image).unwrap(), marked);
    }
    check::<shape::D1>(5, 5, 2, 2, &[[2, 3]]);
    check::<shape::D2>([5, 3], 15, [1, 1], [2, 2], &[[6, 7], [11, 12]]);
    check::<shape::D1Array>([5, 3], 15, [1, 1], [2, 2], &[[6, 7], [11, 12]]);
    let rows = [[4, 5], [7, 8], [13, 14], [16, 17]];
    check::<shape::D3>([3, 3, 2], 18, [1, 1, 0], [2, 2, 2], &rows);
    check::<shape::D2Array>([3, 3, 2], 18, [1, 1, 0], [2, 2, 2], &rows);
}
