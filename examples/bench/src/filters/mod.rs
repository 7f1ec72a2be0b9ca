//! The filters on frames that are already on the device.

mod case;
mod chart;
mod definition;
mod frame;
mod limit;
mod ours;
mod peers;
mod reference;
mod report;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result};
use cl_filters::image::ColorType;
use cl_filters::{Layout, Target};
use cl_runtime::Context;

use crate::timing::Timing;
use case::Case;
use definition::Input;
use ours::DeviceFrames;
use peers::Peer;
use reference::Reference;

/// The frames in rotation take at least this much, and their outputs as much again: far more than
/// any cache holds.
const ROTATION_BYTES: usize = 120 << 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(long, value_delimiter = ',', help = format!("The filters: {}", case::SYNTAX))]
    #[arg(
        default_value = "gaussian:0.6,gaussian:3,box:2,convolve:2,sobel,median:1,median:2,dilate:2"
    )]
    filter: Vec<Case>,

    /// Time every filter that a peer has, at radii 1 to 7 and 15, at the first size
    #[arg(long, conflicts_with = "filter")]
    all: bool,

    /// The frames' colour types: l, rgb or rgba with 8 or 16, rgb32f or rgba32f
    #[arg(long, value_delimiter = ',', value_parser = frame::color, default_value = "rgba8")]
    #[arg(default_values_if("all", "true", ["l8", "rgb8", "rgba8", "rgba16", "rgba32f"]))]
    color: Vec<ColorType>,

    /// About the most seconds to spend on timing one method. A slower one is called twice
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "2")]
    limit: Duration,

    /// The frames' sizes. The peers run at the first
    #[arg(long, value_name = "WxH", value_delimiter = ',', value_parser = size)]
    #[arg(default_value = "3840x2160,1920x1080,3841x2161,12144x6830")]
    size: Vec<(u32, u32)>,

    /// Time cl-filters alone
    #[arg(long)]
    no_peers: bool,

    /// Let cl-filters search for the fastest tiles first. Later runs find the winners in the cache
    #[arg(long)]
    search: bool,

    /// Write a chart of the first size and colour type, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

/// What each contender is given.
struct Job {
    case: Case,
    input: Layout,
    output: Layout,
    /// See [`limit::measure_within`].
    limit: Duration,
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
    let (cases, sizes) = if args.all {
        (Case::all(), &args.size[..1])
    } else {
        (args.filter.clone(), &args.size[..])
    };
    let (mut chart, mut colors) = (args.chart.as_ref(), Vec::new());
    for &color in &args.color {
        let time = |(width, height), peers| {
            let layout = Layout::new(width, height, color)?;
            time_size(&target, layout, &cases, peers, args.limit)
        };
        let first = time(sizes[0], &peers)?;
        println!(
            "\n{}\n\n{}\n{}",
            first.layout,
            report::details(&first),
            report::summary(&first)
        );
        if let Some(path) = chart.take() {
            std::fs::write(path, chart::svg(ctx.device().name(), &first))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }

        if args.all {
            println!("{}", report::by_radius(&first));
        }

        let mut results = vec![first];
        for &size in &sizes[1..] {
            results.push(time(size, &[])?);
        }
        if results.len() > 1 {
            println!(
                "cl-filters, picoseconds a pixel\n\n{}",
                report::per_pixel(&results)
            );
        }
        colors.push(results.swap_remove(0));
    }
    if colors.len() > 1 && !peers.is_empty() {
        println!("{}", report::by_color(&colors));
    }
    Ok(())
}

fn time_size(
    target: &Target,
    layout: Layout,
    cases: &[Case],
    peers: &[Box<dyn Peer>],
    limit: Duration,
) -> Result<Results> {
    let count = ROTATION_BYTES.div_ceil(layout.pitch_bytes() * layout.height() as usize);
    let frames = Vec::from_iter((0..count.clamp(2, 64)).map(|_| frame::noise(layout)));
    let on_device = DeviceFrames::upload(target.context(), &frames)?;
    let peers = peers.iter().map(|peer| peer.upload(&frames));
    let mut peers = peers.collect::<Result<Vec<_>>>()?;
    let (copy, first, mut filters) = (on_device.copy()?, Input::new(&frames[0])?, Vec::new());
    for &case in cases {
        let output = case.output(layout)?;
        let job = Job {
            case,
            input: layout,
            output,
            limit,
            reference: Reference::new(case, &first, output),
        };
        let mut outcomes = vec![on_device.filter(target, &job)?];
        for peer in &mut peers {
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

fn size(text: &str) -> Result<(u32, u32)> {
    let (width, height) = text.split_once('x').context("write it as 1920x1080")?;
    Ok((width.parse()?, height.parse()?))
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}
