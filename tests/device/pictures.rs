//! Conversions with the `image` crate.

use cl_runtime::prelude::*;
use image::{ImageBuffer, Luma, Rgb, RgbImage, Rgba, RgbaImage};

use crate::support::{ctx, fails, queue};

#[test]
fn a_picture_makes_the_round_trip() {
    let picture = RgbaImage::from_fn(5, 3, |x, y| Rgba([x as u8, y as u8, 7, 200]));
    let image = Image2d::<Unorm<Uchar4>>::from_image_buffer(ctx(), &picture).unwrap();
    assert_eq!(queue().read_image_buffer(&image).unwrap(), picture);
    let corner = image.view([4, 2], [1, 1]).unwrap();
    assert_eq!(*queue().read_image_buffer(&corner).unwrap(), [4, 2, 7, 200]);
}

#[test]
fn three_channels_gain_a_fourth() {
    let picture = RgbImage::from_pixel(1, 1, Rgb([255, 0, 255])).into();
    let image = Image2d::<Float4>::from_dynamic_image(ctx(), &picture).unwrap();
    assert_eq!(
        queue().read_image(&image).unwrap(),
        [Float4::new(1.0, 0.0, 1.0, 1.0)]
    );
}

#[test]
fn a_container_may_be_unaligned_or_too_long_but_not_empty() {
    let bytes: Vec<u8> = (0..9).collect();
    let picture = ImageBuffer::from_raw(1, 1, &bytes[1..]).unwrap();
    let image = Image2d::<Uchar4>::from_image_buffer(ctx(), &picture).unwrap();
    assert_eq!(
        queue().read_image(&image).unwrap(),
        [Uchar4::new(1, 2, 3, 4)]
    );
    let empty = ImageBuffer::<Luma<u8>, _>::new(0, 0);
    fails(
        Image2d::<u8>::from_image_buffer(ctx(), &empty),
        &["no pixels"],
    );
}
