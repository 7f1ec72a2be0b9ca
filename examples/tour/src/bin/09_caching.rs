//! A program is compiled once, and later contexts and runs load it from disk.

use std::time::Instant;

use cl_runtime::DiskCache;
use cl_runtime::prelude::*;

#[cl_kernel]
fn square(data: &mut [f32]) {
    cl! { data[get_global_id(0)] *= data[get_global_id(0)]; }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Without this, the cache is in `CL_CACHE_DIR` or in the user's cache folder.
    let folder = tempfile::tempdir()?;
    let cache = DiskCache::at(folder.path()).max_bytes(16 << 20);

    for origin in ["from source", "from disk"] {
        let ctx = Context::new()?;
        ctx.set_disk_cache(cache.clone());
        for origin in [origin, "from memory"] {
            let start = Instant::now();
            Square::new(&ctx)?;
            println!("{origin}: {:.1?}", start.elapsed());
        }
    }
    Ok(cache.clear()?)
}
