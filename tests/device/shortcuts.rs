//! A launch goes without checks only while the host's test proves them needless.

use std::sync::Mutex;

use cl_runtime::prelude::*;
use cl_runtime::{DiskCache, Error};

use crate::support::{ctx, fresh_context, queue, with_environment};

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Frame {
    size: Int2,
    pitch: i32,
    shift: i16,
    _pad0: [u8; 2],
}

#[cl_kernel]
fn mark(frame: Frame, out: &mut [i32]) {
    cl! {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        if (at.x < frame.size.x && at.y < frame.size.y) out[at.y * frame.pitch + at.x + frame.shift] = 1;
    }
}
const ACCESS_LINE: u32 = line!() - 3;

struct Doubts(Mutex<Vec<String>>);

impl log::Log for Doubts {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        if record.target() == "cl_runtime::checks" {
            self.0.lock().unwrap().push(record.args().to_string());
        }
    }

    fn flush(&self) {}
}

/// Launches on each side of the edge of the condition, in turn and twice.
fn cross_every_edge(ctx: &Context, doubts: &Doubts) {
    let (queue, kernel) = (ctx.queue(), Mark::new(ctx).unwrap());
    // The range's offset, the height, the shift, the view's length, and the index that faults.
    let launches = [
        (0, 3, 0, 24, None),
        (0, 3, 0, 23, Some(23)),
        (0, 3, 1, 24, Some(24)),
        (0, 3, -1, 24, Some(-1)),
        (1, 3, -10, 14, None),
        (0, 4, 0, 34, None),
        (1, 5, 0, 44, None),
        (1, 5, 0, 43, Some(43)),
    ];
    for (offset, height, shift, length, expected) in launches.repeat(2) {
        let mut whole = Buffer::<i32>::zeroed(ctx, 64).unwrap();
        let frame = Frame {
            size: Int2::from([4, height]),
            pitch: 10,
            shift,
            _pad0: [0xff; 2],
        };
        let range = NdRange::new([7, 4]).offset([0, offset]);
        let mut view = whole.view_mut(5..5 + length).unwrap();
        kernel.launch(queue, range, frame, &mut view).unwrap();
        let faulted = match queue.finish() {
            Err(Error::OutOfBounds(fault)) => Some(fault.index[0]),
            other => other.map(|()| None).unwrap(),
        };
        assert_eq!(faulted, expected);
        let all = queue.read(&whole).unwrap();
        assert!(!all[..5].contains(&1) && !all[5 + length..].contains(&1));
        assert!(expected.is_some() || all[4 + length] == 1);
    }
    // One for each launch that faults, the first time that it is seen.
    let doubts = std::mem::take(&mut *doubts.0.lock().unwrap());
    let place = format!("shortcuts.rs:{ACCESS_LINE} ");
    assert_eq!(doubts.len(), 4, "{doubts:?}");
    assert!(doubts.iter().all(|it| it.contains(&place)), "{doubts:?}");
}

#[test]
fn each_launch_is_judged_by_its_own_numbers_after_a_warm_start_too() {
    static DOUBTS: Doubts = Doubts(Mutex::new(Vec::new()));
    with_environment(&[], || {
        log::set_logger(&DOUBTS).unwrap();
        log::set_max_level(log::LevelFilter::Debug);
        let folder = tempfile::tempdir().unwrap();
        for _start in ["cold", "warm"] {
            cross_every_edge(&fresh_context(DiskCache::at(folder.path())), &DOUBTS);
        }
    });
}

#[cl_kernel]
fn paint(image: &mut Image2d<Float4>) {
    cl! { write_imagef(image, (int2)(get_global_id(0), get_global_id(1)), 1.0f); }
}

#[test]
fn an_image_is_judged_by_its_own_size() {
    let paint = Paint::new(ctx()).unwrap();
    for (size, fits) in [
        ([5, 3], true),
        ([4, 3], false),
        ([5, 2], false),
        ([3, 5], false),
    ] {
        let mut image = Image2d::<Float4>::zeroed(ctx(), size).unwrap();
        paint.launch(queue(), [5, 3], &mut image).unwrap();
        match queue().read_image(&image) {
            Ok(pixels) => assert!(fits && pixels == [Float4::from([1.0; 4]); 15]),
            Err(error) => assert!(!fits && matches!(error, Error::OutOfBounds(_))),
        }
    }
}
