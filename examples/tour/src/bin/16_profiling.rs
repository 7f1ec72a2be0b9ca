//! The device's time for one launch, and a summary of a whole run.

use cl_runtime::Profiler;
use cl_runtime::prelude::*;

#[cl_kernel]
fn step(data: &mut [f32]) {
    cl! { data[get_global_id(0)] = cos(data[get_global_id(0)]); }
}

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    let (queue, step) = (ctx.queue(), Step::new(&ctx)?);
    let mut data = Buffer::zeroed(&ctx, 1 << 16)?;
    let mut launch = || step.launch(queue, data.len(), &mut data);

    // A driver may compile or allocate at the first launch.
    launch()?;
    println!("One step takes {:?}", queue.time(&mut launch)?);

    let profiler = Profiler::start(&ctx);
    (0..30).try_for_each(|_| launch())?;
    println!("cos(x) = x at {:.4}", queue.read(&data)?[0]);
    println!("{}", profiler.finish()?);
    Ok(())
}
