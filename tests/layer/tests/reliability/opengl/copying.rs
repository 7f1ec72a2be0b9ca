//! The runtime's own calls into OpenGL.

use std::ffi::c_void;

use cl_layer::alone;
use cl_runtime::gl::GlContext;
use cl_runtime::prelude::*;
use cl_runtime::{Error, bytemuck, shape};

use super::both_ways::{copying, take, take_buffer};
use super::objects::{Format, RGBA8, Texture, buffer, window, with_buffer};
use crate::support::fails;

/// Rows of three pixels, which are not aligned as OpenGL expects by default.
fn round_trip<P: Pixel>(gl: &GlContext, format: Format) {
    let bytes =
        |first: u8| Vec::from_iter((0..6 * size_of::<P::Stored>()).map(|i| first + i as u8 % 50));
    let (queue, texture) = (
        gl.context().queue(),
        Texture::new(glow::TEXTURE_2D, format, [3, 2, 1], &bytes(4)),
    );
    let taken = take::<shape::D2, P>(gl, texture);
    if !Image2d::<P>::is_supported(gl.context()).unwrap() {
        return assert!(matches!(taken, Err(Error::Unsupported { .. })));
    }
    let done = gl.acquire(queue, &mut taken.unwrap(), |image| {
        assert_eq!(
            bytemuck::cast_slice::<_, u8>(&queue.read_image(image)?),
            bytes(4),
            "{image:?}"
        );
        queue.write_image(image, &bytemuck::pod_collect_to_vec(&bytes(9)))
    });
    done.unwrap();
    assert_eq!(texture.pixels::<u8>(), bytes(9), "{format:x?}");
}

#[test]
fn every_kind_of_pixel_makes_the_round_trip() {
    macro_rules! each {
        ($gl:ident; $($pixel:ty: $internal:ident $order:ident $number:ident;)*) => {
            $(round_trip::<$pixel>(&$gl, [glow::$internal, glow::$order, glow::$number]);)*
        };
    }
    alone(|| {
        let gl = copying();
        each! { gl;
            Unorm<u8>: R8 RED UNSIGNED_BYTE;
            Unorm<Uchar2>: RG8 RG UNSIGNED_BYTE;
            Unorm<Uchar4>: RGBA RGBA UNSIGNED_BYTE;
            Unorm<Uchar4>: SRGB8_ALPHA8 RGBA UNSIGNED_BYTE;
            Bgra8: RGBA8 BGRA UNSIGNED_BYTE;
            Unorm<Ushort4>: RGBA16 RGBA UNSIGNED_SHORT;
            Snorm<Char4>: RGBA8_SNORM RGBA BYTE;
            Snorm<i16>: R16_SNORM RED SHORT;
            Half4: RGBA16F RGBA HALF_FLOAT;
            f32: R32F RED FLOAT;
            u8: R8UI RED_INTEGER UNSIGNED_BYTE;
            Ushort2: RG16UI RG_INTEGER UNSIGNED_SHORT;
            Ushort4: RGBA16UI RGBA_INTEGER UNSIGNED_SHORT;
            Uint4: RGBA32UI RGBA_INTEGER UNSIGNED_INT;
            Char4: RGBA8I RGBA_INTEGER BYTE;
            Short4: RGBA16I RGBA_INTEGER SHORT;
            i32: R32I RED_INTEGER INT;
        }
    });
}

#[test]
fn the_applications_state_is_neither_obeyed_nor_changed() {
    use glow::*;
    const STORE: [u32; 14] = [
        PACK_ALIGNMENT,
        PACK_SWAP_BYTES,
        PACK_ROW_LENGTH,
        PACK_IMAGE_HEIGHT,
        PACK_SKIP_ROWS,
        PACK_SKIP_PIXELS,
        PACK_SKIP_IMAGES,
        UNPACK_ALIGNMENT,
        UNPACK_SWAP_BYTES,
        UNPACK_ROW_LENGTH,
        UNPACK_IMAGE_HEIGHT,
        UNPACK_SKIP_ROWS,
        UNPACK_SKIP_PIXELS,
        UNPACK_SKIP_IMAGES,
    ];
    const BUFFERS: [u32; 4] = [
        PIXEL_PACK_BUFFER,
        PIXEL_UNPACK_BUFFER,
        COPY_READ_BUFFER,
        COPY_WRITE_BUFFER,
    ];
    const BINDINGS: [u32; 5] = [
        PIXEL_PACK_BUFFER_BINDING,
        PIXEL_UNPACK_BUFFER_BINDING,
        COPY_READ_BUFFER,
        COPY_WRITE_BUFFER,
        TEXTURE_BINDING_3D,
    ];
    // SAFETY: the context is current.
    alone(|| unsafe {
        let (gl, api, format) = (copying(), &window().gl, [R32UI, RED_INTEGER, UNSIGNED_INT]);
        let (queue, pixels) = (gl.context().queue(), Vec::from_iter(1..=12u32));
        let [texture, _bound] =
            [(); 2].map(|()| super::objects::Texture::new(TEXTURE_3D, format, [3, 2, 2], &pixels));
        let data = buffer(&[0u32; 12]);
        STORE
            .into_iter()
            .for_each(|property| api.pixel_store_i32(property, 8));
        BUFFERS
            .into_iter()
            .for_each(|target| api.bind_buffer(target, api.create_buffer().ok()));
        let state = || {
            Vec::from_iter(
                STORE
                    .iter()
                    .chain(&BINDINGS)
                    .map(|&property| api.get_parameter_i32(property)),
            )
        };
        let before = state();
        // It leaves an error, which is not the runtime's.
        api.enable(0);

        let (mut texture, mut data) = (
            take::<shape::D3, u32>(&gl, texture).unwrap(),
            take_buffer(&gl, data).unwrap(),
        );
        for _ in 0..2 {
            let seen = gl.acquire(queue, (&mut texture, &mut data), |(image, data)| {
                queue.copy_from_image(image, data)?;
                queue.read(data)
            });
            assert_eq!(seen.unwrap(), pixels);
        }
        assert_eq!((state(), api.get_error()), (before, NO_ERROR));
    });
}

#[test]
fn an_object_that_cannot_be_copied_any_more_is_an_error() {
    alone(|| {
        let gl = copying();
        let (queue, mut texture) = (
            gl.context().queue(),
            Texture::new(glow::TEXTURE_1D, RGBA8, [1; 3], &[0u32]),
        );
        let taken = take::<shape::D1, Unorm<Uchar4>>(&gl, texture).unwrap();
        texture.size[0] = 64;
        texture.store(&[0; 256]);
        fails(
            gl.acquire(queue, &taken, |_| Ok(())),
            &["another size or format"],
        );

        let data = take_buffer::<u8>(&gl, buffer(&[0u8])).unwrap();
        with_buffer(data.name(), |_| {
            fails(
                gl.acquire(queue, &data, |_| Ok(())),
                &["must not be mapped"],
            )
        });
    });
}

#[test]
fn a_context_that_will_not_do_is_an_error() {
    extern "system" fn embedded(_: u32) -> *const std::ffi::c_char {
        c"OpenGL ES 3.2 Mesa".as_ptr()
    }
    // SAFETY: each function is null or the right one. With no context, they do nothing.
    alone(|| unsafe {
        let (ctx, window) = (Context::new().unwrap(), window());
        fails(
            GlContext::copying(&ctx, |_| std::ptr::null()),
            &["has no `gl", "3.2"],
        );
        let of_a_phone = GlContext::copying(&ctx, |name| match name.to_bytes() {
            b"glGetString" => embedded as *const c_void,
            _ => window.get_proc_address(name),
        });
        fails(of_a_phone, &["OpenGL ES 3.2", "desktop"]);

        let get_string = window.get_proc_address(c"glGetString").addr();
        let elsewhere = || GlContext::copying(&ctx, |_| get_string as *const c_void).map(drop);
        let elsewhere = std::thread::scope(|scope| scope.spawn(elsewhere).join().unwrap());
        fails(elsewhere, &["no current context"]);
    });
}
