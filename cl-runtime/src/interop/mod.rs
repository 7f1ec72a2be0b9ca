//! Adopting the handles of other OpenCL code, and lending ours to it.

mod adopt;
mod lend;

pub use lend::RawSlice;
