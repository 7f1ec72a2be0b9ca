//! Outputs that would land on an input, or on each other.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{self, Component, Path, PathBuf};

use super::Job;

pub(super) fn check(jobs: &[Job], in_place: bool) -> Result<(), String> {
    if !in_place {
        spares_the_inputs(jobs)?;
    }
    outputs_differ(jobs)
}

fn spares_the_inputs(jobs: &[Job]) -> Result<(), String> {
    let inputs: HashMap<_, _> = jobs
        .iter()
        .filter_map(|job| {
            let path = job.input.as_deref().unwrap_or(Path::new("/dev/stdin"));
            Some((identity(path)?, job.input_name()))
        })
        .collect();
    for output in jobs.iter().filter_map(|job| job.output.as_deref()) {
        if let Some(input) = identity(&resolve(output)).and_then(|id| inputs.get(&id)) {
            return Err(format!(
                "writing {} would overwrite the input {}: choose another output, or use --in-place for -o",
                output.display(),
                input.display()
            ));
        }
    }
    Ok(())
}

fn outputs_differ(jobs: &[Job]) -> Result<(), String> {
    let outputs = jobs
        .iter()
        .filter_map(|job| Some((resolve(job.output.as_deref()?), job)));
    let mut seen: HashMap<OsString, Vec<(PathBuf, &Job)>> = HashMap::new();
    for (output, job) in outputs {
        let folded = output.to_string_lossy().to_lowercase().into();
        let alike = seen.entry(folded).or_default();
        let blind = LazyCell::new(|| ignores_case(&output));
        if let Some((_, earlier)) = alike.iter().find(|(path, _)| *path == output || *blind) {
            return Err(format!(
                "{} and {} would both be written to {}: rename one, or give them separate runs and folders",
                earlier.input_name().display(),
                job.input_name().display(),
                job.output_name().display()
            ));
        }
        alike.push((output.clone(), job));
    }
    Ok(())
}

/// What all the names of an existing file share.
#[cfg(unix)]
fn identity(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
}

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(path).ok()
}

/// Where a path will lead, once the folders on its way have been made.
fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path::absolute(path).unwrap_or(path.to_owned()).components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    resolved
}

/// Whether the file system that `path` will be on takes `A.jpg` and `a.jpg` for one name.
fn ignores_case(path: &Path) -> bool {
    let probe = |folder: &Path| {
        let file = tempfile::Builder::new()
            .prefix(".cl-filter")
            .tempfile_in(folder)
            .ok()?;
        Some(
            folder
                .join(file.path().file_name()?.to_ascii_uppercase())
                .exists(),
        )
    };
    path.ancestors()
        .find(|folder| folder.is_dir())
        .and_then(probe)
        .unwrap_or(false)
}
