//! NPP as a peer.

use anyhow::Result;

use super::Peer;
use crate::filters::{Case, Job, Outcome};
use crate::npp::{Frame, Npp};
use crate::timing::measure;

type Method<'a> = &'a mut dyn FnMut(&Frame, &mut Frame) -> Result<()>;

/// The one method whose weights are not ours.
const FIXED_GAUSS: &str = "Gauss";

impl Peer for Npp {
    fn filter(&self, job: &Job) -> Result<Vec<Outcome>> {
        let upload = || {
            job.frames
                .iter()
                .map(|frame| self.upload(frame))
                .collect::<Result<Vec<_>>>()
        };
        let (src, mut dst, mut outcomes) = (upload()?, upload()?, Vec::new());
        let mut time = |method: &'static str, filter: Method| -> Result<()> {
            dst[0] = self.upload(&job.frames[1])?;
            filter(&src[0], &mut dst[0])?;
            let error = Some(job.error_of(&dst[0].download()?)).filter(|_| method != FIXED_GAUSS);
            let call = |turn| filter(&src[turn % src.len()], &mut dst[turn % src.len()]);
            let timing = measure(call, || self.finish())?;
            outcomes.push(Outcome {
                library: "NPP",
                method,
                timing,
                error,
            });
            Ok(())
        };

        let (side, taps) = (job.case.side(), self.taps(&job.case.taps())?);
        let mut between = self.upload(&job.frames[0])?;
        let mut two_passes = |src: &Frame, dst: &mut Frame| {
            self.rows(&taps, src, &mut between)?;
            self.columns(&taps, &between, dst)
        };
        match job.case {
            Case::Gaussian(_) => {
                if side == 5 {
                    time(FIXED_GAUSS, &mut |src, dst| self.gauss_5x5(src, dst))?;
                }
                time("GaussAdvanced", &mut |src, dst| self.gauss(&taps, src, dst))?;
                time("Row + Column", &mut two_passes)?;
            }
            Case::Box(_) => {
                time("Box", &mut |src, dst| self.box_blur(side, src, dst))?;
                time("Row + Column", &mut two_passes)?;
            }
            Case::Convolve(_) => {
                // NPP mirrors the matrix.
                let matrix = self.taps(&job.case.matrix().into_iter().rev().collect::<Vec<_>>())?;
                time("", &mut |src, dst| self.convolve(&matrix, src, dst))?;
            }
            Case::SobelX => time("", &mut |src, dst| self.sobel_x(src, dst))?,
            Case::Median(_) => {
                let median = self.median(side, &src[0])?;
                time("", &mut |src, dst| median(src, dst))?;
            }
            Case::Dilate(_) => {
                let dilate = self.dilate(side)?;
                time("Dilate", &mut |src, dst| dilate(src, dst))?;
                time("Max", &mut |src, dst| self.max(side, src, dst))?;
            }
        }
        Ok(outcomes)
    }
}
