//! A panic of the user's must not free memory that a command is using.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cl_layer::{alone, intercept};
use cl_runtime::prelude::*;
use opencl3::event::{CL_EVENT_COMMAND_EXECUTION_STATUS, CL_RUNNING};

use crate::support::Add;

struct PanicsWhenDropped([u32; 1]);

impl AsRef<[u32]> for PanicsWhenDropped {
    fn as_ref(&self) -> &[u32] {
        &self.0
    }
}

impl Drop for PanicsWhenDropped {
    fn drop(&mut self) {
        panic!("on purpose");
    }
}

#[test]
fn the_memory_of_a_dropped_transfer_is_not_dropped_in_the_middle_of_another() {
    static SEEMS_BUSY: AtomicBool = AtomicBool::new(true);
    alone(|| {
        intercept(|call| {
            let running = CL_RUNNING.to_ne_bytes();
            let answer = || {
                call.answer(
                    "clGetEventInfo",
                    CL_EVENT_COMMAND_EXECUTION_STATUS,
                    &running,
                )
            };
            SEEMS_BUSY.load(Relaxed).then(answer)?
        });
        let ctx = Context::new().unwrap();
        let (add, queue) = (Add::new(&ctx).unwrap(), ctx.queue());
        let mut last = Buffer::zeroed(&ctx, 1).unwrap();
        drop(queue.upload(&mut last, PanicsWhenDropped([7])).unwrap());
        SEEMS_BUSY.store(false, Relaxed);

        // So many records to read that commands start on them in the background.
        for _ in 0..200 {
            let mut next = Buffer::zeroed(&ctx, 1).unwrap();
            add.launch(queue, 1, &last, &mut next).unwrap();
            last = next;
        }
        let part = vec![0; 1];
        let mut two = Buffer::zeroed(&ctx, 2).unwrap();
        add.launch(queue, 1, &last, &mut two).unwrap();
        Queue::new(&ctx)
            .unwrap()
            .write(&mut two.view_mut(1..).unwrap(), &part)
            .unwrap();

        assert!(catch_unwind(AssertUnwindSafe(|| queue.finish())).is_err());
        assert_eq!(queue.read(&two).unwrap(), [7, 0]);
    });
}
