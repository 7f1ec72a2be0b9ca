//! The devices, each with threads of its own: a driver's call cannot be abandoned, but a thread can.

mod lane;
mod roster;

use std::io;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use cl_filters::image::DynamicImage;
use cl_filters::{Pipeline, Profile};
use cl_runtime::Device;

use crate::console::Console;
use lane::{Reply, Task};
use roster::Roster;

/// How often a waiting worker asks whether its device is overdue.
const POLL: Duration = Duration::from_millis(100);

/// How the devices are to work.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) strip_bytes: u64,
    pub(crate) timeout: Duration,
    pub(crate) profile: bool,
}

pub(crate) struct Filtered {
    pub(crate) image: DynamicImage,
    pub(crate) profile: Profile,
    /// Its index in [`Pool::names`].
    pub(crate) device: usize,
}

pub(crate) struct Pool {
    names: Vec<String>,
    queues: Vec<Sender<Task>>,
    threads: Vec<JoinHandle<()>>,
    roster: Arc<Mutex<Roster>>,
    timeout: Duration,
}

/// The devices that `--device` names.
pub(crate) fn select(selectors: &[String]) -> cl_runtime::Result<Vec<Device>> {
    if selectors.is_empty() {
        return Ok(vec![Device::best()?]);
    }
    let mut devices = Device::all()?;
    if !selectors
        .iter()
        .any(|name| name.eq_ignore_ascii_case("all"))
    {
        let named = selectors.iter().map(|name| Device::select(name));
        let named = named.collect::<Result<Vec<_>, _>>()?;
        devices.retain(|device| named.contains(device));
    }
    Ok(devices)
}

impl Pool {
    /// Each device gets a context of its own, so they may be of different platforms.
    pub(crate) fn start(
        devices: Vec<Device>,
        pipeline: &Arc<Pipeline>,
        limits: Limits,
    ) -> io::Result<Self> {
        let all = Device::all().unwrap_or_default();
        let mut pool = Self {
            names: Vec::new(),
            queues: Vec::new(),
            threads: Vec::new(),
            roster: Arc::new(Mutex::new(Roster::new(devices.len(), limits.timeout))),
            timeout: limits.timeout,
        };
        for (slot, device) in devices.into_iter().enumerate() {
            let index = all
                .iter()
                .position(|listed| *listed == device)
                .unwrap_or(slot);
            pool.names
                .push(format!("device {index} ({})", device.name()));
            let (queue, threads) = lane::start(device, slot, pipeline, limits, &pool.roster)?;
            pool.queues.push(queue);
            pool.threads.extend(threads);
        }
        Ok(pool)
    }

    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether every device has been given up on.
    pub(crate) fn is_lost(&self) -> bool {
        self.roster().all_lost(Instant::now())
    }

    /// Filters on the device that should finish first. If that fails or is overdue, another is
    /// asked too, and the first result counts.
    pub(crate) fn filter(
        &self,
        image: &Arc<DynamicImage>,
        console: &Console,
    ) -> Result<Filtered, String> {
        let pixels = u64::from(image.width()) * u64::from(image.height());
        let (reply, replies) = mpsc::channel();
        let (mut tried, mut awaited, mut failure) = (Vec::new(), Vec::new(), None);
        loop {
            let (mut roster, now) = (self.roster(), Instant::now());
            awaited.retain(|&device| !roster.is_lost(device, now));
            if awaited.iter().all(|&device| roster.is_overdue(device, now))
                && let Some(device) = roster.assign(pixels, &tried, now)
            {
                let (image, reply) = (Arc::clone(image), reply.clone());
                // The lanes live as long as their queue.
                let _ = self.queues[device].send(Task {
                    image,
                    pixels,
                    reply,
                });
                tried.push(device);
                awaited.push(device);
            }
            drop(roster);
            if awaited.is_empty() {
                return Err(failure.unwrap_or_else(|| self.silence(tried.last())));
            }
            match replies.recv_timeout(POLL) {
                Ok(Reply {
                    result: Ok(filtered),
                    ..
                }) => {
                    self.note_takeover(tried[0], filtered.device, failure, console);
                    return Ok(filtered);
                }
                Ok(Reply {
                    device,
                    result: Err(cause),
                }) => {
                    awaited.retain(|&other| other != device);
                    failure = failure.or(Some(cause));
                }
                Err(_) => self.note_stall(awaited[0], console),
            }
        }
    }

    /// Releases the devices, unless one has failed or is still at work: then it may never let go.
    pub(crate) fn shut_down(self) -> bool {
        if !self.roster().is_calm() {
            std::mem::forget(self);
            return false;
        }
        drop(self.queues);
        self.threads.into_iter().all(|thread| thread.join().is_ok())
    }

    fn note_stall(&self, device: usize, console: &Console) {
        let mut roster = self.roster();
        if roster.has_stalled(device, Instant::now()) && roster.is_first_complaint(device) {
            drop(roster);
            let (name, seconds) = (&self.names[device], self.timeout.as_secs_f64());
            console.note(format_args!(
                "{name} has gone silent, and is given {seconds} s in all (--timeout)"
            ));
        }
    }

    fn note_takeover(&self, from: usize, to: usize, failure: Option<String>, console: &Console) {
        if from != to && self.roster().is_first_complaint(from) {
            let what = failure.map_or("is late".into(), |cause| format!("failed ({cause})"));
            console.note(format_args!(
                "{} {what}, so {} took over",
                self.names[from], self.names[to]
            ));
        }
    }

    fn silence(&self, device: Option<&usize>) -> String {
        let Some(&device) = device else {
            return "no device answers".into();
        };
        let (name, seconds) = (&self.names[device], self.timeout.as_secs_f64());
        format!("{name} finished nothing in {seconds} s: if it is only slow, raise --timeout")
    }

    fn roster(&self) -> MutexGuard<'_, Roster> {
        lock(&self.roster)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
