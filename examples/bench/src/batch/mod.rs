//! A folder of photographs, blurred and halved: `cl-filter` beside ImageMagick and libvips.

mod clock;
mod photos;
mod programs;
mod vips;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use cl_filters::file;
use cl_runtime::Device;

use crate::table::Table;
use clock::Times;
pub(crate) use programs::DRIVERS;
use programs::{ClFilter, ImageMagick, blur_and_halve};
use vips::Vips;

const SIGMA: f64 = 2.0;
const QUALITY: u8 = 90;
/// A chain that is only profiled, to show whether the codecs or the device set its pace.
const HEAVY_FILTERS: &str = "--bilateral --rotate 10 --equalize";
const RUNS: usize = 3;
/// A contender that has taken this long is not run again.
const PATIENCE_SECONDS: f64 = 60.0;
/// Results that agree less well than this with cl-filter's are not of the same work.
const LEAST_PSNR: f64 = 35.0;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many JPEG files
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    files: u32,

    /// Their width; the height is three quarters of it
    #[arg(long, default_value_t = 4000, value_parser = clap::value_parser!(u32).range(8..))]
    width: u32,

    /// Leave out ImageMagick, which takes minutes
    #[arg(long)]
    no_imagemagick: bool,
}

trait Contender {
    fn name(&self) -> String;

    /// Blurs and halves each input into a file of the same name in `folder`, on all cores.
    fn run(&self, inputs: &[PathBuf], folder: &Path) -> Result<()>;
}

pub(crate) fn run(device: &Device, drivers: Option<OsString>, args: &Args) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let ours = ClFilter::find(device, drivers)?;
    let inputs = photos::make(scratch.path(), args.files, args.width)?;
    println!(
        "{} JPEGs of {}×{}, {:.1} MB each: Gaussian σ {SIGMA}, Lanczos to 50%, quality {QUALITY}; {} cores\n",
        args.files,
        args.width,
        photos::height(args.width),
        megabytes(&inputs)? / f64::from(args.files),
        cores()
    );
    let peers = peers(args);
    let contenders = [&ours as &dyn Contender]
        .into_iter()
        .chain(peers.iter().map(|peer| &**peer));

    let (reference, mut entries) = (scratch.path().join("0"), Vec::new());
    for (index, contender) in contenders.enumerate() {
        let folder = scratch.path().join(index.to_string());
        fs::create_dir(&folder)?;
        entries.push(Entry {
            psnr: check(contender, &inputs[0], &folder, &reference)?,
            contender,
            folder,
            runs: Vec::new(),
        });
    }
    // In turns, so that a busy spell on the machine falls on all alike.
    for _ in 0..RUNS {
        for entry in &mut entries {
            entry.time(&inputs)?;
        }
    }
    println!("{}", table(&entries, &inputs)?);
    for filters in [&blur_and_halve(), HEAVY_FILTERS] {
        let profile = ours.profile(filters, &inputs, &reference)?;
        println!("cl-filter {filters}\n{profile}");
    }
    Ok(())
}

/// A contender and its results.
struct Entry<'a> {
    contender: &'a dyn Contender,
    folder: PathBuf,
    psnr: f64,
    runs: Vec<Times>,
}

impl Entry<'_> {
    fn time(&mut self, inputs: &[PathBuf]) -> Result<()> {
        if self.runs.iter().map(|run| run.wall).sum::<f64>() < PATIENCE_SECONDS {
            fs::remove_dir_all(&self.folder)?;
            fs::create_dir(&self.folder)?;
            let run = Times::of(|| self.contender.run(inputs, &self.folder))?;
            self.runs.push(run);
        }
        Ok(())
    }
}

/// The first entry is ours.
fn table(entries: &[Entry], inputs: &[PathBuf]) -> Result<Table> {
    let figures = [
        "Seconds",
        "× ours",
        "CPU seconds",
        "× ours",
        "MB written",
        "PSNR, dB",
    ];
    let mut table = Table::new(&["Program"], &figures);
    let ours = Times::median(&entries[0].runs);
    for entry in entries {
        let Times { wall, cpu } = Times::median(&entry.runs);
        let outputs = inputs.iter().map(|input| output(input, &entry.folder));
        table.row(&[
            &entry.contender.name(),
            &format!("{wall:.2}"),
            &format!("{:.2}", wall / ours.wall),
            &format!("{cpu:.2}"),
            &format!("{:.2}", cpu / ours.cpu),
            &format!("{:.1}", megabytes(&outputs.collect::<Vec<_>>())?),
            &format!("{:.1}", entry.psnr).replace("inf", ""),
        ]);
    }
    Ok(table)
}

fn peers(args: &Args) -> Vec<Box<dyn Contender>> {
    let mut peers: Vec<Box<dyn Contender>> = Vec::new();
    match Vips::load() {
        Ok(settings) => peers.extend(settings.map(|vips| Box::new(vips) as _)),
        Err(error) => println!("No libvips ({error}): install libvips42 or the like.\n"),
    }
    match (!args.no_imagemagick).then(ImageMagick::find) {
        Some(Some(magick)) => peers.push(Box::new(magick)),
        Some(None) => println!("No ImageMagick: install imagemagick.\n"),
        None => {}
    }
    peers
}

/// Runs one file, which also warms the caches, and returns the result's PSNR against ours.
fn check(contender: &dyn Contender, input: &Path, folder: &Path, ours: &Path) -> Result<f64> {
    let name = contender.name();
    contender
        .run(&[input.to_owned()], folder)
        .context(name.clone())?;
    let [theirs, ours] = [folder, ours].map(|folder| file::read(output(input, folder)));
    let (theirs, ours) = (theirs?.image.into_rgb8(), ours?.image.into_rgb8());
    ensure!(
        theirs.dimensions() == ours.dimensions(),
        "{name} made another size"
    );
    let squares = theirs
        .iter()
        .zip(ours.iter())
        .map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2));
    let psnr = 10.0 * (255.0 * 255.0 * ours.len() as f64 / squares.sum::<f64>()).log10();
    ensure!(
        psnr >= LEAST_PSNR,
        "{name} differs from cl-filter: {psnr:.1} dB"
    );
    Ok(psnr)
}

/// Gives each core an equal part of the files, which suits the peers better than their own threads.
fn on_each_core(inputs: &[PathBuf], work: impl Fn(&[PathBuf]) -> Result<()> + Sync) -> Result<()> {
    let parts = inputs.chunks(inputs.len().div_ceil(cores()));
    std::thread::scope(|scope| {
        let threads: Vec<_> = parts.map(|part| scope.spawn(|| work(part))).collect();
        threads
            .into_iter()
            .try_for_each(|thread| thread.join().expect("no part panics"))
    })
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn output(input: &Path, folder: &Path) -> PathBuf {
    folder.join(input.file_name().unwrap_or_default())
}

fn megabytes(files: &[PathBuf]) -> Result<f64> {
    let sizes = files
        .iter()
        .map(|file| Ok(fs::metadata(file)?.len() as f64 / 1e6));
    sizes.sum()
}
