//! A launch allocates nothing. A binary of its own, because it replaces the allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use cl_runtime::Profiler;
use cl_runtime::prelude::*;

struct Counting;

thread_local!(static COUNT: Cell<usize> = const { Cell::new(0) });

// SAFETY: every call goes on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[cl_kernel]
fn add(a: f32, x: &[f32], y: &mut [f32]) {
    cl! { y[get_global_id(0)] += a * x[get_global_id(0)]; }
}

#[test]
fn a_launch_allocates_only_while_it_is_profiled() {
    let ctx = Context::new().unwrap();
    let add = Add::new(&ctx).unwrap();
    let x = Buffer::from_slice(&ctx, &[1.0; 64]).unwrap();
    let mut y = Buffer::zeroed(&ctx, 64).unwrap();
    // An event would show too: each is kept in an `Arc`.
    let mut allocations = || {
        add.launch(ctx.queue(), 64, 1.0, &x, &mut y).unwrap();
        let before = COUNT.get();
        (0..100).for_each(|_| add.launch(ctx.queue(), 64, 1.0, &x, &mut y).unwrap());
        COUNT.get() - before
    };
    assert_eq!(allocations(), 0);
    let profiler = Profiler::start(&ctx);
    assert!(allocations() >= 100);
    drop(profiler);
    assert_eq!(allocations(), 0);
    assert_eq!(ctx.queue().read(&y).unwrap(), [303.0; 64]);
}
