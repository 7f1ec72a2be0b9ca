//! Runs on the device that `Context::new` picks, and fails if there is none.

// Generated code must give a user's crate no warning, under the pedantic lints either.
#![warn(clippy::pedantic)]
#![allow(
    clippy::float_cmp,
    clippy::cast_possible_truncation,
    clippy::cast_precision_loss
)]

mod bodies;
mod buffers;
mod devices;
mod images;
mod names;
mod options;
mod programs;
mod queues;
mod ranges;
mod requires;
mod support;
mod types;
