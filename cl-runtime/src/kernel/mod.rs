//! Kernels: their arguments, their ranges, and launching them.

mod argument;
mod entry;
mod grid;
mod hidden;
mod launch;
mod range;

use std::sync::Arc;

pub use argument::{Arg, Constant, Local};
pub use grid::Grid;
pub use range::{Dimensions, NdRange};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::program::{self, BuildOptions, KernelDecl, ProgramDecl};
use crate::queue::{Queue, Shared};
use crate::types::CType;
use cl_syntax::prototype::Passing;
use entry::Entry;

/// A kernel built for every device of a context, with its types erased.
#[derive(Clone)]
pub(crate) struct RawKernel(Arc<Inner>);

struct Inner {
    name: String,
    params: Vec<Param>,
    /// One for each of the context's devices.
    entries: Vec<Entry>,
    context: Arc<Shared>,
}

struct Param {
    name: String,
    passing: Passing,
    /// Whether the C may assume that no other parameter reaches the same memory.
    restrict: bool,
    ty: &'static CType,
}

impl RawKernel {
    /// Builds `kernel` as a part of `program`, or finds the program in the context's cache.
    pub(crate) fn build(
        ctx: &Context,
        program: &ProgramDecl,
        kernel: &KernelDecl,
        options: &BuildOptions,
    ) -> Result<Self> {
        let context = Arc::clone(ctx.shared());
        let source = program::assemble(program, kernel, options)?;
        let entries = context.devices.iter().map(|device| {
            let built = context
                .programs
                .get_or_build(&context.handle, device, &source)?;
            Entry::new(built, device, kernel)
        });
        let params = kernel.params.iter();
        Ok(Self(Arc::new(Inner {
            name: kernel.name.to_owned(),
            params: params
                .map(|p| Param {
                    name: p.name.to_owned(),
                    passing: p.passing,
                    restrict: kernel.body.is_some() && p.passing == Passing::Slice,
                    ty: p.ty,
                })
                .collect(),
            entries: entries.collect::<Result<_>>()?,
            context,
        })))
    }

    /// Settles the local size, and checks the range against the kernel's limits.
    #[inline]
    pub(crate) fn grid(&self, queue: &Queue, range: NdRange) -> Result<Grid> {
        queue.check_context(&self.0.context, || format!("kernel `{}`", self.0.name))?;
        Grid::new(&range, &self.entry(queue).limits).map_err(|reason| Error::InvalidRange {
            kernel: self.0.name.clone(),
            reason,
        })
    }

    /// The range and the arguments of a launch, for an error message.
    pub(crate) fn describe(&self, grid: &Grid, args: &[Arg<'_>]) -> String {
        let args = self
            .0
            .params
            .iter()
            .zip(args)
            .filter_map(|(p, arg)| arg.describe(&p.name, p.ty));
        let parts: Vec<_> = std::iter::once(format!("range {grid}"))
            .chain(args)
            .collect();
        parts.join(", ")
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    fn entry(&self, queue: &Queue) -> &Entry {
        &self.0.entries[queue.lane.device]
    }
}
