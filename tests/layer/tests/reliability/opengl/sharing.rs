//! The calls that a driver with `cl_khr_gl_sharing` gets.

use cl_layer::alone;
use cl_runtime::prelude::*;
use cl_runtime::shape;
use opencl3::error_codes::CL_INVALID_OPERATION;

use super::both_ways::{take, take_buffer};
use super::imitation::{join, sharing, story};
use super::objects::{RGBA8, Texture, buffer};
use crate::support::fail_next;

#[cl_kernel(unsafe(unchecked), requires(!data.is_empty()))]
fn touch(data: &mut [u32]) {
    cl! { data[0] = 1; }
}

#[test]
fn a_scope_finishes_opengl_acquires_releases_waits_and_copies_nothing() {
    alone(|| {
        let gl = sharing();
        let (queue, touch) = (gl.context().queue(), Touch::new(gl.context()).unwrap());
        let texture = Texture::new(glow::TEXTURE_2D, RGBA8, [1; 3], &[0u32]);
        let mut texture = take::<shape::D2, Unorm<Uchar4>>(&gl, texture).unwrap();
        let mut data = take_buffer(&gl, buffer(&[0u32])).unwrap();
        story();
        gl.acquire(queue, (&mut data, &mut texture), |(data, _)| {
            touch.launch(queue, 1, data)
        })
        .unwrap();
        assert_eq!(
            story(),
            [
                "glFinish",
                "clEnqueueAcquireGLObjects",
                "clEnqueueNDRangeKernel",
                "clEnqueueReleaseGLObjects",
                "clWaitForEvents"
            ]
        );
    });
}

#[test]
fn without_the_extension_or_with_opengl_on_another_device_it_copies() {
    alone(|| {
        let plain = join().unwrap();
        assert_eq!(plain.context().device(), &Device::best().unwrap());
        assert!(
            !plain.is_zero_copy() || plain.context().device().has_extension("cl_khr_gl_sharing")
        );

        assert!(sharing().is_zero_copy());
        fail_next("clCreateContext", CL_INVALID_OPERATION);
        assert!(!join().unwrap().is_zero_copy());
    });
}

#[test]
fn a_texture_that_the_driver_will_not_share_is_copied_beside_one_that_it_does() {
    alone(|| {
        let gl = sharing();
        let queue = gl.context().queue();
        let [rgba, bgra] = [(); 2].map(|()| Texture::new(glow::TEXTURE_2D, RGBA8, [1; 3], &[0u32]));
        let float = Texture::new(
            glow::TEXTURE_2D,
            [glow::R32F, glow::RED, glow::FLOAT],
            [1; 3],
            &[0f32],
        );
        let mut shared = take::<shape::D2, Unorm<Uchar4>>(&gl, rgba).unwrap();
        let mut reordered = take::<shape::D2, Bgra8>(&gl, bgra).unwrap();
        let mut refused = take::<shape::D2, f32>(&gl, float).unwrap();
        assert_eq!(
            [
                shared.is_zero_copy(),
                reordered.is_zero_copy(),
                refused.is_zero_copy()
            ],
            [true, false, false]
        );
        let filled = gl.acquire(
            queue,
            (&mut shared, &mut reordered, &mut refused),
            |(a, b, c)| {
                queue.write_image(a, &[Uchar4::new(1, 2, 3, 4)])?;
                queue.write_image(b, &[Uchar4::new(3, 2, 1, 4)])?;
                queue.write_image(c, &[0.5])
            },
        );
        filled.unwrap();
        assert_eq!(
            [rgba, bgra].map(|texture| texture.pixels::<u8>()),
            [[1, 2, 3, 4]; 2]
        );
        assert_eq!(float.pixels::<f32>(), [0.5]);
    });
}
