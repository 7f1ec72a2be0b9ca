//! Programs: from what the macros declare, to source, to the driver's binary.

mod build;
mod cache;
mod declaration;
mod options;
mod source;
mod typedefs;

pub(crate) use build::Built;
pub(crate) use cache::Cache;
pub use declaration::{File, Item, KernelDecl, ParamDecl, ProgramDecl, Text, TypeName};
pub use options::{BuildOptions, DefineValue};
pub(crate) use source::{EntryPoint, assemble};
