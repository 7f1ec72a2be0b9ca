//! What the user wrote, parsed and validated. Everything keeps its tokens, for errors.

mod file;
mod kernel;
mod options;
mod param;
mod program;
mod text;
mod tokens;
pub(crate) mod types;

pub(crate) use file::File;
pub(crate) use kernel::{Kernel, Safety, launcher_name};
pub(crate) use param::Param;
pub(crate) use program::{Item, Program};
pub(crate) use text::Text;
pub(crate) use tokens::one_line;
