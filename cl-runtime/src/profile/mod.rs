//! Measuring what the devices do.

mod profiler;
mod recorder;
mod report;
mod trace;

pub use profiler::Profiler;
pub(crate) use recorder::{Recorders, Work};
pub use report::{Profile, Span, SpanKind, Summary};
