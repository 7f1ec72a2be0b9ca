//! Device memory: buffers, their views, and the transfers between them and the host.

mod buffer;
mod rect;
mod region;
mod slice;
mod transfer;

pub use buffer::Buffer;
pub use rect::Rect;
pub(crate) use region::Region;
pub use slice::{Slice, View, ViewMut};
pub(crate) use transfer::host_zeros;
