//! Events, futures, and transfers that run while the host goes on.

use std::pin::Pin;
use std::sync::{Arc, mpsc};
use std::task::{Poll, Wake, Waker};
use std::time::Duration;

use cl_runtime::prelude::*;
use cl_runtime::{Error, Event, Pending, Pinned};
use opencl3::event::CL_EVENT_COMMAND_EXECUTION_STATUS;

use crate::gate::{Gate, PATIENCE};
use crate::support::{ctx, fails, queue, read, upload, with_environment, zeroed};

struct Signal(mpsc::Sender<()>);

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        self.0.send(()).unwrap();
    }
}

/// Polls work that cannot have ended, and gives what its waker reports to.
fn poll_pending<T: Send>(work: &mut Pending<T>) -> mpsc::Receiver<()> {
    let (sender, woken) = mpsc::channel();
    let waker = Waker::from(Arc::new(Signal(sender)));
    let poll = Pin::new(work).poll(&mut std::task::Context::from_waker(&waker));
    assert!(matches!(poll, Poll::Pending));
    woken
}

#[test]
fn transfers_hand_their_memory_back() {
    let mut buffer = zeroed::<u32>(3);
    let sent = queue().upload(&mut buffer, vec![1, 2, 3]).unwrap();
    let pinned = Pinned::zeroed(ctx(), 2).unwrap();
    let tail = buffer.view(1..).unwrap();
    let received = ctx().transfer_queue().download_into(&tail, pinned).unwrap();
    let pinned = received.wait().unwrap();
    assert_eq!(
        (&*pinned, sent.wait().unwrap()),
        (&[2, 3][..], vec![1, 2, 3])
    );

    drop(
        queue()
            .upload(&mut buffer.view_mut(..2).unwrap(), pinned)
            .unwrap(),
    );
    assert_eq!(
        queue().download(&buffer).unwrap().wait_sleeping().unwrap(),
        [2, 3, 3]
    );
}

#[test]
fn an_array_stays_put_when_its_transfer_is_moved() {
    let gate = Gate::new();
    let buffer = gate.buffer(&[5, 6]);
    let moved = vec![gate.queue.download_into(&buffer, [0; 2]).unwrap()];
    gate.open();
    assert_eq!(moved.into_iter().next().unwrap().wait().unwrap(), [5, 6]);
}

#[test]
fn images_are_transferred_in_the_background() {
    let mut image = Image3d::<Float4>::zeroed(ctx(), [2, 2, 2]).unwrap();
    let pixels: Vec<_> = (0..8u8).map(|i| Float4::splat(i.into())).collect();
    drop(
        ctx()
            .transfer_queue()
            .upload_image(&mut image, pixels.clone())
            .unwrap(),
    );
    assert_eq!(
        queue().download_image(&image).unwrap().wait().unwrap(),
        pixels
    );
    fails(
        queue().upload_image(&mut image, vec![]),
        &["0 elements into 8"],
    );
}

#[test]
fn empty_and_unequal_transfers() {
    assert_eq!(
        queue().download(&zeroed::<u8>(0)).unwrap().wait().unwrap(),
        []
    );
    assert!(Pinned::<u8>::zeroed(ctx(), 0).unwrap().is_empty());
    fails(
        queue().upload(&mut zeroed(2), vec![1u8]),
        &["1 elements into 2"],
    );
    fails(
        queue().download_into(&zeroed(2), [0u8; 3]),
        &["2 elements into 3"],
    );
    let error = fails(Pinned::<u64>::zeroed(ctx(), usize::MAX / 8), &["pinned"]);
    assert!(matches!(error, Error::OutOfMemory { .. }));
}

#[test]
fn a_dropped_transfer_keeps_its_memory_until_it_has_ended() {
    let gate = Gate::new();
    let mut buffer = gate.buffer(&[0; 3]);
    let data: Arc<[u32]> = Arc::new([1, 2, 3]);
    drop(gate.queue.upload(&mut buffer, Arc::clone(&data)).unwrap());
    gate.queue.flush().unwrap();
    assert_eq!(Arc::strong_count(&data), 2);
    gate.open();
    gate.queue.finish().unwrap();
    assert_eq!(Arc::strong_count(&data), 1);
    assert_eq!(gate.queue.read(&buffer).unwrap(), [1, 2, 3]);
}

#[test]
fn a_forgotten_transfer_is_harmless() {
    let mut buffer = zeroed::<u32>(1 << 16);
    std::mem::forget(queue().upload(&mut buffer, vec![9; 1 << 16]).unwrap());
    std::mem::forget(queue().download(&buffer).unwrap());
    assert_eq!(read(&buffer), vec![9; 1 << 16]);
}

#[test]
fn a_queue_can_wait_for_an_event_of_another() {
    let gate = Gate::new();
    let other = Queue::new(&gate.queue.context()).unwrap();
    let event = gate.queue.event().unwrap();
    other.after(&event).unwrap();
    fails(queue().after(&event), &["the event", "another context"]);
    let later = other.event().unwrap();
    std::thread::sleep(Duration::from_millis(20));
    assert!(!later.is_done());
    gate.open();
    later.wait().unwrap();
    assert!(event.is_done());
}

#[test]
fn awaiting_needs_no_flush() {
    let mut buffer = upload(&[0u32; 4]);
    let data = pollster::block_on(async {
        queue().fill(&mut buffer, 3)?;
        queue().event()?.await?;
        queue().download(&buffer)?.await
    });
    assert_eq!(data.unwrap(), [3; 4]);
}

#[test]
fn a_future_wakes_its_latest_waker() {
    let gate = Gate::new();
    let mut download = gate.queue.download(&gate.buffer(&[4])).unwrap();
    let (first, latest) = (poll_pending(&mut download), poll_pending(&mut download));
    gate.open();
    latest.recv_timeout(PATIENCE).unwrap();
    assert!(first.try_recv().is_err());
    assert_eq!(pollster::block_on(download).unwrap(), [4]);
}

#[test]
fn awaiting_work_that_failed_gives_the_error() {
    // Alone, because a driver may give up on more than the one context.
    with_environment(&[], || {
        let gate = Gate::new();
        let buffer = gate.buffer(&[4]);
        let mut download = gate.queue.download(&buffer).unwrap();
        let woken = poll_pending(&mut download);
        gate.end_with(opencl3::error_codes::CL_OUT_OF_RESOURCES);
        woken.recv_timeout(PATIENCE).unwrap();
        // Whether a failure spreads to later commands is up to the driver. Intel's runs them.
        let status =
            opencl3::event::get_event_info(download.as_raw(), CL_EVENT_COMMAND_EXECUTION_STATUS);
        match (i32::from(status.unwrap()), pollster::block_on(download)) {
            (..0, Err(Error::Driver { .. })) => {}
            (0, Ok(data)) if ctx().device().platform_name().contains("Intel") => {
                assert_eq!(data, [4]);
            }
            other => panic!("{other:?}"),
        }
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_sleeping_wait_gives_up_its_core() {
    fn sleeps() -> u64 {
        let status = std::fs::read_to_string("/proc/thread-self/status").unwrap();
        let count = status.split("\nvoluntary_ctxt_switches:").nth(1).unwrap();
        count.split_whitespace().next().unwrap().parse().unwrap()
    }
    let gate = Gate::new();
    let event = gate.queue.event().unwrap();
    let before = sleeps();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(300));
            gate.open();
        });
        event.wait_sleeping().unwrap();
        assert!(sleeps() > before + 2);
    });
}

const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<(Event, Pending<Vec<f32>>, Pinned<f32>)>();
};
