//! The same blur by other libraries. Their errors are shown, not held against them.

use anyhow::{Result, bail};
use cl_runtime::{Device, DeviceKind};

use super::reference::Reference;
use super::{Case, FRAMES, Outcome};
use crate::npp::{Frame, Npp};
use crate::timing::measure;

/// The library that runs on the same hardware as the OpenCL device.
pub(super) enum Peer {
    Npp(Npp),
    #[cfg(feature = "imageproc")]
    Imageproc,
}

impl Peer {
    /// Fails with the reason why there is none.
    pub(super) fn for_device(device: &Device) -> Result<Self> {
        match device.kind() {
            #[cfg(feature = "imageproc")]
            DeviceKind::Cpu => Ok(Self::Imageproc),
            #[cfg(not(feature = "imageproc"))]
            DeviceKind::Cpu => bail!("build with `--features imageproc` to time imageproc too"),
            _ if device.platform_name().contains("NVIDIA") => Npp::load().map(Self::Npp),
            _ => bail!("NPP runs only on NVIDIA's GPUs"),
        }
    }

    pub(super) fn blur(&self, case: &Case) -> Result<Vec<Outcome>> {
        let weights: Vec<f32> = case.weights.iter().map(|&weight| weight as f32).collect();
        match self {
            Self::Npp(npp) => npp_blurs(npp, case, &weights),
            #[cfg(feature = "imageproc")]
            Self::Imageproc => Ok(vec![imageproc_blur(case, &weights)?]),
        }
    }
}

/// Every way that NPP offers, since none is the fastest at every size.
fn npp_blurs(npp: &Npp, case: &Case, weights: &[f32]) -> Result<Vec<Outcome>> {
    let upload = || {
        case.frames
            .iter()
            .map(|frame| npp.upload(frame))
            .collect::<Result<Vec<_>>>()
    };
    let (src, mut dst, mut between) = (upload()?, upload()?, npp.upload(&case.frames[0])?);
    let taps = npp.taps(weights)?;

    type Blur<'a> = &'a mut dyn FnMut(&Frame, &mut Frame) -> Result<()>;
    let mut time = |name, reference: Option<&Reference>, blur: Blur| -> Result<Outcome> {
        dst[0] = npp.upload(&case.frames[1])?;
        blur(&src[0], &mut dst[0])?;
        let output = dst[0].download()?;
        let error = reference.map(|reference| reference.error_of(&output));
        let call = |turn| blur(&src[turn % FRAMES], &mut dst[turn % FRAMES]);
        Ok(Outcome {
            name,
            timing: measure(call, || npp.finish())?,
            error,
        })
    };

    let mut outcomes = Vec::new();
    if weights.len() == 5 {
        outcomes.push(time("NPP Gauss", None, &mut |src, dst| {
            npp.gauss_5x5(src, dst)
        })?);
    }
    let mut gauss = |src: &Frame, dst: &mut Frame| npp.gauss(&taps, src, dst);
    outcomes.push(time(
        "NPP GaussAdvanced",
        Some(&case.reference),
        &mut gauss,
    )?);
    outcomes.push(time(
        "NPP Row + Column",
        Some(&case.reference),
        &mut |src, dst| {
            npp.rows(&taps, src, &mut between)?;
            npp.columns(&taps, &between, dst)
        },
    )?);
    Ok(outcomes)
}

#[cfg(feature = "imageproc")]
fn imageproc_blur(case: &Case, weights: &[f32]) -> Result<Outcome> {
    let blur = |turn: usize| {
        imageproc::filter::separable_filter_equal(&case.frames[turn % FRAMES], weights)
    };
    let error = Some(case.reference.error_of(&blur(0)));
    let call = |turn| {
        std::hint::black_box(blur(turn));
        Ok(())
    };
    Ok(Outcome {
        name: "imageproc",
        timing: measure(call, || Ok(()))?,
        error,
    })
}
