//! Device memory: buffers, their views, and the transfers between them and the host.

mod background;
mod buffer;
mod map;
mod options;
mod pinned;
mod pool;
mod rect;
mod rect_transfer;
mod region;
mod slice;
mod staging;
mod transfer;

pub use buffer::Buffer;
pub use options::BufferOptions;
pub use pinned::Pinned;
pub(crate) use pool::Pool;
pub use rect::Rect;
pub(crate) use region::{Region, Sharing};
pub use slice::{Slice, View, ViewMut};
pub(crate) use staging::Staging;
pub(crate) use transfer::host_zeros;

/// Where drivers start a buffer: at a multiple of the size of the largest vector. Kernels rely on it.
const BASE_ALIGNMENT: usize = 128;
