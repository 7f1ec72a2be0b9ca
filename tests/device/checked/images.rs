//! Reads and writes of images that no sampler keeps inside.

use std::sync::LazyLock;

use cl_runtime::Kernel;
use cl_runtime::prelude::*;
use cl_runtime::{Image1dArray, Image2dArray, Image3d};

use super::{build, fault_of, outcome, summary};
use crate::support::{ctx, fails, queue, read, upload, zeroed};

const TEXT: &str = "
constant sampler_t none = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST, edge = CLK_ADDRESS_CLAMP_TO_EDGE;
float4 through(image2d_t picture, sampler_t sampler, int2 at) { return read_imagef(picture, sampler, at); }
kernel void get(uint which, int4 at, image2d_t flat, image3d_t deep, image2d_array_t layers, global float* out) {
    switch (which) {
    case 0: *out = read_imagef(flat, at.xy).x; break;
    case 1: *out = read_imagef(flat, none, at.xy).x; break;
    case 2: *out = read_imagef(flat, none, convert_float2(at.xy) + 0.5f).x; break;
    case 3: *out = through(flat, none, at.xy).x; break;
    case 4: *out = through(flat, edge, at.xy).x; break;
    case 5: *out = read_imagef(deep, at).x; break;
    case 6: *out = read_imagef(layers, at).x; break;
    }
}
kernel void put(int2 at, write_only image2d_t flat) { write_imagef(flat, at, (float4)9); }
kernel void along(int from, int to, image1d_t line, write_only image1d_array_t lines) {
    write_imagef(lines, (int2)(1, to), read_imagef(line, from));
}
kernel void get_signed(image2d_t flat, global int4* out) { *out = read_imagei(flat, (int2)0); }
// OpenCL leaves `odd` undefined, and none of these has a filter.
constant sampler_t odd = CLK_ADDRESS_REPEAT, repeat = CLK_ADDRESS_REPEAT | CLK_NORMALIZED_COORDS_TRUE;
constant sampler_t mirror = CLK_ADDRESS_MIRRORED_REPEAT | CLK_NORMALIZED_COORDS_TRUE;
kernel void roam(image2d_t flat, global const float* wild, global float4* out) {
    float2 at = wild[get_global_id(0)];
    out[get_global_id(0)] = (float4)(read_imagef(flat, edge, at).x, read_imagef(flat, odd, at).x,
        read_imagef(flat, repeat, at).x, read_imagef(flat, mirror, at).x);
}";

fn kernel(name: &str) -> Kernel {
    static PROGRAM: LazyLock<Program> = LazyLock::new(|| build(TEXT));
    PROGRAM.kernel(name).unwrap()
}

fn counting(pixels: usize) -> Vec<Float4> {
    (1..=pixels).map(|it| Float4::splat(it as f32)).collect()
}

#[test]
fn a_read_outside_gives_zero_and_a_fault() {
    let flat = Image2d::<Float4>::from_slice(ctx(), [3, 2], &counting(6)).unwrap();
    let deep = Image3d::<Float4>::from_slice(ctx(), [3, 2, 2], &counting(12)).unwrap();
    let layers = Image2dArray::<Float4>::from_slice(ctx(), [3, 2, 2], &counting(12)).unwrap();
    let get = |which: u32, [x, y, z]: [i32; 3]| {
        let (at, mut out) = (Int4::new(x, y, z, 0), zeroed::<f32>(1));
        kernel("get")
            .launch(queue(), 1, (which, at, &flat, &deep, &layers, &mut out))
            .unwrap();
        let (out, fault) = outcome(&out);
        (out[0], fault.map(|it| (summary(&it), it.line)))
    };
    let stopped = |fault: &str, line| (0.0, Some((fault.to_owned(), line)));

    for (which, name, line) in [
        (0, "flat", 6),
        (1, "flat", 7),
        (2, "flat", 8),
        (3, "picture", 3),
    ] {
        assert_eq!(get(which, [2, 1, 0]), (6.0, None));
        for [x, y] in [[3, 1], [2, 2], [-1, 0], [0, -1]] {
            let fault = format!("read {name}[{x}, {y}] of [3, 2]");
            assert_eq!(get(which, [x, y, 0]), stopped(&fault, line));
        }
    }
    assert_eq!(get(4, [100, 100, 0]), (6.0, None));
    for (which, name, line) in [(5, "deep", 11), (6, "layers", 12)] {
        assert_eq!(get(which, [2, 1, 1]), (12.0, None));
        let fault = format!("read {name}[2, 1, 2] of [3, 2, 2]");
        assert_eq!(get(which, [2, 1, 2]), stopped(&fault, line));
    }
}

#[test]
fn a_sampler_keeps_any_coordinates_inside() {
    let flat = Image2d::<Float4>::from_slice(ctx(), [3, 2], &counting(6)).unwrap();
    let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e30, -3e9, 2e9];
    let (at, mut out) = (upload(&wild), zeroed::<Float4>(wild.len()));
    kernel("roam")
        .launch(queue(), wild.len(), (&flat, &at, &mut out))
        .unwrap();
    // Which pixel is read is the driver's choice.
    for pixels in read(&out) {
        assert!(
            pixels.to_array().iter().all(|it| (1.0..=6.0).contains(it)),
            "{pixels:?}"
        );
    }
}

#[test]
fn a_write_outside_changes_no_pixel() {
    let mut flat = Image2d::<Float4>::from_slice(ctx(), [3, 2], &counting(6)).unwrap();
    for [x, y] in [[3, 0], [0, 2], [-1, 1], [0, i32::MIN]] {
        kernel("put")
            .launch(queue(), 1, (Int2::new(x, y), &mut flat))
            .unwrap();
        let fault = fault_of(queue().read_image(&flat)).unwrap();
        assert_eq!(summary(&fault), format!("wrote flat[{x}, {y}] of [3, 2]"));
        assert_eq!(queue().read_image(&flat).unwrap(), counting(6));
    }
    kernel("put")
        .launch(queue(), 1, (Int2::new(2, 1), &mut flat))
        .unwrap();
    assert_eq!(queue().read_image(&flat).unwrap()[5], Float4::splat(9.0));
}

#[test]
fn images_of_one_dimension_and_their_layers_are_checked() {
    let line = Image1d::<Float4>::from_slice(ctx(), 3, &counting(3)).unwrap();
    for (from, to, written, fault) in [
        (2, 1, 3.0, None),
        (3, 1, 0.0, Some("read line[3] of [3]")),
        (2, 2, 4.0, Some("wrote lines[1, 2] of [2, 2]")),
    ] {
        let mut pixels = counting(4);
        let mut lines = Image1dArray::<Float4>::from_slice(ctx(), [2, 2], &pixels).unwrap();
        kernel("along")
            .launch(queue(), 1, (from, to, &line, &mut lines))
            .unwrap();
        let found = fault_of(queue().read_image(&lines));
        assert_eq!(found.as_ref().map(summary).as_deref(), fault);
        pixels[3] = Float4::splat(written);
        assert_eq!(queue().read_image(&lines).unwrap(), pixels);
    }
}

#[test]
fn the_pixel_type_must_be_the_one_that_the_c_uses() {
    let mut integers = Image2d::<Uchar4>::zeroed(ctx(), [1, 1]).unwrap();
    let launch = kernel("put").launch(queue(), 1, (Int2::splat(0), &mut integers));
    fails(launch, &["`flat`", "as `float`"]);
    let launch = kernel("get_signed").launch(queue(), 1, (&integers, &mut zeroed::<Int4>(1)));
    fails(launch, &["`flat`", "as `int`"]);
}
