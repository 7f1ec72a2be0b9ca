//! Lists the devices, and shows which one `Context::new` picks. Try it with `CL_DEVICE=cpu`.

use cl_runtime::prelude::*;

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    for (index, device) in Device::all()?.iter().enumerate() {
        let mark = if device == ctx.device() { '*' } else { ' ' };
        println!(
            "{mark} {index}: {device}, {} MiB",
            device.global_memory() >> 20
        );
    }
    Ok(())
}
