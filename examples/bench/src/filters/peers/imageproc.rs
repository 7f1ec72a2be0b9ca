//! imageproc as a peer, for RGBA8. It uses one core, and allocates its output.

use std::hint::black_box;

use anyhow::Result;
use cl_filters::image::{DynamicImage, GrayImage, Luma, RgbaImage};
use imageproc::filter::{box_filter, filter_clamped, median_filter, separable_filter_equal};
use imageproc::kernel::{Kernel, SOBEL_HORIZONTAL_3X3};
use imageproc::morphology::{Mask, grayscale_dilate, grayscale_erode};

use super::{Peer, PeerFrames};
use crate::filters::limit::measure_within;
use crate::filters::{Case, Job, Outcome};
use crate::timing::Timing;

pub(super) struct Imageproc;

struct FirstFrame<'a>(&'a DynamicImage);

impl Peer for Imageproc {
    fn upload<'a>(&'a self, frames: &'a [DynamicImage]) -> Result<Box<dyn PeerFrames + 'a>> {
        Ok(Box::new(FirstFrame(&frames[0])))
    }
}

impl PeerFrames for FirstFrame<'_> {
    fn filter(&mut self, job: &Job) -> Result<Vec<Outcome>> {
        let Some(frame) = self.0.as_rgba8() else {
            return Ok(Vec::new());
        };
        let (taps, matrix) = (job.case.taps(), job.case.matrix());
        let (side, radius) = (job.case.side() as u32, job.case.radius() as u32);
        let mask = Mask::square(radius as u8);
        let (timing, output) = match job.case {
            Case::Gaussian(_) => time(job, || separable_filter_equal(frame, &taps)),
            Case::Box(_) => by_planes(job, frame, |plane| box_filter(plane, radius, radius)),
            Case::Convolve(_) => time(job, || {
                filter_clamped::<_, _, u8>(frame, Kernel::new(&matrix, side, side))
            }),
            Case::SobelX => time(job, || {
                filter_clamped::<_, _, u8>(frame, SOBEL_HORIZONTAL_3X3)
            }),
            Case::Median(_) => time(job, || median_filter(frame, radius, radius)),
            Case::Dilate(_) => by_planes(job, frame, |plane| grayscale_dilate(plane, &mask)),
            Case::Erode(_) => by_planes(job, frame, |plane| grayscale_erode(plane, &mask)),
            _ => return Ok(Vec::new()),
        }?;
        Ok(vec![Outcome {
            library: "imageproc",
            method: "",
            timing,
            error: Some(job.error_of(&output)),
        }])
    }
}

fn time<T>(job: &Job, call: impl Fn() -> T) -> Result<(Timing, T)> {
    let output = call();
    let once = |_| {
        black_box(call());
        Ok(())
    };
    Ok((measure_within(job.limit, once, || Ok(()))?, output))
}

/// For the filters that take only grey. Splitting and joining the channels is not timed.
fn by_planes(
    job: &Job,
    frame: &RgbaImage,
    filter: impl Fn(&GrayImage) -> GrayImage,
) -> Result<(Timing, RgbaImage)> {
    let (width, height) = frame.dimensions();
    let planes =
        [0, 1, 2, 3].map(|c| GrayImage::from_fn(width, height, |x, y| Luma([frame[(x, y)][c]])));
    let (timing, planes) = time(job, || planes.each_ref().map(&filter))?;
    let pixel = |x, y| planes.each_ref().map(|plane| plane[(x, y)][0]).into();
    Ok((timing, RgbaImage::from_fn(width, height, pixel)))
}
