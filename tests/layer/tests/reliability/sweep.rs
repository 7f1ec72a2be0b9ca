//! Failing each call of a workload in turn.

use std::cell::RefCell;
use std::collections::BTreeMap;

use cl_layer::Failure;
use cl_runtime::{Context, Device, Error, Queue, Result};
use opencl3::device as info;
use opencl3::error_codes::CL_DEVICE_NOT_AVAILABLE;

/// Runs `work` on a fresh state once for each call that it makes, with that call failing.
///
/// It must give the driver's error, unless the call is a release or among the `absorbed`; then it
/// may also succeed, with its own assertions holding. Either way it must work when it is run
/// again on the same state, and dropping that, whose calls fail in turn too, must leave no handle.
///
/// Then it does all that with the device lost from that call on, where the error must be returned
/// with no panic or hang. Memory that a command may still have is then kept on purpose.
///
/// A device with memory of its own reads and writes through pinned memory, so one without is swept
/// both as it is and as such a device.
pub(crate) fn sweep<S>(
    absorbed: &[&str],
    prepare: impl Fn() -> S,
    work: impl Fn(&S) -> Result<()>,
) {
    cl_layer::reuse_contexts();
    let fail_each_call = || lose_the_device(fail_once(absorbed, &prepare, &work), &prepare, &work);
    fail_each_call();
    if Device::best().unwrap().shares_host_memory() {
        cl_layer::imitate_separate_memory();
        fail_each_call();
    }
}

/// What a run has made, to be dropped with its state: a `drop` has no way to report a failure.
#[derive(Default)]
pub(crate) struct Kept(RefCell<Vec<Queue>>);

impl Kept {
    pub(crate) fn queue(&self, queue: Queue) -> Queue {
        self.0.borrow_mut().push(queue.clone());
        queue
    }

    pub(crate) fn context(&self, ctx: Context) -> Context {
        self.queue(ctx.queue().clone()).context()
    }
}

/// A device is usable without these properties, so a question about one may fail.
const IDENTITY: [u32; 8] = [
    info::CL_DEVICE_UUID_KHR,
    info::CL_DEVICE_PCI_BUS_INFO_KHR,
    info::CL_DEVICE_PCI_BUS_ID_NV,
    info::CL_DEVICE_PCI_SLOT_ID_NV,
    0x400A, // NVIDIA's PCI domain
    info::CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV,
    info::CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV,
    info::CL_DEVICE_TOPOLOGY_AMD,
];

type Counts = BTreeMap<&'static str, u64>;

/// Returns the calls that `work` makes if none fails.
fn fail_once<S>(
    absorbed: &[&str],
    prepare: impl Fn() -> S,
    work: impl Fn(&S) -> Result<()>,
) -> Counts {
    let kept_for_a_lost_device = cl_layer::handles();
    // The first run may make other calls, as when it fills a cache.
    work(&prepare()).unwrap();
    let state = prepare();
    cl_layer::calls();
    work(&state).unwrap();
    drop(state);
    let mut calls = cl_layer::calls();
    calls.retain(|&name, _| !matches!(name, "event" | "clSVMFree"));

    let (mut failures, mut unused) = (0, absorbed.to_vec());
    for &name in calls.keys() {
        for after in 0.. {
            let failure = Failure {
                name,
                after,
                status: CL_DEVICE_NOT_AVAILABLE,
                for_good: false,
            };
            let Some(was_absorbed) = run(failure, prepare(), &work) else {
                break;
            };
            let may_pass = name.starts_with("clRelease")
                || absorbed.contains(&name)
                || cl_layer::failed_property().is_some_and(|it| IDENTITY.contains(&it));
            assert!(may_pass || !was_absorbed, "the failure was not reported");
            cl_layer::assert_handles(&kept_for_a_lost_device);
            unused.retain(|&other| !was_absorbed || other != name);
            failures += 1;
        }
    }
    // How often a status is asked for depends on how fast the device is.
    unused.retain(|&name| name != "clGetEventInfo");
    assert_eq!(unused, [""; 0], "these are never absorbed");
    println!("failed {failures} calls of {} functions", calls.len());
    calls
}

fn lose_the_device<S>(calls: Counts, prepare: impl Fn() -> S, work: impl Fn(&S) -> Result<()>) {
    for (name, count) in calls {
        for after in [0, count / 2, count - 1] {
            let failure = Failure {
                name,
                after,
                status: CL_DEVICE_NOT_AVAILABLE,
                for_good: true,
            };
            run(failure, prepare(), &work);
        }
    }
}

/// Whether `work` made the call and succeeded. `None` if dropping the state did not make it either.
fn run<S>(failure: Failure, state: S, work: impl Fn(&S) -> Result<()>) -> Option<bool> {
    println!("{failure:?}");
    cl_layer::fail(failure);
    let outcome = work(&state);
    let was_absorbed = outcome.is_ok() && cl_layer::has_failed();
    if let Err(error) = &outcome {
        let is_the_drivers = match error {
            Error::Driver { code, .. } => *code == failure.status,
            other => matches!(other, Error::OutOfMemory { .. }) && failure.name == "clSVMAlloc",
        };
        assert!(
            is_the_drivers || failure.for_good,
            "the cause is lost: {error}"
        );
        if !failure.for_good {
            assert!(cl_layer::stop_failing());
            work(&state).expect("it has not recovered");
        }
    }
    drop(state);
    let has_failed = cl_layer::stop_failing() || outcome.is_err();
    assert_eq!(cl_layer::complaints(), [""; 0]);
    has_failed.then_some(was_absorbed)
}
