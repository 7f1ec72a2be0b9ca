//! The contenders that run as programs. Their times include starting up.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context as _, Result, ensure};
use cl_runtime::Device;

use super::{Contender, QUALITY, SIGMA, on_each_core};

/// Khronos's loader cuts this list short as it reads it, so a child needs the first value again.
pub(crate) const DRIVERS: &str = "OCL_ICD_FILENAMES";

/// cl-filter's flags for what every contender does.
pub(super) fn blur_and_halve() -> String {
    format!("--gaussian {SIGMA} --resize 50%")
}

pub(super) struct ClFilter {
    program: PathBuf,
    device: usize,
    drivers: Option<OsString>,
}

impl ClFilter {
    /// The one beside this program. Under `cargo run --release`, it is brought up to date first.
    pub(super) fn find(device: &Device, drivers: Option<OsString>) -> Result<Self> {
        let name = format!("cl-filter{}", env::consts::EXE_SUFFIX);
        let program = env::current_exe()?.with_file_name(name);
        let release = (!cfg!(debug_assertions)).then_some("--release");
        if let Some(cargo) = env::var_os("CARGO").filter(|_| release.is_some() || !program.exists())
        {
            // With this package too, so that the dependencies keep their features and their builds.
            let build = "build -p cl-bench -p cl-filters --bin cl-filter".split(' ');
            succeed(Command::new(cargo).args(build).args(release))?;
        }
        ensure!(
            program.exists(),
            "there is no {}: run `cargo build --release -p cl-filters`",
            program.display()
        );
        let device = Device::all()?.iter().position(|listed| listed == device);
        let device = device.context("the device has gone")?;
        Ok(Self {
            program,
            device,
            drivers,
        })
    }

    /// What `--profile` says of a run with `filters`.
    pub(super) fn profile(
        &self,
        filters: &str,
        inputs: &[PathBuf],
        folder: &Path,
    ) -> Result<String> {
        // So that the profile has no compiling in it.
        succeed(&mut self.command(filters, &inputs[..1], folder))?;
        let output = succeed(self.command(filters, inputs, folder).arg("--profile"))?;
        Ok(String::from_utf8(output.stderr)?)
    }

    fn command(&self, filters: &str, inputs: &[PathBuf], folder: &Path) -> Command {
        let device = self.device;
        let flags = format!("{filters} --quality {QUALITY} --device {device} -o");
        let mut command = Command::new(&self.program);
        command.args(inputs).args(flags.split(' ')).arg(folder);
        command.envs(self.drivers.iter().map(|list| (DRIVERS, list)));
        command
    }
}

impl Contender for ClFilter {
    fn name(&self) -> String {
        "cl-filter".into()
    }

    fn run(&self, inputs: &[PathBuf], folder: &Path) -> Result<()> {
        succeed(&mut self.command(&blur_and_halve(), inputs, folder)).map(drop)
    }
}

pub(super) struct ImageMagick {
    mogrify: &'static [&'static str],
    version: String,
}

impl ImageMagick {
    pub(super) fn find() -> Option<Self> {
        [&["magick", "mogrify"][..], &["mogrify"]]
            .into_iter()
            .find_map(|mogrify| {
                let output = succeed(Command::new(mogrify[0]).arg("-version")).ok()?;
                let text = String::from_utf8(output.stdout).ok()?;
                let words: Vec<&str> = text.split_whitespace().skip(1).take(3).collect();
                let version = words.join(" ");
                Some(Self { mogrify, version })
            })
    }
}

impl Contender for ImageMagick {
    fn name(&self) -> String {
        self.version.clone()
    }

    fn run(&self, inputs: &[PathBuf], folder: &Path) -> Result<()> {
        // `-blur` is its separable Gaussian, far faster than `-gaussian-blur`.
        let radius = (3.0 * SIGMA).ceil();
        let flags =
            format!("-blur {radius}x{SIGMA} -filter Lanczos -resize 50% -quality {QUALITY}");
        let flags =
            format!("{flags} -sampling-factor 1x1 -define jpeg:optimize-coding=false -path");
        on_each_core(inputs, |part| {
            let mut command = Command::new(self.mogrify[0]);
            command
                .args(&self.mogrify[1..])
                .args(flags.split(' '))
                .arg(folder)
                .args(part);
            succeed(command.env("MAGICK_THREAD_LIMIT", "1")).map(drop)
        })
    }
}

fn succeed(command: &mut Command) -> Result<Output> {
    let output = command.output()?;
    let (program, message) = (
        command.get_program().display(),
        String::from_utf8_lossy(&output.stderr),
    );
    ensure!(output.status.success(), "{program} failed: {message}");
    Ok(output)
}
