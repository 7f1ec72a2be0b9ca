//! Prints all that is known of each platform and device, and picks a device by what it can do.

use cl_runtime::{Device, Platform};

fn main() -> cl_runtime::Result<()> {
    for platform in Platform::all()? {
        println!("{platform:#}\n");
    }
    match Device::best_where(|device| device.has_f64() && device.has_images()) {
        Ok(device) => println!("The best with doubles and images is {device}."),
        Err(error) => println!("None has both doubles and images: {error}"),
    }
    Ok(())
}
