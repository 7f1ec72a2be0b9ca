//! `cl-filter` as its users run it, on files that each test makes.

mod batches;
#[path = "../common/mod.rs"]
mod common;
mod flags;
mod folder;
mod formats;
mod safety;
mod tiffs;
