//! `cl-filters` on frames that are already on the device.

use anyhow::{Result, ensure};
use cl_filters::image::RgbaImage;
use cl_filters::{DeviceImage, Target};
use cl_runtime::Context;

use super::{Job, Outcome};
use crate::timing::{Timing, measure};

pub(super) struct DeviceFrames<'a> {
    ctx: &'a Context,
    src: Vec<DeviceImage>,
    dst: Vec<DeviceImage>,
}

impl<'a> DeviceFrames<'a> {
    pub(super) fn upload(ctx: &'a Context, frames: &[RgbaImage]) -> Result<Self> {
        let upload = || -> Result<Vec<_>> {
            frames
                .iter()
                .map(|frame| Ok(DeviceImage::upload(ctx, &frame.clone().into())?))
                .collect()
        };
        Ok(Self {
            ctx,
            src: upload()?,
            dst: upload()?,
        })
    }

    pub(super) fn copy(&mut self) -> Result<Timing> {
        let (queue, frames, Self { src, dst, .. }) = (self.ctx.queue(), self.src.len(), self);
        measure(
            |turn| Ok(queue.copy(src[turn % frames].blocks(), dst[turn % frames].blocks_mut())?),
            || Ok(queue.finish()?),
        )
    }

    pub(super) fn filter(&mut self, target: &Target, job: &Job) -> Result<Outcome> {
        let (queue, frames, Self { src, dst, .. }) = (self.ctx.queue(), self.src.len(), self);
        let mut stage = job.case.filter()?.prepare(target, src[0].layout())?;
        // Another frame's noise, so that a sample that is never written shows.
        queue.copy(src[1].blocks(), dst[0].blocks_mut())?;
        stage.run(queue, &src[0], &mut dst[0])?;
        let error = job
            .reference
            .error_of(dst[0].download(queue)?.as_bytes(), 0);
        let allowed = if job.case.is_exact() { 0.0 } else { 0.75 };
        ensure!(
            error <= allowed,
            "the {} is wrong by {error} levels",
            job.case
        );
        let timing = measure(
            |turn| Ok(stage.run(queue, &src[turn % frames], &mut dst[turn % frames])?),
            || Ok(queue.finish()?),
        )?;
        Ok(Outcome {
            library: "cl-filters",
            method: "",
            timing,
            error: Some(error),
        })
    }
}
