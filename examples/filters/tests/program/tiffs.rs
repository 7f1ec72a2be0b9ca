//! TIFF's many ways to store a pixel.

use cl_filters::file::{self, Change, Picture};
use cl_filters::image::ColorType::*;

const BITS: u16 = 258;
const MODEL: u16 = 262;
const FILL_ORDER: u16 = 266;
const CHANNELS: u16 = 277;
const PLANAR: u16 = 284;
const PREDICTOR: u16 = 317;
const PALETTE: u16 = 320;
const EXTRA: u16 = 338;

/// Reads a big-endian TIFF of 2×1 pixels, with one strip for each plane.
fn read(tags: &[(u16, &[u16])], planes: &[&[u8]]) -> cl_filters::Result<Picture> {
    let mut bytes = b"MM\0\x2a....".to_vec();
    let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
    for plane in planes {
        offsets.push(bytes.len() as u16);
        lengths.push(plane.len() as u16);
        bytes.extend(*plane);
    }
    let mut tags = [
        tags,
        &[(256, &[2]), (257, &[1]), (273, &offsets), (279, &lengths)],
    ]
    .concat();
    tags.sort();
    let mut directory = (tags.len() as u16).to_be_bytes().to_vec();
    for (tag, values) in tags {
        let mut data: Vec<u8> = values
            .iter()
            .flat_map(|value| value.to_be_bytes())
            .collect();
        if data.len() > 4 {
            let offset = bytes.len() as u32;
            bytes.append(&mut data);
            data.extend(offset.to_be_bytes());
        }
        data.resize(4, 0);
        directory.extend(
            [tag, 3, 0, values.len() as u16]
                .map(u16::to_be_bytes)
                .concat(),
        );
        directory.extend(data);
    }
    let start = bytes.len() as u32;
    bytes[4..8].copy_from_slice(&start.to_be_bytes());
    bytes.extend([&directory[..], &[0; 4]].concat());
    file::Input::from_reader("a.tiff", &bytes[..])?.decode()
}

#[test]
fn few_bits_and_white_as_zero() {
    let grey = read(&[(BITS, &[4]), (MODEL, &[1])], &[&[0x3f]])
        .unwrap()
        .image;
    assert_eq!((grey.color(), grey.as_bytes()), (L8, &[0x33, 0xff][..]));
    let fax = read(&[(BITS, &[1]), (MODEL, &[0])], &[&[0x80]])
        .unwrap()
        .image;
    assert_eq!(fax.as_bytes(), [0, 255]);
}

#[test]
fn the_low_bit_first_and_a_predictor_that_does_not_apply() {
    let fax = read(
        &[(BITS, &[1]), (MODEL, &[1]), (FILL_ORDER, &[2])],
        &[&[0x01]],
    );
    assert_eq!(fax.unwrap().image.as_bytes(), [255, 0]);
    let grey = read(
        &[(BITS, &[8]), (MODEL, &[1]), (PREDICTOR, &[2])],
        &[&[5, 7]],
    );
    assert_eq!(grey.unwrap().image.as_bytes(), [5, 7]);
}

#[test]
fn a_palette() {
    let palette = [0, 0xffff, 0x1010, 0x2020, 0x3030, 0];
    let tags = [(BITS, &[1][..]), (MODEL, &[3]), (PALETTE, &palette)];
    let image = read(&tags, &[&[0x80]]).unwrap().image;
    assert_eq!(image.as_bytes(), [255, 0x20, 0, 0, 0x10, 0x30]);
}

#[test]
fn planes_and_premultiplied_alpha() {
    let tags = [
        (BITS, &[8; 4][..]),
        (MODEL, &[2]),
        (CHANNELS, &[4]),
        (PLANAR, &[2]),
        (EXTRA, &[1]),
    ];
    let image = read(&tags, &[&[1, 51], &[2, 10], &[3, 0], &[255, 51]])
        .unwrap()
        .image;
    assert_eq!(image.as_bytes(), [1, 2, 3, 255, 255, 50, 0, 51]);
}

#[test]
fn cmyk() {
    let tags = [(BITS, &[8; 4][..]), (MODEL, &[5]), (CHANNELS, &[4])];
    let picture = read(&tags, &[&[255, 0, 0, 0, 0, 0, 255, 51]]).unwrap();
    assert_eq!(picture.image.as_bytes(), [0, 255, 255, 204, 204, 0]);
    assert_eq!(picture.changes, [Change::CmykByFormula]);
}

#[test]
fn lab_is_refused_by_name() {
    let tags = [(BITS, &[8; 3][..]), (MODEL, &[8]), (CHANNELS, &[3])];
    let message = read(&tags, &[&[0; 6]]).unwrap_err().to_string();
    assert!(
        message.contains("cannot be read") && message.contains("Lab"),
        "{message}"
    );
}

#[test]
fn a_page_of_many_strips_is_written_without_the_predictor_that_libtiff_warns_of() {
    let image = crate::common::noise((1001, 701), Rgb8);
    let output = file::Output::with_format("a.tiff", file::Format::Tiff);
    let bytes = output.encode(&image.clone().into()).unwrap().bytes;
    assert!(cl_filters::image::load_from_memory(&bytes).unwrap() == image);
    let mut decoder = tiff::decoder::Decoder::new(std::io::Cursor::new(bytes)).unwrap();
    assert_eq!(decoder.strip_count().unwrap(), 3);
    assert_eq!(decoder.find_tag(tiff::tags::Tag::Predictor).unwrap(), None);
}
