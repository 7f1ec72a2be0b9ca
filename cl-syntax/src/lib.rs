//! The OpenCL C front end: text in, text and diagnostics out.
//!
//! This is a part of `cl-runtime`, which pins its version. Its interface is not stable.
#![forbid(unsafe_code)]

mod analysis;
mod assume;
mod builtins;
mod check;
mod diagnostic;
mod include;
mod input;
mod lex;
pub mod limits;
mod literal;
pub mod names;
mod parse;
mod pass;
mod preprocess;
pub mod program;
pub mod prototype;
mod search;
mod source;
mod span;
pub mod splice;
mod summary;
mod symbol;
mod token;
pub mod translate;
mod tree;
mod vocabulary;
mod wording;

pub use analysis::{Analysis, analyze};
pub use diagnostic::{Diagnostic, DiagnosticKind, Expansion, Location, Note, Position};
pub use include::{FileIncludes, Include, IncludeResolver, MemoryIncludes};
pub use input::{Define, Device, Input, Opaque, Target, Version};
pub use preprocess::collect_includes;
pub use program::Program;
pub use source::{Source, decode};
pub use vocabulary::{Access, AddressSpace, ImageKind, Scalar};
pub use wording::suggestion;

/// Differs whenever this crate's source does, for the keys of caches.
pub const FINGERPRINT: &str = env!("CL_SYNTAX_FINGERPRINT");
