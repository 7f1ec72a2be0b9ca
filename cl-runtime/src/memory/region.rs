//! An untyped range of bytes in a buffer.

use std::sync::Arc;

use opencl3::memory::CL_MEM_READ_WRITE;

use crate::driver::{MemHandle, SvmPointer};
use crate::error::Result;
use crate::queue::{Access, Memory, Mode, Shared};

struct Allocation {
    /// An empty buffer has none: the driver refuses to make one.
    memory: Option<Memory>,
    size: usize,
    /// What the buffer is kept in, if that is shared virtual memory.
    svm: Option<SvmPointer>,
    context: Arc<Shared>,
}

/// Who else can write the buffer that a region is a part of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sharing {
    /// Nobody: the borrow covers all of it.
    Alone,
    /// Those who hold its other parts.
    Split,
    /// Someone who holds the same part.
    Aliased,
}

/// A handle and an offset. Unlike a sub-buffer, it can start at any byte.
#[derive(Clone)]
pub(crate) struct Region {
    allocation: Arc<Allocation>,
    pub(crate) offset: usize,
    pub(crate) size: usize,
    pub(crate) sharing: Sharing,
}

impl Region {
    pub(crate) fn zeroed(context: &Arc<Shared>, size: usize) -> Result<Self> {
        Self::allocate(context, size, || {
            let flags = CL_MEM_READ_WRITE | context.allocation_flags();
            MemHandle::uninitialised(&context.handle, flags, size)
                .map(|handle| (Memory::zeroed(handle, size), None))
        })
    }

    pub(crate) fn copy_of(context: &Arc<Shared>, bytes: &[u8]) -> Result<Self> {
        Self::allocate(context, bytes.len(), || {
            MemHandle::copy_of(&context.handle, bytes).map(|handle| (Memory::new(handle), None))
        })
    }

    /// A whole buffer. `create` is called unless it is empty, or too large.
    pub(crate) fn allocate(
        context: &Arc<Shared>,
        size: usize,
        create: impl FnOnce() -> Result<(Memory, Option<SvmPointer>)>,
    ) -> Result<Self> {
        for device in &context.devices {
            device.check_allocation("a buffer", size)?;
        }
        let (memory, svm) = (size > 0).then(create).transpose()?.unzip();
        let allocation = Arc::new(Allocation {
            memory,
            size,
            svm: svm.flatten(),
            context: Arc::clone(context),
        });
        Ok(Self {
            allocation,
            offset: 0,
            size,
            sharing: Sharing::Alone,
        })
    }

    /// The caller has checked that the part lies within this region.
    pub(crate) fn part(&self, offset: usize, size: usize) -> Self {
        Self {
            offset: self.offset + offset,
            size,
            ..self.clone()
        }
    }

    pub(super) fn shared(self, sharing: Sharing) -> Self {
        let sharing = sharing.max(self.sharing);
        Self { sharing, ..self }
    }

    pub(crate) fn context(&self) -> &Arc<Shared> {
        &self.allocation.context
    }

    /// The memory of the whole buffer, unless that is empty.
    #[inline]
    pub(crate) fn memory(&self) -> Option<&Memory> {
        self.allocation.memory.as_ref()
    }

    /// The size of the whole buffer that this is a part of.
    pub(crate) fn buffer_size(&self) -> usize {
        self.allocation.size
    }

    pub(super) fn svm_address(&self) -> Option<usize> {
        let svm = self.allocation.svm.as_ref()?;
        Some(svm.get().addr() + self.offset)
    }

    pub(super) fn is_in_buffer_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.allocation, &other.allocation)
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let end = (self.offset + self.size).min(other.offset + other.size);
        self.is_in_buffer_of(other) && self.offset.max(other.offset) < end
    }

    /// `None` if the region is empty, and so there is nothing to do.
    #[inline]
    pub(crate) fn access(&self, mode: Mode) -> Option<Access<'_>> {
        let memory = self.memory().filter(|_| self.size > 0)?;
        let partial = mode == Mode::Replace && self.size < self.allocation.size;
        Some(Access {
            memory,
            mode: if partial { Mode::Update } else { mode },
        })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // The driver does not keep shared virtual memory for the commands that use it.
        if let Some(svm) = self.svm.take()
            && let Some(memory) = self.memory.take()
            && memory.wait_until_unused().is_ok()
        {
            drop(memory);
            // SAFETY: its buffer is released, and the commands have ended.
            drop(unsafe { svm.free(&self.context.handle) });
        }
    }
}
