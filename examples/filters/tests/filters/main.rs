//! Every filter against its definition, with both families of kernels, on whatever device there is.
//!
//! A program is built for each colour type and family, which is what takes the time. So the cases
//! pair those sparingly, and try many sizes with each. `kinds.rs` says how to try every pair.

#[path = "../common/mod.rs"]
mod common;

mod gaussian;
mod geometry;
mod kinds;
mod neighbours;
mod peers;
mod pipeline;
mod search;
mod support;
mod tone;
