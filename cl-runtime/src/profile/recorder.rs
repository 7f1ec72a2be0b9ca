//! Keeping the events of commands, and turning them into times.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::{Span, SpanKind};
use crate::driver::EventHandle;
use crate::error::Result;
use crate::queue::Lane;
use crate::sync::lock;

/// Past this many events, those that have ended are turned into spans and released.
const KEPT_EVENTS: usize = 256;

/// What a command is called in a profile.
#[derive(Clone, Copy)]
pub(crate) struct Work<'a> {
    name: &'a str,
    kind: SpanKind,
    bytes: usize,
}

impl<'a> Work<'a> {
    /// The runtime's own business, which no profile shows.
    pub(crate) const HIDDEN: Self = Self::transfer("", 0);

    pub(crate) const fn kernel(name: &'a str) -> Self {
        let (kind, bytes) = (SpanKind::Kernel, 0);
        Self { name, kind, bytes }
    }

    pub(crate) const fn transfer(name: &'a str, bytes: usize) -> Self {
        let kind = SpanKind::Transfer;
        Self { name, kind, bytes }
    }
}

/// The recordings under way in a context.
#[derive(Default)]
pub(crate) struct Recorders {
    any: AtomicBool,
    all: Mutex<Vec<Arc<Mutex<Recorder>>>>,
}

pub(super) struct Recorder {
    began: Instant,
    /// The one lane to record, if not all.
    only: Option<u64>,
    /// The lanes that have been seen, by their number in the profile, with their devices.
    pub(super) lanes: Vec<(u64, usize)>,
    /// For each device, what its clock read when the recording began.
    origins: Vec<Option<i128>>,
    running: VecDeque<Running>,
    spans: Vec<Span>,
}

struct Running {
    span: Span,
    queued: Duration,
    event: Arc<EventHandle>,
    lane: Arc<Lane>,
}

impl Recorders {
    /// Whether commands need events.
    #[inline]
    pub(crate) fn are_on(&self) -> bool {
        self.any.load(Relaxed)
    }

    #[cold]
    pub(crate) fn note(
        &self,
        work: Work<'_>,
        lane: &Arc<Lane>,
        event: &Arc<EventHandle>,
        queued: Instant,
    ) {
        if !work.name.is_empty() {
            for recorder in lock(&self.all).iter() {
                lock(recorder).note(work, lane, event, queued);
            }
        }
    }

    pub(super) fn add(&self, recorder: Recorder) -> Arc<Mutex<Recorder>> {
        let (recorder, mut all) = (Arc::new(Mutex::new(recorder)), lock(&self.all));
        all.push(Arc::clone(&recorder));
        self.any.store(true, Relaxed);
        recorder
    }

    pub(super) fn remove(&self, recorder: &Arc<Mutex<Recorder>>) {
        let mut all = lock(&self.all);
        all.retain(|other| !Arc::ptr_eq(other, recorder));
        self.any.store(!all.is_empty(), Relaxed);
    }
}

impl Recorder {
    /// `first` get the first numbers, whether or not they have work.
    pub(super) fn new(devices: usize, first: [&Lane; 2], only: Option<&Lane>) -> Self {
        Self {
            began: Instant::now(),
            only: only.map(|lane| lane.id),
            lanes: first.map(|lane| (lane.id, lane.device)).into(),
            origins: vec![None; devices],
            running: VecDeque::new(),
            spans: Vec::new(),
        }
    }

    fn note(
        &mut self,
        work: Work<'_>,
        lane: &Arc<Lane>,
        event: &Arc<EventHandle>,
        queued: Instant,
    ) {
        if self.only.is_some_and(|only| only != lane.id) {
            return;
        }
        let known = self.lanes.iter().position(|&(id, _)| id == lane.id);
        let queue = known.unwrap_or_else(|| {
            self.lanes.push((lane.id, lane.device));
            self.lanes.len() - 1
        });
        self.running.push_back(Running {
            span: Span {
                name: work.name.to_owned(),
                kind: work.kind,
                queue,
                start: Duration::ZERO,
                duration: Duration::ZERO,
                bytes: work.bytes,
            },
            queued: queued.saturating_duration_since(self.began),
            event: Arc::clone(event),
            lane: Arc::clone(lane),
        });
        // What fails here stays, and fails again in `finish`.
        while self.running.len() > KEPT_EVENTS
            && self.running[0].event.has_ended().unwrap_or(false)
            && self.time_oldest().is_ok()
        {}
    }

    /// Waits for the commands, and gives their spans in the order of their starts.
    pub(super) fn finish(&mut self) -> Result<Vec<Span>> {
        while let Some(oldest) = self.running.front() {
            oldest.lane.wait(&oldest.event)?;
            self.time_oldest()?;
        }
        self.spans.sort_by_key(|span| span.start);
        Ok(std::mem::take(&mut self.spans))
    }

    fn time_oldest(&mut self) -> Result<()> {
        let [queued, start, end] = self.running[0].event.times()?;
        if let Some(oldest) = self.running.pop_front() {
            // Each device has a clock of its own. When its first command was queued ties it to the host's.
            let origin = *self.origins[oldest.lane.device]
                .get_or_insert(i128::from(queued) - oldest.queued.as_nanos() as i128);
            self.spans.push(Span {
                start: Duration::from_nanos((i128::from(start) - origin).max(0) as u64),
                duration: Duration::from_nanos(end.saturating_sub(start)),
                ..oldest.span
            });
        }
        Ok(())
    }
}
