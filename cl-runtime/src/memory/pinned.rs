//! Page-locked host memory.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::{Arc, Mutex};

use opencl3::memory::{CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE};

use super::options::byte_size;
use crate::context::Context;
use crate::driver::{Command, Mapped, MemHandle};
use crate::error::Result;
use crate::queue::Lane;
use crate::sync::lock;
use crate::types::ClType;

/// The size of each mapping, by its address.
static MAPPINGS: Mutex<BTreeMap<usize, usize>> = Mutex::new(BTreeMap::new());

/// Whether `byte` lies in a [`Pinned`].
pub(super) fn holds(byte: *const u8) -> bool {
    let address = byte.addr();
    lock(&MAPPINGS)
        .range(..=address)
        .next_back()
        .is_some_and(|(start, &size)| address - start < size)
}

/// Host memory that a device transfers at full speed, and while it runs kernels. It derefs to `[T]`.
///
/// Allocating it is slow, so keep it: [`upload`](crate::Queue::upload) and
/// [`download_into`](crate::Queue::download_into) hand it back.
pub struct Pinned<T: ClType> {
    elements: NonNull<[T]>,
    _mapping: Option<Mapping>,
}

/// A buffer that no command uses, and that stays mapped.
struct Mapping {
    start: *mut u8,
    buffer: MemHandle,
    lane: Arc<Lane>,
}

// SAFETY: it owns its elements as a `Box` would, and they are `Send`.
unsafe impl<T: ClType> Send for Pinned<T> {}
// SAFETY: as above, and they are `Sync`.
unsafe impl<T: ClType> Sync for Pinned<T> {}

impl<T: ClType> Pinned<T> {
    /// `len` elements whose bytes are all zero.
    pub fn zeroed(ctx: &Context, len: usize) -> Result<Self> {
        let align = align_of::<T>().max(super::BASE_ALIGNMENT);
        let size = byte_size::<T>(len)?;
        // Not every driver aligns a mapping.
        let padded = size.saturating_add(align);
        let mapping = (size > 0).then(|| Mapping::new(ctx, padded)).transpose()?;
        let first = mapping.as_ref().and_then(|Mapping { start, .. }| {
            // Never zero: Oclgrind tells mappings apart by address, and `in_place` maps these again.
            let gap = align - start.addr() % align;
            NonNull::new(start.wrapping_add(gap).cast::<T>())
        });
        let first = first.unwrap_or(NonNull::dangling());
        // SAFETY: the mapping has room for `len` elements after a gap of at most `align`.
        unsafe { first.write_bytes(0, len) };
        Ok(Self {
            elements: NonNull::slice_from_raw_parts(first, len),
            _mapping: mapping,
        })
    }

    /// A copy of `data`.
    pub fn from_slice(ctx: &Context, data: &[T]) -> Result<Self> {
        let mut pinned = Self::zeroed(ctx, data.len())?;
        pinned.copy_from_slice(data);
        Ok(pinned)
    }
}

impl Mapping {
    fn new(ctx: &Context, size: usize) -> Result<Self> {
        ctx.device().check_allocation("pinned memory", size)?;
        let lane = ctx.shared().idle_lane()?;
        let flags = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
        let context = ctx.shared();
        let buffer =
            context.making_room(|| MemHandle::uninitialised(&context.handle, flags, size))?;
        let mut mapped = Mapped::NOWHERE;
        let event = context.making_room(|| {
            lane.enqueue_bare(&[], |command| {
                command.map((&buffer, 0), size, true, &mut mapped)
            })
        })?;
        let mapping = Self {
            start: mapped.start,
            buffer,
            lane,
        };
        lock(&MAPPINGS).insert(mapping.start.addr(), size);
        event.wait().map(|()| mapping)
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        lock(&MAPPINGS).remove(&self.start.addr());
        // SAFETY: the elements go with the mapping.
        let unmap = |command: Command<'_>| unsafe { command.unmap(&self.buffer, self.start) };
        drop(self.lane.enqueue_bare(&[], unmap));
        drop(self.lane.flush());
    }
}

impl<T: ClType> Deref for Pinned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the elements are initialised, and stay mapped for as long as `self` lives.
        unsafe { self.elements.as_ref() }
    }
}

impl<T: ClType> DerefMut for Pinned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and only `self` reaches them.
        unsafe { self.elements.as_mut() }
    }
}

impl<T: ClType> AsRef<[T]> for Pinned<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: ClType> AsMut<[T]> for Pinned<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T: ClType> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}; {}] in pinned memory", T::C_TYPE, self.len())
    }
}
