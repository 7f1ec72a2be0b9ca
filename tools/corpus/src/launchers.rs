//! The macros as a user meets them: in a crate whose only dependency is cl-runtime.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use cl_corpus::Program;

const RUNS: usize = 5;

pub(crate) fn run(programs: &[Program]) -> Result<bool> {
    let user = UserCrate::new()?;
    let darktable: Vec<_> = programs
        .iter()
        .filter(|program| program.project == "darktable")
        .collect();
    let modules = darktable
        .iter()
        .map(|program| module(program))
        .collect::<Result<String>>()?;

    user.write("src/lib.rs", &format!("//! darktable.\n#![forbid(unsafe_code)]\n#![warn(missing_docs, clippy::pedantic)]\n{modules}"))?;
    user.write(
        "examples/transpose.rs",
        include_str!("../templates/transpose.rs"),
    )?;
    user.cargo(&["clippy", "--", "-D", "warnings"])?;
    user.cargo(&["rustdoc", "--lib", "--", "-D", "warnings"])?;
    println!(
        "{} files give launchers with no warning from Clippy or rustdoc",
        darktable.len()
    );
    user.cargo(&["run", "--example", "transpose"])?;

    let empty = user.check_time("")?;
    let added = |source: &str| {
        user.check_time(source)
            .map(|time| time.saturating_sub(empty))
    };
    let (files, few, many) = (
        added(&modules)?,
        added(&small_kernels(50))?,
        added(&small_kernels(500))?,
    );
    println!(
        "What `cargo check` takes beyond an empty crate's {empty:.0?}, the least of {RUNS} runs:"
    );
    println!("  {} files: {files:.2?}", darktable.len());
    println!("  50 ten-line kernels: {few:.0?}, {:.1?} each", few / 50);
    println!(
        "  500 ten-line kernels: {many:.2?}, {:.1?} each",
        many / 500
    );
    Ok(true)
}

fn module(program: &Program) -> Result<String> {
    let file = fs::canonicalize(program.files.last().context("a program has a file")?)?;
    let name = file
        .file_stem()
        .context("a file has a name")?
        .to_string_lossy();
    let folder = file.parent().context("a file has a folder")?;
    Ok(format!(
        "/// Generated.\n#[cl_runtime::cl_program(file = {file:?}, include = {folder:?})]\npub mod {name} {{}}\n"
    ))
}

fn small_kernels(count: usize) -> String {
    let kernel = |index| {
        format!(
            "#[cl_runtime::cl_kernel(requires(src.len() == dst.len()))]
            pub fn blur_{index}(src: &[f32], dst: &mut [f32], width: i32, gain: f32) {{
                cl! {{
                    int x = get_global_id(0);
                    int y = get_global_id(1);
                    if (x >= width) return;
                    float sum = {index};
                    for (int d = -2; d <= 2; d++) {{
                        int at = clamp(x + d, 0, width - 1);
                        sum += src[y * width + at] * exp(-0.5f * d * d);
                    }}
                    sum = fmin(sum * gain, 255.0f);
                    dst[y * width + x] = sum;
                }}
            }}\n"
        )
    };
    (0..count).map(kernel).collect()
}

struct UserCrate(PathBuf);

impl UserCrate {
    fn new() -> Result<Self> {
        let user = Self(cl_corpus::folder().join("launchers"));
        let root = fs::canonicalize(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."))?;
        let runtime = root.join("cl-runtime");
        let manifest = format!(
            "[package]\nname = \"launchers\"\nedition = \"2024\"\n\n\
             [dependencies]\ncl-runtime = {{ path = {runtime:?} }}\n\n[workspace]\n"
        );
        user.write("Cargo.toml", &manifest)?;
        fs::copy(root.join("Cargo.lock"), user.0.join("Cargo.lock"))?;
        Ok(user)
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().context("a file has a folder")?)?;
        Ok(fs::write(path, text)?)
    }

    /// Not incremental, so that no run profits from the one before.
    fn cargo(&self, arguments: &[&str]) -> Result<()> {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .arg("--quiet")
            .args(arguments)
            .env("CARGO_INCREMENTAL", "0")
            .current_dir(&self.0);
        ensure!(
            cargo.status()?.success(),
            "`cargo {}` failed in {}",
            arguments[0],
            self.0.display()
        );
        Ok(())
    }

    fn check_time(&self, source: &str) -> Result<Duration> {
        let mut least = Duration::MAX;
        for _ in 0..RUNS {
            self.write("src/lib.rs", source)?;
            let start = Instant::now();
            self.cargo(&["check", "--lib"])?;
            least = least.min(start.elapsed());
        }
        Ok(least)
    }
}
