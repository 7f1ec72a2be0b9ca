//! Runs Clang (`CLANG`, or else `clang`) for a 64-bit SPIR device.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};
use cl_syntax::{Device, Input, Version};

/// Clang, set to one standard.
#[derive(Clone, Debug)]
pub struct Clang {
    /// The first line of `--version`.
    pub version: String,
    /// The device that Clang compiles for, as the front end describes one.
    pub device: Device,
    /// `-cl-std`.
    pub standard: Version,
}

impl Clang {
    /// Asks Clang about itself.
    ///
    /// # Errors
    /// It is not installed.
    pub fn new(standard: Version) -> Result<Self> {
        let mut clang = Self {
            version: String::new(),
            device: Device::default(),
            standard,
        };
        let ask = |options: &[&str]| clang.output(&Input::default(), &[], options);
        let (version, macros) = (ask(&["--version"])?, ask(&["-E", "-dM"])?);
        clang.version = version.lines().next().unwrap_or_default().to_owned();
        let names = || {
            macros
                .lines()
                .filter_map(|line| line.split(' ').nth(1))
                .map(str::to_owned)
        };
        clang.device.version = standard;
        clang.device.extensions = names().filter(|name| name.starts_with("cl_")).collect();
        clang.device.features = names()
            .filter(|name| name.starts_with("__opencl_c_"))
            .collect();
        Ok(clang)
    }

    /// Clang's first error in a program, if it has one. Verdicts are kept on disk.
    ///
    /// # Errors
    /// Clang cannot be run.
    pub fn first_error(&self, input: &Input, folders: &[PathBuf]) -> Result<Option<String>> {
        let mut hasher = DefaultHasher::new();
        (
            &self.version,
            self.standard,
            &input.sources,
            &input.defines,
            folders,
        )
            .hash(&mut hasher);
        let kept = crate::folder().join(format!("verdicts/{:016x}", hasher.finish()));
        let verdict = fs::read_to_string(&kept).or_else(|_| -> Result<String> {
            let output = self.run(input, folders, &["-fsyntax-only", "-ferror-limit=1"])?;
            let errors = String::from_utf8_lossy(&output.stderr);
            let error = errors
                .lines()
                .find(|line| line.contains("error: "))
                .unwrap_or("Clang crashed");
            let verdict = if output.status.success() {
                "accepted"
            } else {
                error
            };
            fs::create_dir_all(crate::folder().join("verdicts"))?;
            fs::write(&kept, verdict)?;
            Ok(verdict.to_owned())
        })?;
        Ok(Some(verdict).filter(|it| it != "accepted"))
    }

    /// What Clang prints for a program, with these further options.
    ///
    /// # Errors
    /// Clang cannot be run, or refuses the program.
    pub fn output(&self, input: &Input, folders: &[PathBuf], options: &[&str]) -> Result<String> {
        let output = self.run(input, folders, options)?;
        ensure!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn run(&self, input: &Input, folders: &[PathBuf], options: &[&str]) -> Result<Output> {
        let Version { major, minor } = self.standard;
        let mut command = Command::new(std::env::var_os("CLANG").unwrap_or_else(|| "clang".into()));
        command
            .args([
                "-x",
                "cl",
                "-target",
                "spir64",
                "-w",
                "-fno-caret-diagnostics",
            ])
            .args(options);
        // Drivers define these two; bare Clang does not.
        command
            .arg(format!("-cl-std=CL{major}.{minor}"))
            .arg("-D__IMAGE_SUPPORT__=1");
        command.arg(format!("-D__OPENCL_VERSION__={major}{minor}0"));
        for define in &input.defines {
            command.arg(format!(
                "-D{}={}",
                define.name,
                define.value.as_deref().unwrap_or("1")
            ));
        }
        let mut text = String::new();
        for source in &input.sources {
            text += &format!("#line 1 {:?}\n{}\n", source.name(), source.text());
            if let Some(beside) = Path::new(source.name()).parent().filter(|it| it.is_dir()) {
                command.arg("-iquote").arg(beside);
            }
        }
        for folder in folders {
            command.arg("-I").arg(folder);
        }
        command
            .arg("-")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command
            .spawn()
            .context("cannot run Clang: install it, or set CLANG")?;
        // Clang reads all its input before it writes, or none of it.
        let _ = child
            .stdin
            .take()
            .context("Clang has no input")?
            .write_all(text.as_bytes());
        Ok(child.wait_with_output()?)
    }
}
