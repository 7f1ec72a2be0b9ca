//! The filters on RGBA8 frames that are already on the device.

mod case;
mod chart;
mod ours;
mod peers;
mod reference;
mod report;

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use cl_filters::image::{ColorType, RgbaImage};
use cl_filters::{Layout, Target};
use cl_runtime::Context;

use crate::timing::Timing;
use case::Case;
use ours::DeviceFrames;
use peers::Peer;
use reference::Reference;

/// The frames in rotation take at least this much, and their outputs as much again: far more than
/// any cache holds.
const ROTATION_BYTES: usize = 120 << 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The filters: gaussian:SIGMA, sobel, or box, convolve, median or dilate with :RADIUS
    #[arg(long, value_delimiter = ',')]
    #[arg(
        default_value = "gaussian:0.6,gaussian:3,box:2,convolve:2,sobel,median:1,median:2,dilate:2"
    )]
    filter: Vec<Case>,

    /// The frames' sizes. The peers run at the first
    #[arg(long, value_name = "WxH", value_delimiter = ',', value_parser = layout)]
    #[arg(default_value = "3840x2160,1920x1080,3841x2161,12144x6830")]
    size: Vec<Layout>,

    /// Time cl-filters alone
    #[arg(long)]
    no_peers: bool,

    /// Let cl-filters search for the fastest tiles first. Later runs find the winners in the cache
    #[arg(long)]
    search: bool,

    /// Write a chart of the first size, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

/// What each contender is given.
struct Job<'a> {
    case: Case,
    frames: &'a [RgbaImage],
    /// Of the first frame.
    reference: Reference,
}

/// How one contender did.
struct Outcome {
    library: &'static str,
    /// Which of the library's ways it was, if there are several.
    method: &'static str,
    timing: Timing,
    /// The largest difference from the reference, in levels, unless it has weights of its own.
    error: Option<f64>,
}

/// The outcomes at one size. For each filter, that of `cl-filters` is the first.
struct Results {
    layout: Layout,
    copy: Timing,
    filters: Vec<(Case, Vec<Outcome>)>,
}

pub(crate) fn run(ctx: &Context, args: &Args) -> Result<()> {
    let peers = if args.no_peers {
        Vec::new()
    } else {
        peers::for_device(ctx.device())
    };
    let target = match Target::new(ctx) {
        target if args.search => target.with_search(),
        target => target,
    };
    let first = time_size(&target, args.size[0], &args.filter, &peers)?;
    println!(
        "\n{}\n\n{}\n{}",
        first.layout,
        report::details(&first),
        report::summary(&first)
    );
    if let Some(path) = &args.chart {
        std::fs::write(path, chart::svg(ctx.device().name(), &first))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }

    let mut sizes = vec![first];
    for &layout in &args.size[1..] {
        sizes.push(time_size(&target, layout, &args.filter, &[])?);
    }
    if sizes.len() > 1 {
        println!(
            "cl-filters, picoseconds a pixel\n\n{}",
            report::per_pixel(&sizes)
        );
    }
    Ok(())
}

fn time_size(
    target: &Target,
    layout: Layout,
    cases: &[Case],
    peers: &[Box<dyn Peer>],
) -> Result<Results> {
    let count = ROTATION_BYTES.div_ceil(layout.pitch_bytes() * layout.height() as usize);
    let frames: Vec<_> = (0..count.clamp(2, 64)).map(|_| noise(layout)).collect();
    let mut on_device = DeviceFrames::upload(target.context(), &frames)?;
    let (copy, mut filters) = (on_device.copy()?, Vec::new());
    for &case in cases {
        let job = Job {
            case,
            frames: &frames,
            reference: Reference::new(case, &frames[0]),
        };
        let mut outcomes = vec![on_device.filter(target, &job)?];
        for peer in peers {
            outcomes.extend(peer.filter(&job)?);
        }
        filters.push((case, outcomes));
    }
    Ok(Results {
        layout,
        copy,
        filters,
    })
}

impl Results {
    /// The libraries that took part, `cl-filters` first.
    fn libraries(&self) -> Vec<&'static str> {
        let mut libraries = Vec::new();
        for outcome in self.filters.iter().flat_map(|(_, outcomes)| outcomes) {
            if !libraries.contains(&outcome.library) {
                libraries.push(outcome.library);
            }
        }
        libraries
    }
}

/// The timing of a library's fastest method.
fn fastest(outcomes: &[Outcome], library: &str) -> Option<Timing> {
    let own = outcomes.iter().filter(|outcome| outcome.library == library);
    own.map(|outcome| outcome.timing)
        .min_by(|a, b| a.median.total_cmp(&b.median))
}

fn noise(layout: Layout) -> RgbaImage {
    let mut frame = RgbaImage::new(layout.width(), layout.height());
    fastrand::Rng::new().fill(&mut frame);
    frame
}

fn layout(text: &str) -> Result<Layout> {
    let (width, height) = text.split_once('x').context("write it as 1920x1080")?;
    Ok(Layout::new(
        width.parse()?,
        height.parse()?,
        ColorType::Rgba8,
    )?)
}
