//! `cl-filter`: filters image files on OpenCL devices.

mod args;
mod batch;
mod console;
mod devices;
mod exit;
mod filters;
mod matrix;
mod plan;

use std::io::{self, Write};
use std::process::ExitCode;

use cl_runtime::Device;

use args::Args;
use console::Console;
use devices::Pool;
use exit::Failure;
use filters::Filters;

fn main() -> ExitCode {
    let console = Console::new();
    match run(&console) {
        Ok(status) => status,
        Err(failure) => {
            console.say(&failure.message);
            ExitCode::from(failure.status)
        }
    }
}

fn run(console: &Console) -> Result<ExitCode, Failure> {
    let (args, matches) = args::parse()?;
    if let Some(shell) = args.completions {
        return print(args::completions(shell).as_bytes());
    }
    if args.list_devices {
        return list_devices(&args);
    }
    let filters = Filters::from_matches(&matches, console).map_err(Failure::usage)?;
    let plan = plan::make(&args, console)?;
    exit::defer_interrupts();
    // Converting needs no OpenCL at all.
    let pool = if filters.pipeline.is_empty() || plan.jobs.is_empty() {
        None
    } else {
        let chosen = devices::select(&args.device).map_err(Failure::other)?;
        Some(Pool::start(chosen, &filters.pipeline, args.limits()).map_err(Failure::other)?)
    };
    plan.make_folder()?;
    let succeeded = batch::run(&args, &plan, &filters, pool.as_ref(), console);
    let status = u8::from(!succeeded);
    if pool.is_some_and(|pool| !pool.shut_down()) {
        exit::at_once(status);
    }
    Ok(status.into())
}

fn list_devices(args: &Args) -> Result<ExitCode, Failure> {
    let chosen = devices::select(&args.device);
    let mut list = String::new();
    for (index, device) in Device::all().map_err(Failure::other)?.iter().enumerate() {
        let is_chosen = chosen.as_ref().is_ok_and(|chosen| chosen.contains(device));
        list += &format!("{} {index}: {device}\n", if is_chosen { '*' } else { ' ' });
    }
    let status = print(list.as_bytes())?;
    chosen.map(|_| status).map_err(Failure::other)
}

fn print(text: &[u8]) -> Result<ExitCode, Failure> {
    match io::stdout().write_all(text) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::other(format!(
            "cannot write standard output: {error}"
        ))),
        _ => Ok(ExitCode::SUCCESS),
    }
}
