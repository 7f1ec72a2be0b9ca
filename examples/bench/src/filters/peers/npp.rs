//! NPP as a peer.

use anyhow::{Result, bail};
use cl_filters::image::DynamicImage;

use super::{Peer, PeerFrames};
use crate::filters::case::rotation;
use crate::filters::limit::measure_within;
use crate::filters::{Case, Job, Outcome};
use crate::npp::{Curve, Extreme, Frame, Npp};

type Method<'a> = &'a mut dyn FnMut(&Frame, &mut Frame) -> Result<()>;

/// The one method whose weights are not ours.
const FIXED_GAUSS: &str = "Gauss";

struct NppFrames<'a> {
    npp: &'a Npp,
    src: Vec<Frame<'a>>,
}

impl Peer for Npp {
    fn upload<'a>(&'a self, frames: &'a [DynamicImage]) -> Result<Box<dyn PeerFrames + 'a>> {
        let src = frames.iter().map(|frame| Npp::upload(self, frame));
        let src = src.collect::<Result<_>>()?;
        Ok(Box::new(NppFrames { npp: self, src }))
    }
}

impl PeerFrames for NppFrames<'_> {
    fn filter(&mut self, job: &Job) -> Result<Vec<Outcome>> {
        let (npp, src) = (self.npp, &self.src);
        let dst = src.iter().map(|_| npp.blank(job.output));
        let (mut dst, mut outcomes) = (dst.collect::<Result<Vec<_>>>()?, Vec::new());
        let mut attempt = |method: &'static str, filter: Method| -> Result<Outcome> {
            dst[0] = npp.blank(job.output)?;
            filter(&src[0], &mut dst[0])?;
            let error = Some(job.error_of(&dst[0].download()?)).filter(|_| method != FIXED_GAUSS);
            let call = |turn| filter(&src[turn % src.len()], &mut dst[turn % src.len()]);
            Ok(Outcome {
                library: "NPP",
                method,
                timing: measure_within(job.limit, call, || npp.finish())?,
                error,
            })
        };
        let mut time = |method: &'static str, filter: Method| {
            outcomes.extend(job.unless_refused(&format!("NPP {method}"), attempt(method, filter)));
        };

        let (side, taps) = (job.case.side(), npp.taps(&job.case.taps())?);
        let mut between = npp.blank(job.input)?;
        let mut two_passes = |src: &Frame, dst: &mut Frame| {
            npp.rows(&taps, src, &mut between)?;
            npp.columns(&taps, &between, dst)
        };
        match job.case {
            Case::Gaussian(_) => {
                if side == 5 {
                    time(FIXED_GAUSS, &mut |src, dst| npp.gauss_5x5(src, dst));
                }
                time("GaussAdvanced", &mut |src, dst| npp.gauss(&taps, src, dst));
                time("Row + Column", &mut two_passes);
            }
            Case::Box(_) => {
                time("Box", &mut |src, dst| npp.box_blur(side, src, dst));
                time("Row + Column", &mut two_passes);
            }
            Case::Convolve(_) => {
                // NPP mirrors the matrix.
                let matrix = npp.taps(&job.case.matrix().into_iter().rev().collect::<Vec<_>>())?;
                time("", &mut |src, dst| npp.convolve(&matrix, src, dst));
            }
            Case::SobelX => time("", &mut |src, dst| npp.sobel_x(src, dst)),
            Case::Median(_) => {
                let median = npp.median(side, &src[0]);
                time("", &mut |src, dst| match &median {
                    Ok(median) => median(src, dst),
                    Err(why) => bail!("{why}"),
                });
            }
            Case::Dilate(_) | Case::Erode(_) => {
                let (extreme, by_mask, by_size) = match job.case {
                    Case::Dilate(_) => (Extreme::Largest, "Dilate", "Max"),
                    _ => (Extreme::Smallest, "Erode", "Min"),
                };
                let masked = npp.morphology(extreme, side)?;
                time(by_mask, &mut |src, dst| masked(src, dst));
                time(by_size, &mut |src, dst| {
                    npp.extreme(extreme, side, src, dst)
                });
            }
            Case::Bilateral(radius) => {
                let sigmas = [job.sigma_colour(), job.case.sigma()];
                time("", &mut |src, dst| npp.bilateral(radius, sigmas, src, dst));
            }
            Case::Lanczos(_) => time("", &mut |src, dst| npp.resize(Curve::Lanczos, src, dst)),
            Case::Bilinear(_) => time("", &mut |src, dst| npp.resize(Curve::Linear, src, dst)),
            Case::Rotate(degrees) => {
                let map = rotation(degrees, job.input, job.output);
                time("", &mut |src, dst| npp.warp(&map, src, dst));
            }
            // NPP has histograms and tables, but nothing on the device that joins them.
            Case::Equalize => {}
        }
        Ok(outcomes)
    }
}
