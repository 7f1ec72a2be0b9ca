//! Which file goes where. It is all settled, and checked, before anything is written.

mod clashes;
mod scan;

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{self, Path, PathBuf};

use cl_filters::file::{Format, Output};

use crate::args::Args;
use crate::console::Console;
use crate::exit::Failure;
use scan::Found;

pub(crate) struct Plan {
    pub(crate) jobs: Vec<Job>,
    /// The inputs left out because their outputs exist.
    pub(crate) skipped: usize,
    /// The output, if it is a folder.
    folder: Option<PathBuf>,
}

pub(crate) struct Job {
    /// `None` is standard input.
    pub(crate) input: Option<PathBuf>,
    /// `None` is standard output.
    pub(crate) output: Option<PathBuf>,
    /// `None` is the format that the input turns out to be in.
    pub(crate) format: Option<Format>,
}

impl Job {
    pub(crate) fn input_name(&self) -> &Path {
        self.input.as_deref().unwrap_or(Path::new("standard input"))
    }

    pub(crate) fn output_name(&self) -> &Path {
        self.output
            .as_deref()
            .unwrap_or(Path::new("standard output"))
    }
}

impl Plan {
    /// Makes the output folder, so that a failure to is said once and not for each file.
    pub(crate) fn make_folder(&self) -> Result<(), Failure> {
        self.folder
            .as_deref()
            .map_or(Ok(()), make_folder)
            .map_err(Failure::other)
    }

    /// Makes the subfolder that mirrors an input's.
    pub(crate) fn make_subfolder(&self, output: &Path) -> Result<(), String> {
        let parent = output.parent().filter(|_| self.folder.is_some());
        parent.map_or(Ok(()), make_folder)
    }
}

fn make_folder(folder: &Path) -> Result<(), String> {
    fs::create_dir_all(folder)
        .map_err(|error| format!("cannot make the folder {}: {error}", folder.display()))
}

pub(crate) fn make(args: &Args, console: &Console) -> Result<Plan, Failure> {
    let is_batch = args.inputs.len() > 1 || args.inputs.iter().any(|input| input.is_dir());
    let output = args.output.as_deref();
    let folder = output.filter(|output| is_folder(output, is_batch));
    if args.inputs.iter().any(|input| is_pipe(input)) && (folder.is_some() || args.in_place) {
        return Err(Failure::usage(
            "standard input has no name: give it alone, with a file or - as the output",
        ));
    }
    let mut jobs = match (output, folder) {
        (Some(output), None) if is_batch => {
            return Err(Failure::usage(format!(
                "several inputs cannot all go to {}: give -o a folder",
                output.display()
            )));
        }
        (Some(output), None) => vec![single(&args.inputs[0], output, args.format)?],
        _ => {
            let found = scan::inputs(&args.inputs, args.recursive, folder, console)?;
            let job = |found| in_batch(found, folder, args.format);
            found.into_iter().map(job).collect()
        }
    };
    clashes::check(&jobs, args.in_place).map_err(Failure::other)?;

    let may_be_jpeg = |job: &Job| job.format.is_none_or(|format| format == Format::Jpeg);
    if args.quality.is_some() && !jobs.iter().any(may_be_jpeg) {
        console.note("--quality applies to JPEG alone, and no output is one");
    }

    let planned = jobs.len();
    if args.skip_existing {
        jobs.retain(|job| !job.output.as_deref().is_some_and(Path::is_file));
    }
    Ok(Plan {
        skipped: planned - jobs.len(),
        jobs,
        folder: folder.map(Path::to_owned),
    })
}

fn is_pipe(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn is_folder(output: &Path, is_batch: bool) -> bool {
    let is_like_a_file = Format::from_path(output).is_some() || output.is_file();
    let has_slash = output.to_string_lossy().ends_with(path::is_separator);
    !is_pipe(output) && (output.is_dir() || has_slash || is_batch && !is_like_a_file)
}

fn single(input: &Path, output: &Path, format: Option<Format>) -> Result<Job, Failure> {
    let unless_pipe = |path: &Path| (!is_pipe(path)).then(|| path.to_owned());
    let job = Job {
        input: unless_pipe(input),
        output: unless_pipe(output),
        format: format.or(Format::from_path(output)),
    };
    if job.input.is_none() && io::stdin().is_terminal() {
        return Err(Failure::usage(
            "standard input is a terminal: pipe an image in",
        ));
    }
    if job.output.is_none() && io::stdout().is_terminal() {
        return Err(Failure::usage(
            "standard output is a terminal: redirect it, or give -o a file",
        ));
    }
    match (format, Format::from_path(output)) {
        (Some(asked), Some(named)) if asked != named => Err(Failure::usage(format!(
            "{} names a {named} file, but --format asks for {asked}",
            output.display()
        ))),
        (None, None) if job.output.is_some() => Output::new(output).map(|_| job).map_err(|error| {
            Failure::usage(format!(
                "{error}; add --format, or end a folder's name with /"
            ))
        }),
        _ => Ok(job),
    }
}

/// The job that writes into `folder` or, without one, over the input.
fn in_batch(found: Found, folder: Option<&Path>, format: Option<Format>) -> Job {
    let Some(folder) = folder else {
        return Job {
            output: Some(found.path.clone()),
            input: Some(found.path),
            format: None,
        };
    };
    let named = Format::from_path(&found.name);
    let format = format.or(named).or_else(|| scan::format_of(&found.path));
    let mut output = folder.join(&found.name);
    match format {
        Some(format) if named.is_none() => {
            output
                .as_mut_os_string()
                .push(format!(".{}", format.extension()));
        }
        Some(format) if named != Some(format) => {
            output.set_extension(format.extension());
        }
        _ => {}
    }
    Job {
        input: Some(found.path),
        output: Some(output),
        format,
    }
}
