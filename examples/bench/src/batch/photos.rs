//! Files like a camera's, made from the demo's photograph.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cl_filters::file::{Input, Output};
use cl_filters::image::{DynamicImage, RgbImage};

const PHOTO: &[u8] = include_bytes!("../../../filters/photo/rocket.jpg");
/// The rest are copies. No contender remembers one file when it reads the next.
const DISTINCT: u32 = 4;
/// The highest at which colour is stored at half the resolution, as cameras store it.
const QUALITY: u8 = 89;
/// A sensor's noise, in levels. It brings the files to a real size.
const GRAIN: i8 = 6;

pub(super) fn height(width: u32) -> u32 {
    width / 8 * 6
}

pub(super) fn make(folder: &Path, count: u32, width: u32) -> Result<Vec<PathBuf>> {
    let photo = Input::from_reader("rocket.jpg", PHOTO)?
        .decode()?
        .image
        .into_rgb8();
    let path = |index: u32| folder.join(format!("{index:04}.jpg"));
    for index in 0..count {
        if index < DISTINCT {
            let image = DynamicImage::from(tiled(&photo, width, index));
            Output::new(path(index))?
                .with_quality(QUALITY)
                .write(&image.into())?;
        } else {
            fs::copy(path(index % DISTINCT), path(index))?;
        }
    }
    Ok((0..count).map(path).collect())
}

/// Mirrored tiles keep the photograph's detail, which enlarging it would not.
fn tiled(photo: &RgbImage, width: u32, seed: u32) -> RgbImage {
    let mirror = |at: u32, len: u32| {
        let at = (at + 97 * seed) % (2 * len);
        at.min(2 * len - 1 - at)
    };
    let mut rng = fastrand::Rng::with_seed(seed.into());
    RgbImage::from_fn(width, height(width), |x, y| {
        let pixel = photo[(mirror(x, photo.width()), mirror(y, photo.height()))];
        let grain = rng.i8(-GRAIN..=GRAIN);
        pixel
            .0
            .map(|sample| sample.saturating_add_signed(grain))
            .into()
    })
}
