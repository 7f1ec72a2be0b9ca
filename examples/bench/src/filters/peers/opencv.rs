//! OpenCV as a peer, through its Python package and `opencv.py`.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use cl_filters::Layout;
use cl_filters::image::DynamicImage;
use cl_runtime::{Device, DeviceKind};
use tempfile::NamedTempFile;

use super::{Peer, PeerFrames};
use crate::filters::case::rotation;
use crate::filters::frame::sample_bytes;
use crate::filters::{Case, Job, Outcome};
use crate::timing::Timing;

const SCRIPT: &str = include_str!("opencv.py");

/// Names NVIDIA's driver to both common loaders. Python may load another than this program does,
/// and Khronos's cuts `OCL_ICD_FILENAMES` short for child processes.
const NVIDIA: [(&str, &str); 2] = [
    ("OCL_ICD_FILENAMES", "libnvidia-opencl.so.1"),
    ("OCL_ICD_VENDORS", "libnvidia-opencl.so.1"),
];

pub(super) struct OpenCv {
    /// The value of `OPENCV_OPENCL_DEVICE`.
    device: String,
    /// What the script's OpenCL loader must be told.
    loader: &'static [(&'static str, &'static str)],
    /// The script's name for each of OpenCV's paths on this hardware, and the table's.
    paths: Vec<(&'static str, &'static str)>,
}

impl OpenCv {
    pub(super) fn find(device: &Device) -> Result<Self> {
        let is_cpu = device.kind() == DeviceKind::Cpu;
        let kind = if is_cpu { "CPU" } else { "GPU" };
        let mut opencv = Self {
            device: format!("{}:{kind}:{}", device.platform_name(), device.name()),
            loader: if device.platform_name().contains("NVIDIA") {
                &NVIDIA
            } else {
                &[]
            },
            paths: Vec::new(),
        };
        let about = opencv
            .about()
            .context("install it with `pip install opencv-python-headless`")?;
        let (version, its_device) = about.split_once('\n').unwrap_or((&about, ""));
        println!("{version}");
        if its_device.trim() == device.name() {
            opencv.paths.push(("opencl", "OpenCV OpenCL"));
        } else {
            println!("OpenCV's OpenCL path is absent: it does not find this device.");
        }
        if is_cpu {
            opencv.paths.push(("native", "OpenCV native"));
        }
        Ok(opencv)
    }

    fn python(&self) -> Command {
        let mut command = Command::new("python3");
        command
            .envs(self.loader.iter().copied())
            .args(["-c", SCRIPT])
            .env("OPENCV_OPENCL_DEVICE", &self.device);
        command
    }

    fn about(&self) -> Result<String> {
        let output = self.python().output()?;
        ensure!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
        Ok(String::from_utf8(output.stdout)?)
    }
}

/// The script, running for one of OpenCV's paths. It ends when its input is closed.
struct Script {
    library: &'static str,
    process: Child,
    answers: Lines<BufReader<ChildStdout>>,
    /// The first frame for the script, and after each request its result.
    file: NamedTempFile,
}

impl Peer for OpenCv {
    fn upload<'a>(&'a self, frames: &'a [DynamicImage]) -> Result<Box<dyn PeerFrames + 'a>> {
        let sample = ["uint8", "uint16", "float32"][sample_bytes(frames[0].color()) / 2];
        let start = |&(path, library): &(&str, &'static str)| {
            let file = NamedTempFile::new()?;
            std::fs::write(&file, frames[0].as_bytes())?;
            let mut process = (self.python().arg(path).arg(file.path()).arg(sample))
                .args([frames.len().to_string(), shape(Layout::of(&frames[0])?)])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()?;
            let answers = BufReader::new(process.stdout.take().expect("it is piped")).lines();
            let mut script = Script {
                library,
                process,
                answers,
                file,
            };
            // So that its uploads do not slow down another's timing.
            script.answer()?;
            Ok(script)
        };
        let scripts: Vec<Script> = self.paths.iter().map(start).collect::<Result<_>>()?;
        Ok(Box::new(scripts))
    }
}

impl PeerFrames for Vec<Script> {
    fn filter(&mut self, job: &Job) -> Result<Vec<Outcome>> {
        let time = |script: &mut Script| job.unless_refused(script.library, script.time(job));
        Ok(self.iter_mut().filter_map(time).collect())
    }
}

impl Script {
    fn answer(&mut self) -> Result<String> {
        Ok(self.answers.next().context("OpenCV's script has ended")??)
    }

    fn time(&mut self, job: &Job) -> Result<Outcome> {
        let requests = self.process.stdin.as_mut().expect("it is piped");
        writeln!(requests, "{}", request(job))?;
        let answer = self.answer()?;
        ensure!(!answer.is_empty(), "it refuses this colour type or size");
        let times = answer.split_whitespace().map(str::parse);
        Ok(Outcome {
            library: self.library,
            method: "",
            timing: Timing::of(times.collect::<Result<_, _>>()?),
            error: Some(job.error_of(&std::fs::read(&self.file)?)),
        })
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        // This closes its input first. Any failure has shown in an answer.
        let _ = self.process.wait();
    }
}

fn request(job: &Job) -> String {
    let (name, numbers) = match job.case {
        Case::Gaussian(sigma) => ("gaussian", vec![sigma]),
        Case::Box(_) => ("box", Vec::new()),
        Case::Convolve(_) => (
            "convolve",
            job.case.matrix().into_iter().map(f64::from).collect(),
        ),
        Case::SobelX => ("sobel", Vec::new()),
        Case::Median(_) => ("median", Vec::new()),
        Case::Dilate(_) => ("dilate", Vec::new()),
        Case::Erode(_) => ("erode", Vec::new()),
        Case::Bilateral(_) => ("bilateral", vec![job.sigma_colour(), job.case.sigma()]),
        Case::Lanczos(_) => ("lanczos", Vec::new()),
        Case::Bilinear(_) => ("bilinear", Vec::new()),
        Case::Rotate(degrees) => ("rotate", rotation(degrees, job.input, job.output).concat()),
        Case::Equalize => ("equalize", Vec::new()),
    };
    let (limit, output) = (job.limit.as_secs_f64(), shape(job.output));
    let numbers = Vec::from_iter(numbers.iter().map(f64::to_string)).join(" ");
    format!("{name} {limit} {output} {} {numbers}", job.case.side())
}

fn shape(layout: Layout) -> String {
    let channels = layout.color().channel_count();
    format!("{},{},{channels}", layout.height(), layout.width())
}
