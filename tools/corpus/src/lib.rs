//! Other projects' kernels, downloaded when first needed, and Clang as the judge of them.
//!
//! ```no_run
//! for program in cl_corpus::programs()? {
//!     let analysis = cl_syntax::analyze(&program.input()?, &program.includes());
//!     println!("{}: {} kernels", program.name, analysis.program.kernels.len());
//! }
//! # anyhow::Ok(())
//! ```

pub mod clang;
mod download;
mod programs;

pub use programs::{Program, cl_files, programs};

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

/// Where downloads and Clang's verdicts are kept: `CL_CORPUS_DIR`, or else `target/corpus`.
pub fn folder() -> PathBuf {
    let usual = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/corpus");
    std::env::var_os("CL_CORPUS_DIR").map_or_else(usual, PathBuf::from)
}

/// Maps `items` on all cores, keeping their order.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let queue = Mutex::new(items.iter().zip(&mut results));
    let next = || queue.lock().ok()?.next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some((item, result)) = next() {
                    *result = Some(work(item));
                }
            });
        }
    });
    results.into_iter().flatten().collect()
}
