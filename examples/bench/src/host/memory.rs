//! The cost of transfers, and of buffers that live for one use.

use std::ptr::null_mut;

use anyhow::{Result, ensure};
use cl_runtime::Pinned;
use cl_runtime::prelude::*;
use opencl3::memory::{
    Buffer as BareBuffer, CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, ClMem,
};
use opencl3::types::CL_BLOCKING;

use super::bare::Bare;
use super::blocking;
use crate::table::Table;

const TRANSFER_LEN: usize = 64 << 20;
const FRAME_LEN: usize = 3840 * 2160;

#[cl_kernel]
fn copy_frame(from: &[Uint4], to: &mut [Uint4]) {
    cl! { to[get_global_id(0)] = from[get_global_id(0)]; }
}

pub(super) fn transfers(ctx: &Context, bare: &Bare) -> Result<Table> {
    let (queue, data) = (
        ctx.queue(),
        Vec::from_iter((0..TRANSFER_LEN).map(|index| index as f32)),
    );
    let (mut buffer, mut bare_buffer) = (
        Buffer::zeroed(ctx, TRANSFER_LEN)?,
        bare.buffer(0, TRANSFER_LEN)?,
    );
    let (mut ordinary, mut pinned) = (data.clone(), Pinned::from_slice(ctx, &data)?);

    let (holder, mut start) = (
        bare.buffer(CL_MEM_ALLOC_HOST_PTR, TRANSFER_LEN)?,
        null_mut(),
    );
    // SAFETY: the mapping has this many elements, and lasts until after the slice's last use.
    let bare_pinned = unsafe {
        bare.queue.enqueue_map_buffer(
            &holder,
            CL_BLOCKING,
            CL_MAP_READ | CL_MAP_WRITE,
            0,
            size_of_val(&*data),
            &mut start,
            &[],
        )?;
        std::ptr::copy_nonoverlapping(data.as_ptr(), start.cast(), TRANSFER_LEN);
        std::slice::from_raw_parts_mut(start.cast::<f32>(), TRANSFER_LEN)
    };

    let mut table = Table::new(
        &["256 MiB"],
        &["cl-runtime, GB/s", "bare C calls, GB/s", "Ratio"],
    );
    let mut bare_ordinary = data.clone();
    for (kind, ours, theirs) in [
        ("pinned", &mut *pinned, bare_pinned),
        ("ordinary", &mut *ordinary, &mut *bare_ordinary),
    ] {
        queue.fill(&mut buffer, 0.0)?;
        queue.write(&mut buffer, ours)?;
        ours.fill(0.0);
        queue.read_into(&buffer, ours)?;
        ensure!(*ours == *data, "a transfer of {kind} memory is wrong");

        let up = [
            blocking(|| Ok(queue.write(&mut buffer, ours)?))?,
            blocking(|| bare.write(&mut bare_buffer, theirs))?,
        ];
        let down = [
            blocking(|| Ok(queue.read_into(&buffer, ours)?))?,
            blocking(|| bare.read(&bare_buffer, theirs))?,
        ];
        for (direction, times) in [("upload from", up), ("download to", down)] {
            let [ours, theirs] = times.map(|time| size_of_val(&*data) as f64 / time.median / 1e3);
            table.row(&[
                &format!("{direction} {kind} memory"),
                &format!("{ours:.1}"),
                &format!("{theirs:.1}"),
                &format!("{:.2}", ours / theirs),
            ]);
        }
    }
    // SAFETY: the slice is no longer used.
    unsafe {
        bare.queue
            .enqueue_unmap_mem_object(holder.get(), start, &[])
    }?;
    Ok(table)
}

pub(super) fn short_lived(ctx: &Context, bare: &Bare) -> Result<Table> {
    let (queue, kernel, len) = (ctx.queue(), CopyFrame::new(ctx)?, FRAME_LEN / 4);
    let frame = vec![Uint4::splat(7); len];
    let (source, mut kept) = (Buffer::from_slice(ctx, &frame)?, Buffer::zeroed(ctx, len)?);
    let launch = |to: &mut Slice<Uint4>| {
        Ok(kernel
            .launch(queue, len, &source, to)
            .and_then(|()| queue.finish())?)
    };
    let copy = |to: &mut Slice<Uint4>| Ok(queue.copy(&source, to).and_then(|()| queue.finish())?);
    launch(&mut kept)?;
    ensure!(queue.read(&kept)? == frame, "the copy is wrong");

    let (bare_source, bare_kept) = (bare.filled(FRAME_LEN, 7.0)?, bare.buffer(0, FRAME_LEN)?);
    let launch_bare = |to: &BareBuffer<f32>| {
        // SAFETY: both buffers hold a frame.
        unsafe {
            bare.copy.set_arg(0, &bare_source)?;
            bare.copy.set_arg(1, to)?;
            bare.enqueue(&bare.copy, len)?;
        }
        bare.finish()
    };

    let mut table = Table::new(
        &["Copy a 4K frame and wait"],
        &["Kept buffer, µs", "New buffer, µs"],
    );
    table.row(&[
        &"cl-runtime, by a checked kernel",
        &blocking(|| launch(&mut kept))?,
        &blocking(|| launch(&mut Buffer::zeroed(ctx, len)?))?,
    ]);
    table.row(&[
        &"cl-runtime, by `queue.copy`",
        &blocking(|| copy(&mut kept))?,
        &blocking(|| copy(&mut Buffer::zeroed(ctx, len)?))?,
    ]);
    table.row(&[
        &"bare C calls, by a kernel",
        &blocking(|| launch_bare(&bare_kept))?,
        &blocking(|| launch_bare(&bare.buffer(0, FRAME_LEN)?))?,
    ]);
    Ok(table)
}
