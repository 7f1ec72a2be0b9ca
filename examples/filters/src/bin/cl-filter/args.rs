//! The command line.

use std::path::PathBuf;

use cl_filters::{Gaussian, Pipeline};
use clap::Parser;

/// Filters an image on a GPU, or on any other OpenCL device.
#[derive(Parser)]
#[command(
    name = "cl-filter",
    version,
    arg_required_else_help = true,
    override_usage = "cl-filter <INPUT> [FILTERS] -o <FILE> [--device <DEVICE>]\n       \
                      cl-filter --list-devices",
    after_help = "Example:\n  cl-filter photo.jpg --gaussian 2 -o out.png"
)]
pub(crate) struct Args {
    /// A PNG, JPEG, TIFF, WebP, BMP or GIF image
    #[arg(required_unless_present = "list_devices")]
    pub(crate) input: Option<PathBuf>,

    /// Where to write the result; the extension chooses the format
    #[arg(
        short,
        long,
        value_name = "FILE",
        required_unless_present = "list_devices"
    )]
    pub(crate) output: Option<PathBuf>,

    /// An index from --list-devices, `gpu`, `cpu`, or part of a name [default: CL_DEVICE, or the
    /// best device]
    #[arg(long)]
    pub(crate) device: Option<String>,

    /// List the OpenCL devices, and mark the one that would be used
    #[arg(long, conflicts_with_all = ["input", "output", "gaussian"])]
    pub(crate) list_devices: bool,

    /// Blur, with a standard deviation of SIGMA pixels
    #[arg(long, value_name = "SIGMA", value_parser = gaussian)]
    #[arg(allow_hyphen_values = true, help_heading = "Filters")]
    gaussian: Vec<Gaussian>,
}

impl Args {
    /// The filters in the order given, or `None` if there are none.
    pub(crate) fn pipeline(&self) -> Option<Pipeline> {
        let filters = self.gaussian.iter().copied();
        (!self.gaussian.is_empty()).then(|| filters.fold(Pipeline::new(), Pipeline::then))
    }
}

fn gaussian(text: &str) -> Result<Gaussian, String> {
    let sigma = text
        .parse()
        .map_err(|_| "sigma must be a number, such as 2 or 0.6")?;
    Gaussian::new(sigma).map_err(|error| error.to_string())
}
