//! The one error type.

use std::error::Error as StdError;
use std::path::PathBuf;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Each message is complete without its [`source`](StdError::source).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A filter's parameter is out of range.
    #[error("{0}")]
    Parameter(String),

    /// An image is empty, too large, or not the one that a stage was prepared for.
    #[error("{0}")]
    Image(String),

    /// A file could not be read as an image.
    #[error("cannot read {}: {source}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: Cause,
    },

    /// An image could not be written. What was at the path before is untouched.
    #[error("cannot write {}: {source}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: Cause,
    },

    /// The device or its driver failed.
    #[error(transparent)]
    Device(#[from] cl_runtime::Error),
}

pub(crate) type Cause = Box<dyn StdError + Send + Sync>;
