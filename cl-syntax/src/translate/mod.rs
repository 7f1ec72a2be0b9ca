//! Rewrites a program for the driver: with bounds checks, buffer offsets and a padded range.

mod fault;
mod flags;
mod output;

pub use fault::{FAULT_WORDS, Fault};
pub use flags::allows_flag;
pub use output::{Entry, Hidden, Site, Translation};
