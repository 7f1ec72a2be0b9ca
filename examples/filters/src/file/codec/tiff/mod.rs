//! TIFF.

mod adapt;
mod read;
mod samples;
mod write;

pub(super) use read::{decode, size};
pub(super) use write::encode;
