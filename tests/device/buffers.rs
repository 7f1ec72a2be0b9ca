//! Buffers, views and transfers.

use cl_runtime::Error;
use cl_runtime::prelude::*;
use proptest::prelude::*;

use crate::support::{ctx, fails, output, queue, read, upload, zeroed};

#[cl_kernel(requires(from.len() == to.len()))]
fn double(from: &[u16], to: &mut [u16]) {
    cl! {
        size_t i = get_global_id(0);
        if (i < len(to)) to[i] = 2 * from[i];
    }
}

#[cl_kernel(requires(out.len() == 1))]
fn sum_table(table: Constant<u32>, out: &mut [u32]) {
    cl! { for (size_t i = 0; i < len(table); i++) out[0] += table[i]; }
}

#[test]
fn data_makes_the_round_trip() {
    let mut buffer = upload(&[1, 2, 3]);
    assert_eq!((buffer.len(), read(&buffer)), (3, vec![1, 2, 3]));
    queue().write(&mut buffer, &[4, 5, 6]).unwrap();
    let mut host = [0; 3];
    queue().read_into(&buffer, &mut host).unwrap();
    assert_eq!(host, [4, 5, 6]);
}

#[test]
fn a_zeroed_buffer_never_shows_old_memory() {
    for len in [1, 3, 4097] {
        assert_eq!(read(&upload(&vec![0xabu8; len]))[0], 0xab);
        assert_eq!(read(&zeroed::<u8>(len)), vec![0; len]);

        let mut partly_written = zeroed::<u8>(len);
        queue()
            .write(&mut partly_written.view_mut(..1).unwrap(), &[0])
            .unwrap();
        assert_eq!(read(&partly_written), vec![0; len]);
    }
}

#[test]
fn an_empty_buffer_is_legal_everywhere() {
    let (from, mut to) = (upload::<u16>(&[]), zeroed::<u16>(0));
    queue().write(&mut to, &[]).unwrap();
    queue().fill(&mut to, 1).unwrap();
    queue().copy(&from, &mut to).unwrap();
    Double::new(ctx())
        .unwrap()
        .launch(queue(), 4, &from, &mut to)
        .unwrap();
    assert!(read(&to).is_empty());
}

#[test]
fn lengths_must_agree() {
    let (three, mut two) = (zeroed::<f32>(3), zeroed::<f32>(2));
    fails(queue().copy(&three, &mut two), &["copy 3 elements into 2"]);
    fails(
        queue().write(&mut two, &[0.0]),
        &["write 1 elements into 2"],
    );
    fails(
        queue().read_into(&three, &mut []),
        &["read 3 elements into 0"],
    );
}

#[test]
#[allow(clippy::reversed_empty_ranges)]
fn a_view_must_lie_within_its_buffer() {
    let mut buffer = zeroed::<u32>(5);
    fails(buffer.view(2..7), &["2..7", "5 elements"]);
    fails(buffer.view(3..2), &["3..2"]);
    fails(buffer.view(..=usize::MAX), &["5 elements"]);
    fails(buffer.split_at_mut(6), &["0..6"]);
    assert!(buffer.view(5..).unwrap().is_empty());
}

#[test]
fn too_large_a_buffer_is_an_error() {
    for len in [usize::MAX, usize::MAX / 8] {
        assert!(matches!(
            Buffer::<u32>::zeroed(ctx(), len),
            Err(Error::OutOfMemory { .. })
        ));
    }
}

#[test]
fn the_halves_of_a_split_are_input_and_output() {
    let mut buffer = upload(&[9u16, 1, 2, 3, 0, 0, 0, 9]);
    let mut inner = buffer.view_mut(1..7).unwrap();
    let (left, mut right) = inner.split_at_mut(3).unwrap();
    Double::new(ctx())
        .unwrap()
        .launch(queue(), 8, &left, &mut right)
        .unwrap();
    assert_eq!(read(&buffer), [9, 1, 2, 3, 2, 4, 6, 9]);
}

#[test]
fn constant_memory_takes_a_small_view_of_a_large_buffer() {
    let (table, kernel) = (
        upload(&(0..8u32 << 20).collect::<Vec<_>>()),
        SumTable::new(ctx()).unwrap(),
    );
    let view = table.view(1_000_001..1_000_004).unwrap();
    assert_eq!(
        output(1, |out| kernel.launch(queue(), 1, &view, out)),
        [3_000_006]
    );
    fails(
        kernel.launch(queue(), 1, &table, &mut zeroed(1)),
        &["33554432 bytes of constant memory"],
    );
}

#[test]
fn objects_of_another_context_are_refused() {
    let other = Context::new().unwrap();
    let (mut foreign, mut own) = (Buffer::<u16>::zeroed(&other, 1).unwrap(), zeroed(1));
    fails(queue().read(&foreign), &["another context"]);
    fails(queue().fill(&mut foreign, 0), &["another context"]);
    fails(queue().write(&mut foreign, &[0]), &["another context"]);
    fails(queue().copy(&foreign, &mut own), &["another context"]);
    let kernel = Double::new(ctx()).unwrap();
    fails(
        kernel.launch(queue(), 1, &foreign, &mut own),
        &["argument `from`", "another context"],
    );
    fails(
        kernel.launch(other.queue(), 1, &own, &mut foreign),
        &["kernel `double` belongs to another"],
    );
}

#[test]
fn fill_takes_an_element_of_any_size() {
    fn check<T: ClType + PartialEq + std::fmt::Debug>(value: T, len: usize) {
        let filled = output(len + 2, |out| {
            queue().fill(&mut out.view_mut(1..=len)?, value)
        });
        assert_eq!([filled[0], filled[len + 1]], [T::zeroed(); 2]);
        assert!(filled[1..=len].iter().all(|element| *element == value));
    }
    check(7u8, 5);
    check(Double16::splat(1.5), 3);
    check([1u8, 2, 3], 100_000);
    check([5u32; 3], 9);
    check(std::array::from_fn::<u32, 64, _>(|i| i as u32), 1);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn views_behave_as_slices_do(steps in prop::collection::vec((0..4, 0..32usize, 0..32usize, 0..32usize, any::<u16>()), 1..12)) {
        let source: Vec<u16> = (100..164).collect();
        let (mut model, mut buffer, device_source) = (vec![0; 64], zeroed(64), upload(&source));
        let double = Double::new(ctx()).unwrap();
        for (operation, from, to, len, value) in steps {
            let (from, to) = (from..from + len, to..to + len);
            let (input, mut view) = (device_source.view(from.clone()).unwrap(), buffer.view_mut(to.clone()).unwrap());
            let (result, expected) = match operation {
                0 => (queue().fill(&mut view, value), vec![value; len]),
                1 => (queue().write(&mut view, &source[from.clone()]), source[from].to_vec()),
                2 => (ctx().transfer_queue().copy(&input, &mut view), source[from].to_vec()),
                _ => (double.launch(queue(), 32, &input, &mut view), source[from].iter().map(|x| 2 * x).collect()),
            };
            result.unwrap();
            model[to].copy_from_slice(&expected);
        }
        prop_assert_eq!(read(&buffer), model);
    }
}
