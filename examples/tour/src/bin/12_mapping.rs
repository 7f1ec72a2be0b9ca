//! Fills and inspects a buffer through a mapping, and cuts a tile out of a matrix.

use cl_runtime::prelude::*;
use cl_runtime::{BufferOptions, Rect};

const WIDTH: usize = 8;

#[cl_kernel]
fn square(data: &mut [u32]) {
    cl! { data[get_global_id(0)] *= data[get_global_id(0)]; }
}

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let mut matrix = BufferOptions::new().pinned().zeroed(&ctx, WIDTH * WIDTH)?;

    // The closure gets an ordinary slice, which cannot outlive the mapping.
    queue.map_mut(&mut matrix, |cells| {
        cells.iter_mut().zip(0..).for_each(|(cell, n)| *cell = n);
    })?;
    Square::new(&ctx)?.launch(queue, matrix.len(), &mut matrix)?;
    let sum: u32 = queue.map(&matrix, |cells| cells.iter().sum())?;
    println!("the squares add up to {sum}");
    assert_eq!(sum, 85_344);

    let mut tile = [0; 4];
    let packed = Rect::new([2, 2]);
    queue.read_rect(
        &matrix,
        packed.at([2, 1]).row_pitch(WIDTH),
        &mut tile,
        packed,
    )?;
    println!("the tile at column 2, row 1 is {tile:?}");
    assert_eq!(tile, [100, 121, 324, 361]);
    Ok(())
}
