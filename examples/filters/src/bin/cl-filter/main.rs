//! `cl-filter`: filters an image file on an OpenCL device.

mod args;

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use cl_filters::image::DynamicImage;
use cl_filters::{DeviceImage, Pipeline, Target, file};
use cl_runtime::{Context, Device};
use clap::Parser;
use clap::error::ErrorKind;

use args::Args;

fn main() -> ExitCode {
    let args = match Args::try_parse() {
        Ok(args) => args,
        Err(error) => return usage_error(&error),
    };
    let result = match (&args.input, &args.output) {
        (Some(input), Some(output)) => filter_file(&args, input, output),
        _ => list_devices(&args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report(&error.to_string());
            ExitCode::FAILURE
        }
    }
}

fn filter_file(args: &Args, input: &Path, output: &Path) -> Result<(), Box<dyn Error>> {
    let destination = file::Output::new(output)?;
    let mut picture = file::read(input)?;
    if let Some(pipeline) = args.pipeline() {
        picture.image = filter(&device(args)?, &pipeline, picture.image)
            .map_err(|error| format!("cannot filter {}: {error}", input.display()))?;
    }
    for change in destination.write(&picture)? {
        report(&format!("note: {}: {change}", output.display()));
    }
    Ok(())
}

fn filter(
    device: &Device,
    pipeline: &Pipeline,
    image: DynamicImage,
) -> cl_filters::Result<DynamicImage> {
    let ctx = Context::from_device(device)?;
    let uploaded = DeviceImage::upload(&ctx, &image)?;
    drop(image);
    pipeline
        .apply(&Target::new(&ctx), uploaded)?
        .download(ctx.queue())
}

fn device(args: &Args) -> cl_runtime::Result<Device> {
    args.device
        .as_deref()
        .map_or_else(Device::best, Device::select)
}

fn list_devices(args: &Args) -> Result<(), Box<dyn Error>> {
    let chosen = device(args);
    let mut list = String::new();
    for (index, device) in Device::all()?.iter().enumerate() {
        let mark = if chosen.as_ref().is_ok_and(|chosen| chosen == device) {
            '*'
        } else {
            ' '
        };
        list += &format!("{mark} {index}: {device}\n");
    }
    match io::stdout().write_all(list.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot print the devices: {error}").into())
        }
        _ => Ok(chosen.map(drop)?),
    }
}

/// Prints help as clap does, and a mistake as one line like any other error.
fn usage_error(error: &clap::Error) -> ExitCode {
    if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        error.exit();
    }
    let text = error.to_string();
    let paragraphs = text.trim_start_matches("error: ").split("\n\n");
    let mistake: Vec<&str> = paragraphs
        .take_while(|paragraph| !paragraph.starts_with("Usage") && !paragraph.starts_with("For "))
        .map(str::trim)
        .collect();
    report(&format!("{} (see --help)", mistake.join("; ")));
    ExitCode::from(2)
}

/// Prints one line. Unlike `eprintln!`, it does not panic if nobody is listening.
fn report(message: &str) {
    let lines: Vec<&str> = message.lines().map(str::trim).collect();
    let _ = writeln!(io::stderr(), "cl-filter: {}", lines.join(" "));
}
