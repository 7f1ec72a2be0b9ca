//! The same code gives the same results whether it shares or copies.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cl_layer::{alone, in_child};
use cl_runtime::gl::{GlBuffer, GlContext, GlTexture};
use cl_runtime::prelude::*;
use cl_runtime::{Error, ImageShape, Result, shape};

use super::imitation::{acquired, sharing};
use super::objects::{RGBA8, RGBA32F, Texture, buffer, contents, window, with_buffer};
use crate::support::{Add, fails};
use crate::sweep::sweep;

#[cl_kernel]
fn look_up(
    volume: &Image3d<Float4>,
    table: &Image1d<Unorm<Uchar4>>,
    to: &mut Image2d<Unorm<Uchar4>>,
) {
    cl! {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imagef(to, at, read_imagef(table, (int)read_imagef(volume, (int4)(at, 1, 0)).x));
    }
}

pub(super) fn copying() -> GlContext {
    let ctx = Context::new().unwrap();
    // SAFETY: the context stays current on this thread.
    unsafe { GlContext::copying(&ctx, |name| window().get_proc_address(name)).unwrap() }
}

pub(super) fn take_buffer<T: ClType>(gl: &GlContext, name: u32) -> Result<GlBuffer<T>> {
    // SAFETY: the tests' buffers keep their storage.
    unsafe { gl.buffer(name) }
}

pub(super) fn take<S: ImageShape, P: Pixel>(
    gl: &GlContext,
    texture: Texture,
) -> Result<GlTexture<S, P>> {
    // SAFETY: the tests' textures keep their storage.
    unsafe { gl.texture(texture.name) }
}

fn both_ways(test: impl Fn(&GlContext, &Queue)) {
    alone(|| {
        for (gl, is_zero_copy) in [(copying(), false), (sharing(), true)] {
            assert_eq!(gl.is_zero_copy(), is_zero_copy);
            test(&gl, gl.context().queue());
        }
    });
}

#[test]
fn kernels_on_any_queue_see_and_change_buffers() {
    both_ways(|gl, queue| {
        let add = Add::new(gl.context()).unwrap();
        let from = take_buffer::<u32>(gl, buffer(&[1, 2, 3])).unwrap();
        let mut to = take_buffer::<u32>(gl, buffer(&[10, 20, 30])).unwrap();
        assert_eq!((to.len(), to.is_zero_copy()), (3, gl.is_zero_copy()));
        for (other, expected) in [
            (queue, [11, 22, 30]),
            (gl.context().transfer_queue(), [16, 24, 30]),
        ] {
            gl.acquire(queue, (&from, &mut to), |(from, to)| {
                add.launch(other, 2, from, to)
            })
            .unwrap();
            assert_eq!(contents::<u32>(to.name()), expected);
            with_buffer(from.name(), |bytes| {
                bytes[..4].copy_from_slice(&5u32.to_ne_bytes())
            });
        }
    });
}

#[test]
fn a_kernel_takes_textures_of_one_two_and_three_dimensions() {
    both_ways(|gl, queue| {
        let indexes = [0.0, 0.0, 0.0, 0.0, 2.0, 1.0, 0.0, 0.0].map(Float4::splat);
        let volume = take(
            gl,
            Texture::new(glow::TEXTURE_3D, RGBA32F, [2, 2, 2], &indexes),
        )
        .unwrap();
        let table = take(
            gl,
            Texture::new(glow::TEXTURE_1D, RGBA8, [3, 1, 1], &[10u32, 11, 12]),
        )
        .unwrap();
        let picture = Texture::new(glow::TEXTURE_2D, RGBA8, [2, 2, 1], &[7u32; 4]);
        let mut frame = take(gl, picture).unwrap();
        assert_eq!(
            (frame.size(), frame.is_zero_copy()),
            ([2, 2], gl.is_zero_copy())
        );
        let kernel = LookUp::new(gl.context()).unwrap();
        let drawn = gl.acquire(
            queue,
            (&volume, &table, &mut frame),
            |(volume, table, frame)| kernel.launch(queue, [2, 1], volume, table, frame),
        );
        drawn.unwrap();
        assert_eq!(picture.pixels::<u32>(), [12, 11, 7, 7]);
    });
}

#[test]
fn every_shape_makes_the_round_trip() {
    fn reverse<S: ImageShape>(gl: &GlContext, target: u32, size: [usize; 3]) {
        let queue = gl.context().queue();
        let mut pixels =
            Vec::from_iter((0..size.iter().product()).map(|i: usize| Float4::splat(i as f32)));
        let texture = Texture::new(target, RGBA32F, size, &pixels);
        let seen = gl.acquire(
            queue,
            &mut take::<S, Float4>(gl, texture).unwrap(),
            |image| {
                assert_eq!(queue.read_image(image)?, pixels);
                pixels.reverse();
                queue.write_image(image, &pixels)
            },
        );
        seen.unwrap();
        assert_eq!(texture.pixels::<Float4>(), pixels);
    }
    both_ways(|gl, _| {
        reverse::<shape::D1>(gl, glow::TEXTURE_1D, [5, 1, 1]);
        reverse::<shape::D2>(gl, glow::TEXTURE_2D, [5, 3, 1]);
        reverse::<shape::D3>(gl, glow::TEXTURE_3D, [5, 3, 2]);
        reverse::<shape::D1Array>(gl, glow::TEXTURE_1D_ARRAY, [5, 3, 1]);
        reverse::<shape::D2Array>(gl, glow::TEXTURE_2D_ARRAY, [5, 3, 2]);
    });
}

#[test]
fn an_error_a_panic_and_a_fault_all_give_the_objects_back() {
    both_ways(|gl, queue| {
        let (add, one) = (
            Add::new(gl.context()).unwrap(),
            Buffer::from_slice(gl.context(), &[1]).unwrap(),
        );
        let mut sum = take_buffer::<u32>(gl, buffer(&[0, 0])).unwrap();
        fails(
            gl.acquire(queue, &mut sum, |sum| queue.write(sum, &[1])),
            &["1 elements into 2"],
        );
        let panics = || gl.acquire::<_, ()>(queue, &mut sum, |_| panic!("on purpose"));
        assert!(catch_unwind(AssertUnwindSafe(panics)).is_err());
        let fault = gl.acquire(queue, &mut sum, |sum| add.launch(queue, 2, &one, sum));
        assert!(matches!(fault, Err(Error::OutOfBounds(_))), "{fault:?}");
        assert_eq!(acquired(), 0);
        gl.acquire(queue, &mut sum, |sum| queue.fill(sum, 4))
            .unwrap();
        assert_eq!(contents::<u32>(sum.name()), [4, 4]);
    });
}

#[test]
fn an_empty_buffer_is_legal() {
    both_ways(|gl, queue| {
        let mut empty = take_buffer::<u32>(gl, buffer::<u32>(&[])).unwrap();
        assert_eq!(
            gl.acquire(queue, &mut empty, |empty| queue.read(empty))
                .unwrap(),
            []
        );
    });
}

#[test]
fn objects_that_do_not_fit_are_refused() {
    both_ways(|gl, queue| {
        let texture = Texture::new(glow::TEXTURE_2D, RGBA8, [1, 1, 1], &[0u32]);
        fails(
            take::<shape::D2, Uchar4>(gl, texture),
            &["is GL_RGBA8,", "Uchar4 need GL_RGBA8UI"],
        );
        fails(
            take::<shape::D3, Unorm<Uchar4>>(gl, texture),
            &["is not a GL_TEXTURE_3D"],
        );
        let rgb = Texture::new(
            glow::TEXTURE_2D,
            [glow::RGB8, glow::RGB, glow::UNSIGNED_BYTE],
            [1; 3],
            &[0u8; 3],
        );
        fails(take::<shape::D2, Unorm<Uchar4>>(gl, rgb), &["is GL_RGB8,"]);
        let empty = Texture::new::<u8>(glow::TEXTURE_2D, RGBA8, [0; 3], &[]);
        fails(
            take::<shape::D2, Unorm<Uchar4>>(gl, empty),
            &["give it storage"],
        );
        // SAFETY: there is no such texture.
        fails(
            unsafe { gl.texture::<shape::D2, f32>(999) },
            &["no texture 999"],
        );
        fails(take_buffer::<u8>(gl, 999), &["no buffer 999"]);
        fails(
            take_buffer::<u64>(gl, buffer(&[0u32; 3])),
            &["12 bytes", "`ulong`"],
        );

        let (other, data) = (copying(), take_buffer::<u8>(gl, buffer(&[0u8])).unwrap());
        fails(
            other.acquire(other.context().queue(), &data, |_| Ok(())),
            &["another `GlContext`"],
        );
        fails(
            gl.acquire(other.context().queue(), &data, |_| Ok(())),
            &["another context"],
        );
        fails(
            gl.acquire(queue, (&data, &data), |_| Ok(())),
            &["acquired already"],
        );
        fails(
            gl.acquire(queue, &data, |_| gl.acquire(queue, &data, |_| Ok(()))),
            &["acquired already"],
        );
        gl.acquire(queue, &data, |_| Ok(())).unwrap();
    });
}

#[test]
fn an_image_that_is_moved_out_of_its_scope_stays_usable() {
    both_ways(|gl, queue| {
        let texture = Texture::new(glow::TEXTURE_1D, RGBA32F, [1; 3], &[Float4::splat(3.0)]);
        let mut texture = take::<shape::D1, Float4>(gl, texture).unwrap();
        let mut outside = Image1d::zeroed(gl.context(), 9).unwrap();
        let swapped = gl.acquire(queue, &mut texture, |image| {
            std::mem::swap(image, &mut outside);
            Ok(())
        });
        fails(swapped, &["replaced", "`copy_image`"]);
        assert_eq!(acquired(), usize::from(gl.is_zero_copy()));
        assert_eq!(queue.read_image(&outside).unwrap(), [Float4::splat(3.0)]);
        fails(gl.acquire(queue, &texture, |_| Ok(())), &["replaced"]);
    });
}

fn fail_each_call(join: fn() -> GlContext) {
    let prepare = || {
        let gl = join();
        (
            take_buffer::<u32>(&gl, buffer(&[0; 2])).unwrap(),
            Add::new(gl.context()).unwrap(),
            gl,
        )
    };
    in_child(|| {
        sweep(&[], prepare, |(kept, add, gl)| {
            let (queue, texture) = (
                gl.context().queue(),
                Texture::new(glow::TEXTURE_1D, RGBA8, [1; 3], &[0u32]),
            );
            let (mut sum, mut frame) = (
                take_buffer(gl, buffer(&[5; 2]))?,
                take::<shape::D1, Unorm<Uchar4>>(gl, texture)?,
            );
            gl.acquire(queue, (kept, &mut sum, &mut frame), |(kept, sum, frame)| {
                add.launch(queue, 2, kept, sum)?;
                queue.fill_image(frame, [1.0; 4])
            })?;
            assert_eq!(
                (contents::<u32>(sum.name()), texture.pixels::<u8>()),
                (vec![5; 2], vec![255; 4])
            );
            Ok(())
        });
    });
}

#[test]
fn each_call_of_copying_fails_in_turn() {
    fail_each_call(copying);
}

#[test]
fn each_call_of_sharing_fails_in_turn() {
    fail_each_call(sharing);
}
