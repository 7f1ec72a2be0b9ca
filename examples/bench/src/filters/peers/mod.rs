//! The same filters by other libraries. Their errors are shown, not held against them.

#[cfg(feature = "imageproc")]
mod imageproc;
mod npp;
mod opencv;

use anyhow::{Error, Result, anyhow};
use cl_filters::image::DynamicImage;
use cl_runtime::{Device, DeviceKind};

use super::case::SIGMA_COLOUR;
use super::frame::white;
use super::{Job, Outcome};
use crate::npp::Npp;
use opencv::OpenCv;

pub(super) trait Peer {
    /// Puts the frames where the library wants them, once for all the filters.
    fn upload<'a>(&'a self, frames: &'a [DynamicImage]) -> Result<Box<dyn PeerFrames + 'a>>;
}

pub(super) trait PeerFrames {
    /// Times every way that the library offers.
    fn filter(&mut self, job: &Job) -> Result<Vec<Outcome>>;
}

/// The libraries that run on the same hardware as `device`. It says why any is missing.
pub(super) fn for_device(device: &Device) -> Vec<Box<dyn Peer>> {
    let opencv = ("OpenCV", OpenCv::find(device).map(boxed));
    let candidates = match device.kind() {
        DeviceKind::Cpu => [opencv, ("imageproc", imageproc())],
        _ if device.platform_name().contains("NVIDIA") => [("NPP", Npp::load().map(boxed)), opencv],
        _ => [
            ("NPP", Err(anyhow!("it runs only on NVIDIA's GPUs"))),
            opencv,
        ],
    };
    let found = candidates.into_iter().filter_map(|(name, peer)| {
        peer.inspect_err(|why| println!("{name} is absent: {why}."))
            .ok()
    });
    found.collect()
}

fn imageproc() -> Result<Box<dyn Peer>> {
    #[cfg(feature = "imageproc")]
    return Ok(boxed(imageproc::Imageproc));
    #[cfg(not(feature = "imageproc"))]
    Err(anyhow!("build with `--features imageproc`"))
}

fn boxed(peer: impl Peer + 'static) -> Box<dyn Peer> {
    Box::new(peer)
}

impl Job {
    /// A peer's error, away from the border, which each treats in its own way.
    fn error_of(&self, samples: &[u8]) -> f64 {
        self.reference.error_of(samples, self.case.radius())
    }

    /// The bilateral filter's σ of colour, on the scale of the samples.
    fn sigma_colour(&self) -> f64 {
        SIGMA_COLOUR * white(self.input.color()) / 255.0
    }

    /// Says why a method has no figure. No library has every filter for every colour type.
    fn unless_refused(&self, method: &str, outcome: Result<Outcome>) -> Option<Outcome> {
        let (case, color, method) = (self.case, self.input.color(), method.trim());
        let say = |why: &Error| println!("{method} has no {case} of {color:?}: {why}.");
        outcome.inspect_err(say).ok()
    }
}
