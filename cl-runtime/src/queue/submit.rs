//! The one way onto a queue: lock the memory, wait for its history, enqueue, and add to it.

use std::sync::{Arc, MutexGuard};

use smallvec::SmallVec;

use super::history::{Events, History, Use};
use super::{Memory, Queue};
use crate::driver::{Command, Enqueued, EventHandle};
use crate::error::Result;
use crate::sync::lock;

/// What a command does to a memory object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Read,
    /// Writes, and may read or leave parts as they were.
    Update,
    /// Writes every byte, and reads none.
    Replace,
}

#[derive(Clone, Copy)]
pub(crate) struct Access<'a> {
    pub(crate) memory: &'a Memory,
    pub(crate) mode: Mode,
}

struct Locked<'a> {
    access: Access<'a>,
    history: MutexGuard<'a, History>,
}

impl Queue {
    /// Enqueues one command after all the work that its accesses depend on.
    #[inline]
    pub(crate) fn submit(
        &self,
        accesses: &mut [Access<'_>],
        enqueue: impl FnOnce(Command<'_>) -> Enqueued,
    ) -> Result<()> {
        self.ordered(accesses, false, enqueue).map(drop)
    }

    /// Like [`submit`](Self::submit), and returns only once the command, if it was enqueued, has
    /// ended. No lock is held meanwhile.
    pub(crate) fn submit_and_wait(
        &self,
        accesses: &mut [Access<'_>],
        enqueue: impl FnOnce(Command<'_>) -> Enqueued,
    ) -> Result<()> {
        let event = self.ordered(accesses, true, enqueue)?;
        self.lane.wait(&event.expect("an event was asked for"))
    }

    /// Nothing can fail after `enqueue` has succeeded, so an error means that nothing is running.
    #[inline]
    fn ordered(
        &self,
        accesses: &mut [Access<'_>],
        wants_event: bool,
        enqueue: impl FnOnce(Command<'_>) -> Enqueued,
    ) -> Result<Option<Arc<EventHandle>>> {
        let many_lanes = self.shared.needs_events(&self.lane);
        let mut locked = lock_all(accesses);
        let mut after = Events::new();
        for Locked { access, history } in &mut locked {
            if history.owed_zeros > 0 && access.mode != Mode::Replace {
                self.write_zeros(access.memory, history, many_lanes)?;
            }
            history.dependencies(&self.lane, access.mode != Mode::Read, &mut after)?;
        }

        let wants_event = wants_event || many_lanes;
        let event = enqueue(Command {
            queue: &self.lane.handle,
            after: &after,
            wants_event,
        })?;
        let event = event.map(Arc::new);

        for Locked { access, history } in &mut locked {
            history.owed_zeros = 0;
            let command = Use {
                lane: Arc::clone(&self.lane),
                event: event.clone(),
            };
            history.record(command, access.mode != Mode::Read);
        }
        Ok(event)
    }

    #[cold]
    fn write_zeros(&self, memory: &Memory, history: &mut History, wants_event: bool) -> Result<()> {
        let size = history.owed_zeros;
        // Drivers fill faster with a wide pattern.
        let pattern = &[0; 16][..1 << size.trailing_zeros().min(4)];
        let command = Command {
            queue: &self.lane.handle,
            after: &[],
            wants_event,
        };
        let event = command
            .fill(&memory.handle, 0, size, pattern)?
            .map(Arc::new);
        history.owed_zeros = 0;
        history.record(
            Use {
                lane: Arc::clone(&self.lane),
                event,
            },
            true,
        );
        Ok(())
    }
}

/// Locks each object once, in the order of their addresses, so two threads cannot deadlock.
#[inline]
fn lock_all<'a>(accesses: &mut [Access<'a>]) -> SmallVec<[Locked<'a>; 16]> {
    accesses.sort_unstable_by_key(|access| std::ptr::from_ref(access.memory));
    let mut locked = SmallVec::<[Locked<'a>; 16]>::new();
    for &access in &*accesses {
        match locked.last_mut() {
            Some(last) if std::ptr::eq(last.access.memory, access.memory) => {
                if last.access.mode != access.mode {
                    last.access.mode = Mode::Update;
                }
            }
            _ => locked.push(Locked {
                access,
                history: lock(&access.memory.history),
            }),
        }
    }
    locked
}
