//! Benchmarks, one to a subcommand. Each checks its output, then times it beside its peers.

mod algorithms;
mod backlog;
mod batch;
mod builds;
mod checks;
mod cuda;
mod filters;
mod functions;
mod host;
mod npp;
mod soak;
mod table;
mod timing;

use cl_runtime::{Context, Device};
use clap::{Parser, Subcommand};

/// Benchmarks, beside the peers in the same run.
#[derive(Parser)]
struct Args {
    /// An index, `gpu`, `cpu`, or part of a name [default: CL_DEVICE, or the best device]
    #[arg(long, global = true)]
    device: Option<String>,

    #[command(subcommand)]
    benchmark: Benchmark,
}

#[derive(Subcommand)]
enum Benchmark {
    /// `filters`, and then `host`
    Speed(filters::Args),
    /// Launches, ranges, transfers and short-lived buffers, beside the bare C calls
    Host,
    /// Kernels with and without bounds checks, and the cost of reporting faults
    Checks(checks::Args),
    /// The same kernels under the sanitizer, beside Oclgrind's race detector
    Sanitizer(checks::sanitizer::Args),
    /// Three kernels made of device functions, beside the same written out
    Functions(functions::Args),
    /// cl-filter on a folder of JPEGs, beside ImageMagick and libvips
    Batch(batch::Args),
    /// Starting a program: cold, from the driver's cache, and from the disk cache; large kernels
    Builds,
    /// A million launches from eight threads on two queues, with the memory in use
    Soak(soak::Args),
    /// Many checked launches with no wait between them: their time and their memory
    Backlog(backlog::Args),
    /// The image filters, beside a copy, OpenCV, and NPP or imageproc
    Filters(filters::Args),
    /// Sorts, scans and reductions, beside CUB or rayon
    Algorithms(algorithms::Args),
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let drivers = std::env::var_os(batch::DRIVERS);
    let device = args
        .device
        .as_deref()
        .map_or_else(Device::best, Device::select)?;
    println!("Device: {device}, driver {}", device.driver_version());
    if cfg!(debug_assertions) {
        println!("This is a debug build: add --release before quoting any figure.");
    }
    let ctx = Context::from_device(&device)?;
    match args.benchmark {
        Benchmark::Speed(args) => filters::run(&ctx, &args).and_then(|()| host::run(&ctx)),
        Benchmark::Host => host::run(&ctx),
        Benchmark::Batch(args) => batch::run(&device, drivers, &args),
        Benchmark::Builds => builds::run(&ctx),
        Benchmark::Checks(args) => checks::run(&ctx, &args),
        Benchmark::Sanitizer(args) => checks::sanitizer::run(&ctx, &args),
        Benchmark::Backlog(args) => backlog::run(&ctx, &args),
        Benchmark::Functions(args) => functions::run(&ctx, &args),
        Benchmark::Soak(args) => soak::run(&ctx, &args),
        Benchmark::Algorithms(args) => algorithms::run(&ctx, &args),
        Benchmark::Filters(args) => filters::run(&ctx, &args),
    }
}
