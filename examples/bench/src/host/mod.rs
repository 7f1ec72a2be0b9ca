//! What the runtime itself costs, beside the bare C calls on the same device.

mod bare;
mod launches;
mod memory;

use anyhow::Result;
use cl_runtime::Context;

use crate::timing::{Timing, measure};

pub(crate) fn run(ctx: &Context) -> Result<()> {
    let bare = bare::Bare::new(ctx)?;
    println!("\n{}", launches::cost(ctx, &bare)?);
    println!("{}", launches::round_trip(ctx, &bare)?);
    println!("{}", launches::ranges(ctx, &bare)?);
    println!("{}", memory::transfers(ctx, &bare)?);
    println!("{}", memory::short_lived(ctx, &bare)?);
    Ok(())
}

/// For calls that wait by themselves.
fn blocking(mut call: impl FnMut() -> Result<()>) -> Result<Timing> {
    measure(|_| call(), || Ok(()))
}
