//! The application's side: a context on this thread, with buffers and textures in it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::num::NonZero;

use cl_runtime::bytemuck::{self, Pod};
use glow::{HasContext, NativeBuffer, NativeTexture, PixelPackData, PixelUnpackData};

use super::headless::Headless;

thread_local! {
    static WINDOW: &'static Headless = Box::leak(Box::new(Headless::new().unwrap()));
    static TEXTURES: RefCell<HashMap<u32, Texture>> = RefCell::default();
}

pub(super) fn window() -> &'static Headless {
    WINDOW.with(|window| *window)
}

/// A buffer that keeps its size. Where OpenGL has immutable storage, it refuses `glBufferSubData`.
pub(super) fn buffer<T: Pod>(data: &[T]) -> u32 {
    let (gl, bytes) = (&window().gl, bytemuck::cast_slice(data));
    // SAFETY: the context is current.
    unsafe {
        let name = gl.create_buffer().unwrap();
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(name));
        if !bytes.is_empty() {
            let flags = glow::MAP_READ_BIT | glow::MAP_WRITE_BIT;
            gl.buffer_storage(glow::ARRAY_BUFFER, bytes.len() as i32, Some(bytes), flags);
        }
        name.0.get()
    }
}

pub(super) fn with_buffer<R>(name: u32, work: impl FnOnce(&mut [u8]) -> R) -> R {
    let gl = &window().gl;
    // SAFETY: the context is current, and the mapping is of the whole buffer.
    unsafe {
        gl.bind_buffer(glow::ARRAY_BUFFER, NonZero::new(name).map(NativeBuffer));
        let size = gl.get_buffer_parameter_i32(glow::ARRAY_BUFFER, glow::BUFFER_SIZE);
        let flags = glow::MAP_READ_BIT | glow::MAP_WRITE_BIT;
        let start = gl.map_buffer_range(glow::ARRAY_BUFFER, 0, size, flags);
        let result = work(std::slice::from_raw_parts_mut(start, size as usize));
        gl.unmap_buffer(glow::ARRAY_BUFFER);
        result
    }
}

pub(super) fn contents<T: Pod>(name: u32) -> Vec<T> {
    with_buffer(name, |bytes| bytemuck::pod_collect_to_vec(bytes))
}

/// The internal format, and the format and the type of a transfer.
pub(super) type Format = [u32; 3];

pub(super) const RGBA8: Format = [glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE];
pub(super) const RGBA32F: Format = [glow::RGBA32F, glow::RGBA, glow::FLOAT];

#[derive(Clone, Copy)]
pub(super) struct Texture {
    pub(super) name: u32,
    pub(super) target: u32,
    pub(super) format: Format,
    pub(super) size: [usize; 3],
    bytes: usize,
}

impl Texture {
    pub(super) fn new<T: Pod>(target: u32, format: Format, size: [usize; 3], pixels: &[T]) -> Self {
        // SAFETY: the context is current.
        let name = unsafe { window().gl.create_texture().unwrap().0.get() };
        let texture = Self {
            name,
            target,
            format,
            size,
            bytes: size_of_val(pixels),
        };
        texture.store(bytemuck::cast_slice(pixels));
        TEXTURES.with_borrow_mut(|all| all.insert(name, texture));
        texture
    }

    pub(super) fn named(name: u32) -> Self {
        TEXTURES.with_borrow(|all| all[&name])
    }

    pub(super) fn store(&self, bytes: &[u8]) {
        let (gl, target, [internal, order, number]) = (&window().gl, self.target, self.format);
        let ([x, y, z], internal) = (self.size.map(|side| side as i32), internal as i32);
        let from = PixelUnpackData::Slice(Some(bytes));
        // SAFETY: the context is current, and the tests pass every pixel.
        unsafe {
            gl.bind_texture(target, NonZero::new(self.name).map(NativeTexture));
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            match target {
                glow::TEXTURE_1D => gl.tex_image_1d(target, 0, internal, x, 0, order, number, from),
                glow::TEXTURE_2D | glow::TEXTURE_1D_ARRAY => {
                    gl.tex_image_2d(target, 0, internal, x, y, 0, order, number, from)
                }
                _ => gl.tex_image_3d(target, 0, internal, x, y, z, 0, order, number, from),
            }
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 4);
        }
    }

    pub(super) fn pixels<T: Pod>(&self) -> Vec<T> {
        let (gl, [_, order, number]) = (&window().gl, self.format);
        let mut bytes = vec![0; self.bytes];
        // SAFETY: the context is current, and there is room for every pixel.
        unsafe {
            gl.bind_texture(self.target, NonZero::new(self.name).map(NativeTexture));
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            gl.get_tex_image(
                self.target,
                0,
                order,
                number,
                PixelPackData::Slice(Some(&mut bytes)),
            );
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 4);
        }
        bytemuck::pod_collect_to_vec(&bytes)
    }
}
