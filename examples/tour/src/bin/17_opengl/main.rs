//! Ray-casts a volume through a transfer function into an OpenGL texture, while the next volume
//! uploads. Needs `--features gl`.
//!
//! With a path as its argument, it saves the last frame as a PPM picture.

mod headless;

use std::error::Error;

use cl_runtime::bytemuck::cast_slice;
use cl_runtime::gl::{GlContext, GlTexture1d, GlTexture2d};
use cl_runtime::prelude::*;
use glow::{HasContext, PixelPackData, PixelUnpackData, RGBA, RGBA8, UNSIGNED_BYTE};
use glow::{NEAREST, TEXTURE_1D, TEXTURE_2D, TEXTURE_MIN_FILTER};

use headless::Headless;

const FRAMES: usize = 4;
const VOXELS: usize = 48;
const PIXELS: usize = 192;

type Rgba8 = Unorm<Uchar4>;

/// Blends the samples along one ray for each pixel, from front to back.
#[cl_kernel]
fn ray_cast(
    volume: &Image3d<f32>,
    transfer: &Image1d<Rgba8>,
    sampler: &Sampler,
    angle: f32,
    frame: &mut Image2d<Rgba8>,
) {
    cl! {
        int2 pixel = (int2)(get_global_id(0), get_global_id(1));
        float2 at = (convert_float2(pixel) + 0.5f) / convert_float2(get_image_dim(frame)) - 0.5f;
        float4 right = (float4)(cos(angle), 0.0f, sin(angle), 0.0f);
        float4 up = (float4)(-0.6f * sin(angle), 0.8f, 0.6f * cos(angle), 0.0f);
        float4 ahead = cross(right, up);
        float4 sum = 0.0f;
        for (int i = -32; i < 32 && sum.w < 0.99f; i++) {
            float4 point = 0.5f + at.x * right + at.y * up + i / 64.0f * ahead;
            float4 colour = read_imagef(transfer, sampler, read_imagef(volume, sampler, point).x);
            sum += (1.0f - sum.w) * colour.w * (float4)(colour.xyz, 1.0f);
        }
        write_imagef(frame, pixel, (float4)(sum.xyz, 1.0f));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let window = Headless::new()?;
    let (transfer_name, frame_name) = make_textures(&window.gl)?;

    // SAFETY: the context stays current, and the textures keep their storage.
    let (gl, transfer, mut frame) = unsafe {
        let gl = GlContext::new(window.native, |name| window.get_proc_address(name))?;
        let transfer: GlTexture1d<Rgba8> = gl.texture(transfer_name.0.get())?;
        let frame: GlTexture2d<Rgba8> = gl.texture(frame_name.0.get())?;
        (gl, transfer, frame)
    };
    let (ctx, queue) = (gl.context(), gl.context().queue());
    let ray_cast = RayCast::new(ctx)?;
    let sampler = Sampler::new(
        ctx,
        Interpolation::Linear,
        Addressing::NormalizedClampToEdge,
    )?;
    let mut volume = Image3d::from_slice(ctx, [VOXELS; 3], &ring(0))?;
    let mut next = Image3d::zeroed(ctx, [VOXELS; 3])?;

    for time in 0..FRAMES {
        let upload = ctx
            .transfer_queue()
            .upload_image(&mut next, ring(time + 1))?;
        gl.acquire(queue, (&transfer, &mut frame), |(transfer, frame)| {
            let angle = 0.2 * time as f32;
            ray_cast.launch(
                queue,
                frame.size(),
                &volume,
                transfer,
                &sampler,
                angle,
                frame,
            )
        })?;
        // Here OpenGL would draw the texture.
        upload.wait()?;
        std::mem::swap(&mut volume, &mut next);
    }

    let picture = read_back(&window.gl, frame_name);
    let lit = picture.chunks(3).filter(|pixel| pixel != &[0; 3]).count();
    assert!((PIXELS * PIXELS / 8..PIXELS * PIXELS).contains(&lit));
    let how = if frame.is_zero_copy() {
        "in place"
    } else {
        "by copying"
    };
    println!(
        "{} drew {FRAMES} frames {how}; {lit} pixels of the last are lit",
        ctx.device()
    );
    if let Some(path) = std::env::args_os().nth(1) {
        let header = format!("P6 {PIXELS} {PIXELS} 255\n");
        std::fs::write(path, [header.as_bytes(), &picture].concat())?;
    }
    Ok(())
}

/// The density of a ring that ripples as time passes.
fn ring(time: usize) -> Vec<f32> {
    let centred = |index: usize| (index % VOXELS) as f32 / (VOXELS - 1) as f32 - 0.5;
    let density = |index: usize| {
        let [x, y, z] = [index, index / VOXELS, index / VOXELS / VOXELS].map(centred);
        let ripple = 0.05 * (5.0 * z.atan2(x) + time as f32).sin();
        (1.0 - (x.hypot(z) - 0.3).hypot(y - ripple) / 0.17).max(0.0)
    };
    (0..VOXELS.pow(3)).map(density).collect()
}

/// A transfer function from a thin blue haze to a solid orange, and an empty frame.
fn make_textures(gl: &glow::Context) -> Result<(glow::Texture, glow::Texture), String> {
    let colour = |density: u8| {
        let opacity = if density < 140 {
            density / 6
        } else {
            density / 2
        };
        [
            density.saturating_mul(2),
            60 + density / 2,
            255 - density,
            opacity,
        ]
    };
    let colours: Vec<_> = (0..=255).map(colour).collect();
    let colours = PixelUnpackData::Slice(Some(cast_slice(&colours)));
    let (side, format, nothing) = (PIXELS as i32, RGBA8 as i32, PixelUnpackData::Slice(None));
    // SAFETY: the context is current, and there are 256 colours.
    unsafe {
        let (transfer, frame) = (gl.create_texture()?, gl.create_texture()?);
        gl.bind_texture(TEXTURE_1D, Some(transfer));
        gl.tex_image_1d(TEXTURE_1D, 0, format, 256, 0, RGBA, UNSIGNED_BYTE, colours);
        gl.bind_texture(TEXTURE_2D, Some(frame));
        gl.tex_image_2d(
            TEXTURE_2D,
            0,
            format,
            side,
            side,
            0,
            RGBA,
            UNSIGNED_BYTE,
            nothing,
        );
        // Drivers do not share a texture that waits for mipmaps.
        for target in [TEXTURE_1D, TEXTURE_2D] {
            gl.tex_parameter_i32(target, TEXTURE_MIN_FILTER, NEAREST as i32);
        }
        Ok((transfer, frame))
    }
}

fn read_back(gl: &glow::Context, frame: glow::Texture) -> Vec<u8> {
    let mut picture = vec![0; PIXELS * PIXELS * 3];
    // SAFETY: the context is current, and there is room for the frame, whose rows need no padding.
    unsafe {
        gl.bind_texture(TEXTURE_2D, Some(frame));
        let to = PixelPackData::Slice(Some(&mut picture));
        gl.get_tex_image(TEXTURE_2D, 0, glow::RGB, UNSIGNED_BYTE, to);
    }
    picture
}
