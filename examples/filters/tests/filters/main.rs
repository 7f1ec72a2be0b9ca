//! Every filter against its definition, with both families of kernels, on whatever device there is.
//!
//! A program is built for each colour type and family, which is what takes the time. So the cases
//! pair those sparingly, and try many sizes with each.

#[path = "../common/mod.rs"]
#[expect(dead_code, reason = "the Gaussian has tests of its own")]
mod common;

mod geometry;
mod neighbours;
mod peers;
mod pipeline;
mod support;
mod tone;
