//! Carries a checked kernel's fault to whoever depends on its results.
//!
//! A launch writes its fault to the [`Record`] of its first output. Each memory object and each
//! queue keeps its [`Suspects`]: the launches behind it that are not yet known to be clean. Every
//! command hands them on from what it reads to what it writes. A wait then makes an [`Inquiry`],
//! which reads just those records. So a launch neither waits nor allocates for any of this.

mod inquiry;
mod landing;
mod record;
mod suspects;

pub(crate) use inquiry::{Inquiry, Watch};
pub(crate) use record::{Record, Recording, Records, Sites};
pub(super) use suspects::Suspects;
