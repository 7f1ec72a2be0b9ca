//! imageproc as a peer. It uses one core, and allocates its output.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use cl_filters::image::{GrayImage, Luma, RgbaImage};
use imageproc::filter::{box_filter, filter_clamped, median_filter, separable_filter_equal};
use imageproc::kernel::{Kernel, SOBEL_HORIZONTAL_3X3};
use imageproc::morphology::{Mask, grayscale_dilate};

use super::Peer;
use crate::filters::{Case, Job, Outcome};
use crate::timing::Timing;

/// A call can take seconds.
const CALLS: usize = 3;

pub(super) struct Imageproc;

impl Peer for Imageproc {
    fn filter(&self, job: &Job) -> Result<Vec<Outcome>> {
        let (frame, taps, matrix) = (&job.frames[0], job.case.taps(), job.case.matrix());
        let (side, radius) = (job.case.side() as u32, job.case.radius() as u32);
        let (timing, output) = match job.case {
            Case::Gaussian(_) => time(|| separable_filter_equal(frame, &taps)),
            Case::Box(_) => by_planes(frame, |plane| box_filter(plane, radius, radius)),
            Case::Convolve(_) => {
                time(|| filter_clamped::<_, _, u8>(frame, Kernel::new(&matrix, side, side)))
            }
            Case::SobelX => time(|| filter_clamped::<_, _, u8>(frame, SOBEL_HORIZONTAL_3X3)),
            Case::Median(_) => time(|| median_filter(frame, radius, radius)),
            Case::Dilate(_) => by_planes(frame, |plane| {
                grayscale_dilate(plane, &Mask::square(radius as u8))
            }),
        };
        Ok(vec![Outcome {
            library: "imageproc",
            method: "",
            timing,
            error: Some(job.error_of(&output)),
        }])
    }
}

fn time<T>(call: impl Fn() -> T) -> (Timing, T) {
    let output = call();
    let once = |_| {
        let start = Instant::now();
        black_box(call());
        start.elapsed().as_secs_f64() * 1e6
    };
    (Timing::of((0..CALLS).map(once).collect()), output)
}

/// For the filters that take only grey. Splitting and joining the channels is not timed.
fn by_planes(frame: &RgbaImage, filter: impl Fn(&GrayImage) -> GrayImage) -> (Timing, RgbaImage) {
    let (width, height) = frame.dimensions();
    let planes =
        [0, 1, 2, 3].map(|c| GrayImage::from_fn(width, height, |x, y| Luma([frame[(x, y)][c]])));
    let (timing, planes) = time(|| planes.each_ref().map(&filter));
    let pixel = |x, y| planes.each_ref().map(|plane| plane[(x, y)][0]).into();
    (timing, RgbaImage::from_fn(width, height, pixel))
}
