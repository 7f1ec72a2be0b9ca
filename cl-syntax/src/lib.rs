//! The OpenCL C front end: text in, text and diagnostics out.
#![forbid(unsafe_code)]
#![allow(dead_code, unused_imports)]

mod diagnostic;
mod include;
mod input;
pub mod limits;
pub mod names;
pub mod program;
pub mod prototype;
mod source;
mod span;
mod symbol;
pub mod translate;
mod tree;
mod vocabulary;

pub use diagnostic::{Diagnostic, DiagnosticKind, Expansion, Location, Note, Position};
pub use include::{FileIncludes, Include, IncludeResolver, MemoryIncludes};
pub use input::{Define, Device, Input, Opaque, Target, Version};
pub use program::Program;
pub use source::{Source, decode};
pub use vocabulary::{Access, AddressSpace, ImageKind, Scalar};

// Next to land:
//   pub struct Analysis { pub program: Program, pub diagnostics: Vec<Diagnostic> }
//   pub fn analyze(input: &Input, includes: &dyn IncludeResolver) -> Analysis;
//   pub fn collect_includes(input: &Input, includes: &dyn IncludeResolver) -> MemoryIncludes;
//   pub(crate) fn analysis::with_unit<T: Send>(input, includes, work: impl FnOnce(Unit) -> T + Send)
//       -> Result<T, Vec<Diagnostic>>;   // runs `work` on the large stack
//   pub(crate) fn summary::summarize(unit: &Unit) -> Program;
