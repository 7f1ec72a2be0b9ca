//! The objects that the caller holds.

use std::collections::{BTreeMap, HashMap};
use std::sync::{LazyLock, Mutex};

use crate::loans::Loans;
use crate::{Call, Failure};

#[derive(Default)]
pub(crate) struct Ledger {
    pub(crate) calls: BTreeMap<&'static str, u64>,
    pub(crate) complaints: Vec<String>,
    pub(crate) failure: Option<Failure>,
    pub(crate) has_failed: bool,
    /// What the last call that was failed had asked about a device, if it had.
    pub(crate) failed_property: Option<u32>,
    pub(crate) has_own_memory: bool,
    /// What made each object, and how many references to it are held.
    objects: HashMap<usize, (&'static str, usize)>,
    /// The start and the size of each mapping.
    mappings: Vec<(usize, usize)>,
    loans: Loans,
}

pub(crate) fn with<R>(work: impl FnOnce(&mut Ledger) -> R) -> R {
    static LEDGER: LazyLock<Mutex<Ledger>> = LazyLock::new(Mutex::default);
    crate::heap::uncounted(|| work(&mut LEDGER.lock().unwrap()))
}

impl Ledger {
    /// Notes what the call gives up. Afterwards another thread could have got the same address.
    pub(crate) fn before(&mut self, call: &Call) {
        *self.calls.entry(call.name).or_default() += 1;
        match call.name {
            "clSVMFree" => {
                self.free(call[1], 1);
                self.release(call.name, call[1]);
            }
            "clEnqueueUnmapMemObject" => {
                match self
                    .mappings
                    .iter()
                    .position(|&(start, _)| start == call[2])
                {
                    Some(index) => {
                        let (start, size) = self.mappings.swap_remove(index);
                        self.free(start, size);
                    }
                    None => self
                        .complaints
                        .push("an unmap of what is not mapped".into()),
                }
            }
            name if name.starts_with("clRelease") => self.release(name, call[0]),
            _ => {}
        }
    }

    /// Notes what a call that succeeded has made.
    pub(crate) fn after(&mut self, call: &Call, result: usize) {
        match call.name {
            "clEnqueueMapBuffer" => self.mappings.push((result, call[5])),
            "clEnqueueMapImage" => self.mappings.push((result, 1)),
            "clSVMAlloc" => self.hold(call.name, result),
            name if name.starts_with("clCreate") => self.hold(name, result),
            name if name.starts_with("clRetain") => self.hold(name, call[0]),
            _ => {}
        }
        if call.name.starts_with("clEnqueue")
            && let (_, Some(event)) = call.events()
        {
            *self.calls.entry("event").or_default() += 1;
            self.hold("event", event);
        }
        self.loans.note(call, result);
    }

    pub(crate) fn free(&mut self, start: usize, size: usize) {
        if let Some(command) = self.loans.user_of(start..start + size) {
            self.complaints.push(format!(
                "{size} bytes were freed while {command} could still use them"
            ));
        }
    }

    pub(crate) fn handles(&self) -> BTreeMap<&'static str, usize> {
        let mappings = self.mappings.iter().map(|_| ("mapping", 1));
        let mut counts = BTreeMap::new();
        for (maker, count) in self.objects.values().copied().chain(mappings) {
            *counts.entry(maker).or_default() += count;
        }
        counts
    }

    pub(crate) fn stop_all_work(&mut self) {
        for (&queue, &(maker, _)) in &self.objects {
            if maker == "clCreateCommandQueue" {
                // SAFETY: the queue is held.
                unsafe { Call::new("clFinish", &[queue]).forward() };
            }
        }
        self.loans.end_all();
    }

    fn hold(&mut self, maker: &'static str, object: usize) {
        self.objects.entry(object).or_insert((maker, 0)).1 += 1;
    }

    fn release(&mut self, name: &str, object: usize) {
        match self.objects.get_mut(&object) {
            None => self.complaints.push(format!("{name} of what is not held")),
            Some((_, 1)) => {
                self.objects.remove(&object);
                self.loans.forget(object);
            }
            Some((_, count)) => *count -= 1,
        }
    }
}
