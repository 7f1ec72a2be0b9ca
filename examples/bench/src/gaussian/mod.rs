//! The Gaussian blur on RGBA8 frames that are already on the device.

mod peers;
mod reference;

use anyhow::{Context as _, Result, ensure};
use cl_filters::image::{ColorType, RgbaImage};
use cl_filters::{DeviceImage, Filter, Gaussian, Layout, Target};
use cl_runtime::Context;

use crate::table::Table;
use crate::timing::{Timing, measure};
use peers::Peer;
use reference::Reference;

/// Pairs of frames in rotation: at 4K, far more than any cache holds.
const FRAMES: usize = 4;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The frames' sizes
    #[arg(long, value_name = "WxH", value_delimiter = ',', value_parser = layout)]
    #[arg(default_value = "3840x2160,3841x2161")]
    size: Vec<Layout>,

    /// The standard deviations, up to 1000
    #[arg(long, value_delimiter = ',', value_parser = sigma, default_value = "0.6,3")]
    sigma: Vec<f64>,
}

/// What each contender is given.
struct Case<'a> {
    frames: &'a [RgbaImage],
    sigma: f64,
    weights: Vec<f64>,
    /// The first frame, blurred.
    reference: Reference,
}

/// How one contender did.
struct Outcome {
    name: &'static str,
    timing: Timing,
    /// The largest difference from the reference, in levels, unless it has weights of its own.
    error: Option<f32>,
}

pub(crate) fn run(ctx: &Context, args: &Args) -> Result<()> {
    let peer = Peer::for_device(ctx.device())
        .inspect_err(|why| println!("No peer: {why}."))
        .ok();
    for &layout in &args.size {
        let frames: Vec<_> = (0..FRAMES).map(|_| noise(layout)).collect();
        let mut on_device = DeviceFrames::upload(ctx, layout, &frames)?;
        let mut table = Table::new(
            &["Filter", "By"],
            &["µs", "Spread", "÷ cl-filters", "Error, levels"],
        );
        let copy = on_device.copy(ctx)?;
        table.row(&[
            &"copy",
            &"the driver",
            &copy,
            &percent(copy.spread),
            &"",
            &"",
        ]);

        for &sigma in &args.sigma {
            let weights = reference::weights(sigma, (3.0 * sigma).ceil() as usize);
            let filter = format!("{0}×{0}, σ {sigma}", weights.len());
            let reference = Reference::new(&frames[0], &weights);
            let case = Case {
                frames: &frames,
                sigma,
                weights,
                reference,
            };
            let mut outcomes = vec![on_device.blur(ctx, &case)?];
            if let Some(peer) = &peer {
                outcomes.extend(peer.blur(&case)?);
            }
            for Outcome {
                name,
                timing,
                error,
            } in &outcomes
            {
                let ratio = format!("{:.2}", timing.median / outcomes[0].timing.median);
                let spread = percent(timing.spread);
                let error = error.map_or("own weights".into(), |error| format!("{error:.2}"));
                table.row(&[&filter, name, timing, &spread, &ratio, &error]);
            }
        }
        println!("\n{layout}\n\n{table}");
    }
    Ok(())
}

struct DeviceFrames {
    src: Vec<DeviceImage>,
    dst: Vec<DeviceImage>,
}

impl DeviceFrames {
    fn upload(ctx: &Context, layout: Layout, frames: &[RgbaImage]) -> Result<Self> {
        let src = frames
            .iter()
            .map(|frame| DeviceImage::upload(ctx, &frame.clone().into()));
        let dst = frames.iter().map(|_| DeviceImage::zeroed(ctx, layout));
        Ok(Self {
            src: src.collect::<Result<_, _>>()?,
            dst: dst.collect::<Result<_, _>>()?,
        })
    }

    fn copy(&mut self, ctx: &Context) -> Result<Timing> {
        let (queue, Self { src, dst }) = (ctx.queue(), self);
        measure(
            |turn| Ok(queue.copy(src[turn % FRAMES].blocks(), dst[turn % FRAMES].blocks_mut())?),
            || Ok(queue.finish()?),
        )
    }

    fn blur(&mut self, ctx: &Context, case: &Case) -> Result<Outcome> {
        let (queue, Self { src, dst }) = (ctx.queue(), self);
        let mut stage = Gaussian::new(case.sigma)?.prepare(&Target::new(ctx), src[0].layout())?;
        // Another frame's noise, so that a sample that is never written shows.
        queue.copy(src[1].blocks(), dst[0].blocks_mut())?;
        stage.run(queue, &src[0], &mut dst[0])?;
        let error = case.reference.error_of(dst[0].download(queue)?.as_bytes());
        ensure!(
            error < 1.0,
            "the blur of sigma {} is wrong by {error} levels",
            case.sigma
        );
        let timing = measure(
            |turn| Ok(stage.run(queue, &src[turn % FRAMES], &mut dst[turn % FRAMES])?),
            || Ok(queue.finish()?),
        )?;
        Ok(Outcome {
            name: "cl-filters",
            timing,
            error: Some(error),
        })
    }
}

fn noise(layout: Layout) -> RgbaImage {
    let mut frame = RgbaImage::new(layout.width(), layout.height());
    fastrand::Rng::new().fill(&mut frame);
    frame
}

fn percent(fraction: f64) -> String {
    format!("{:.0}%", 100.0 * fraction)
}

fn layout(text: &str) -> Result<Layout> {
    let (width, height) = text.split_once('x').context("write it as 1920x1080")?;
    Ok(Layout::new(
        width.parse()?,
        height.parse()?,
        ColorType::Rgba8,
    )?)
}

fn sigma(text: &str) -> Result<f64> {
    let sigma = text.parse()?;
    ensure!(
        sigma > 0.0 && sigma <= 1000.0,
        "it must be above 0, and at most 1000"
    );
    Ok(sigma)
}
