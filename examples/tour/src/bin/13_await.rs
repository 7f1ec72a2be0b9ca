//! Awaits a result. Any executor will do; this one is `pollster`.

use cl_runtime::prelude::*;

#[cl_kernel]
fn halve(data: &mut [f32]) {
    cl! { data[get_global_id(0)] *= 0.5f; }
}

/// Holds up no thread while the device works.
async fn halved(queue: &Queue, halve: &Halve, numbers: Vec<f32>) -> cl_runtime::Result<Vec<f32>> {
    let mut buffer = Buffer::zeroed(&queue.context(), numbers.len())?;
    // The upload owns the vector, so nothing can change it meanwhile, and hands it back.
    let upload = queue.upload(&mut buffer, numbers)?;
    halve.launch(queue, buffer.len(), &mut buffer)?;
    let numbers = upload.await?;
    queue.download_into(&buffer, numbers)?.await
}

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    let halve = Halve::new(&ctx)?;
    let numbers = pollster::block_on(halved(ctx.queue(), &halve, vec![2.0, 4.0, 6.0]))?;
    println!("{numbers:?}");
    assert_eq!(numbers, [1.0, 2.0, 3.0]);
    Ok(())
}
