//! An untyped range of bytes in a buffer.

use std::sync::Arc;

use crate::driver::MemHandle;
use crate::error::Result;
use crate::queue::{Access, Memory, Mode, Shared};

struct Allocation {
    /// An empty buffer has none: the driver refuses to make one.
    memory: Option<Memory>,
    size: usize,
    context: Arc<Shared>,
}

/// A handle and an offset. Unlike a sub-buffer, it can start at any byte.
#[derive(Clone)]
pub(crate) struct Region {
    allocation: Arc<Allocation>,
    pub(crate) offset: usize,
    pub(crate) size: usize,
}

impl Region {
    pub(crate) fn zeroed(context: &Arc<Shared>, size: usize) -> Result<Self> {
        Self::allocate(context, size, || {
            MemHandle::uninitialised(&context.handle, size)
                .map(|handle| Memory::zeroed(handle, size))
        })
    }

    pub(crate) fn copy_of(context: &Arc<Shared>, bytes: &[u8]) -> Result<Self> {
        Self::allocate(context, bytes.len(), || {
            MemHandle::copy_of(&context.handle, bytes).map(Memory::new)
        })
    }

    fn allocate(
        context: &Arc<Shared>,
        size: usize,
        create: impl FnOnce() -> Result<Memory>,
    ) -> Result<Self> {
        for device in &context.devices {
            device.check_allocation("a buffer", size)?;
        }
        let memory = (size > 0).then(create).transpose()?;
        let allocation = Arc::new(Allocation {
            memory,
            size,
            context: Arc::clone(context),
        });
        Ok(Self {
            allocation,
            offset: 0,
            size,
        })
    }

    /// The caller has checked that the part lies within this region.
    pub(crate) fn part(&self, offset: usize, size: usize) -> Self {
        Self {
            allocation: Arc::clone(&self.allocation),
            offset: self.offset + offset,
            size,
        }
    }

    pub(crate) fn context(&self) -> &Arc<Shared> {
        &self.allocation.context
    }

    /// The size of the whole buffer that this is a part of.
    pub(crate) fn buffer_size(&self) -> usize {
        self.allocation.size
    }

    /// `None` if the region is empty, and so there is nothing to do.
    #[inline]
    pub(crate) fn access(&self, mode: Mode) -> Option<Access<'_>> {
        let memory = self.allocation.memory.as_ref().filter(|_| self.size > 0)?;
        let partial = mode == Mode::Replace && self.size < self.allocation.size;
        Some(Access {
            memory,
            mode: if partial { Mode::Update } else { mode },
        })
    }
}
