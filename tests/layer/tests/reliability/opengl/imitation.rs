//! A driver with `cl_khr_gl_sharing`, made of one without. Its objects are ordinary ones, which an
//! acquire fills from OpenGL and a release empties into it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{CStr, c_void};
use std::sync::OnceLock;

use cl_layer::Call;
use cl_runtime::gl::{GlContext, NativeContext};
use cl_runtime::prelude::*;
use opencl3::error_codes::CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
use opencl3::memory as cl;

use super::objects::{self, Texture, window};

static DEVICE: OnceLock<Device> = OnceLock::new();

thread_local! {
    /// The calls that the order of the two APIs rests on.
    static STORY: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
    /// Each with whether it is acquired.
    static SHARED: RefCell<HashMap<usize, (Object, bool)>> = RefCell::default();
}

#[derive(Clone, Copy)]
enum Object {
    Buffer(u32),
    Texture(Texture),
}

/// What has happened since this was last asked.
pub(super) fn story() -> Vec<&'static str> {
    STORY.take()
}

pub(super) fn acquired() -> usize {
    SHARED.with_borrow(|all| all.values().filter(|(_, acquired)| *acquired).count())
}

/// Joins this thread's OpenGL context, on a device that shares.
pub(super) fn sharing() -> GlContext {
    let device = DEVICE.get_or_init(|| Device::best().unwrap());
    let extensions = device.extensions().join(" ") + " cl_khr_gl_sharing\0";
    cl_layer::intercept(move |call| {
        if call.name == "clGetDeviceInfo" && call[0] == device.as_raw().addr() {
            let property = opencl3::device::CL_DEVICE_EXTENSIONS;
            return call.answer(call.name, property, extensions.as_bytes());
        }
        // SAFETY: the arguments are the runtime's own.
        unsafe { imitate(call) }
    });
    join().unwrap()
}

pub(super) fn join() -> cl_runtime::Result<GlContext> {
    // SAFETY: the context stays current on this thread.
    unsafe { GlContext::new(window().native, loader) }
}

fn loader(name: &CStr) -> *const c_void {
    extern "system" fn finish() {
        STORY.with_borrow_mut(|story| story.push("glFinish"));
    }
    match name.to_bytes() {
        b"glFinish" => finish as *const c_void,
        _ => window().get_proc_address(name),
    }
}

/// As the extension's specification has them.
fn properties() -> [usize; 7] {
    let NativeContext::Egl { display, context } = window().native else {
        unreachable!()
    };
    let platform = DEVICE.get().unwrap().raw_platform();
    [
        0x1084,
        platform.addr(),
        0x2008,
        context.addr(),
        0x2009,
        display.addr(),
        0,
    ]
}

extern "system" fn context_info(
    given: &[usize; 7],
    question: u32,
    room: usize,
    device: &mut usize,
    _: usize,
) -> i32 {
    assert_eq!((*given, question, room), (properties(), 0x2006, 8));
    *device = DEVICE.get().unwrap().as_raw().addr();
    0
}

/// # Safety
/// The arguments must be valid for the function.
unsafe fn imitate(call: &mut Call) -> Option<usize> {
    if call.name.starts_with("clEnqueue") || call.name == "clWaitForEvents" {
        STORY.with_borrow_mut(|story| story.push(call.name));
    }
    // SAFETY: the caller's promise.
    unsafe {
        match call.name {
            "clGetExtensionFunctionAddressForPlatform" => {
                assert_eq!(CStr::from_ptr(call[1] as _), c"clGetGLContextInfoKHR");
                Some((context_info as *const ()).addr())
            }
            "clCreateContext" if call.read::<usize>(0, 3)[2] != 0 => {
                assert_eq!(call.read::<usize>(0, 7), properties());
                call[0] = 0;
                None
            }
            "clCreateFromGLBuffer" => {
                let name = call[2] as u32;
                let size = objects::with_buffer(name, |bytes| bytes.len());
                let buffer = Call::new("clCreateBuffer", &[call[0], call[1], size, 0, call[3]]);
                Some(share(buffer.forward(), Object::Buffer(name)))
            }
            "clCreateFromGLTexture" => Some(share_texture(call)),
            "clEnqueueAcquireGLObjects" => Some(hand_over(call, true)),
            "clEnqueueReleaseGLObjects" => Some(hand_over(call, false)),
            "clReleaseMemObject" => SHARED.with_borrow_mut(|all| all.remove(&call[0])).and(None),
            _ => None,
        }
    }
}

fn share(memory: usize, object: Object) -> usize {
    SHARED.with_borrow_mut(|all| all.insert(memory, (object, false)));
    memory
}

/// # Safety
/// As for `imitate`.
unsafe fn share_texture(call: &Call) -> usize {
    let texture = Texture::named(call[4] as u32);
    assert_eq!((call[2] as u32, call[3] as u32), (texture.target, 0));
    let format = match texture.format {
        objects::RGBA8 => [cl::CL_RGBA, cl::CL_UNORM_INT8],
        objects::RGBA32F => [cl::CL_RGBA, cl::CL_FLOAT],
        _ => return call.refuse(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
    };
    let [x, y, z] = texture.size;
    let (kind, height, depth, layers) = match texture.target {
        glow::TEXTURE_1D => (cl::CL_MEM_OBJECT_IMAGE1D, 1, 1, 0),
        glow::TEXTURE_2D => (cl::CL_MEM_OBJECT_IMAGE2D, y, 1, 0),
        glow::TEXTURE_3D => (cl::CL_MEM_OBJECT_IMAGE3D, y, z, 0),
        glow::TEXTURE_1D_ARRAY => (cl::CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, 1, y),
        _ => (cl::CL_MEM_OBJECT_IMAGE2D_ARRAY, y, 1, z),
    };
    // A `cl_image_desc`, in words.
    let description = [kind as usize, x, height, depth, layers, 0, 0, 0, 0];
    let (format, description) = (format.as_ptr().addr(), description.as_ptr().addr());
    let image = Call::new(
        "clCreateImage",
        &[call[0], call[1], format, description, 0, call[5]],
    );
    // SAFETY: the caller's promise, and the two descriptions are whole.
    share(unsafe { image.forward() }, Object::Texture(texture))
}

/// # Safety
/// As for `imitate`.
unsafe fn hand_over(call: &Call, acquires: bool) -> usize {
    let queue = call[0];
    let marker = |event| {
        Call::new(
            "clEnqueueMarkerWithWaitList",
            &[queue, call[3], call[4], event],
        )
    };
    // SAFETY: the caller's promise. The transfers block, and are of the sizes of the objects.
    unsafe {
        marker(0).forward();
        for memory in call.read::<usize>(2, call[1] as u32 as usize) {
            let (object, was_acquired) = SHARED.with_borrow(|all| all[&memory]);
            assert_ne!(was_acquired, acquires, "it is handed over twice");
            SHARED.with_borrow_mut(|all| all.insert(memory, (object, acquires)));
            match object {
                Object::Buffer(name) => objects::with_buffer(name, |bytes| {
                    let name = if acquires {
                        "clEnqueueWriteBuffer"
                    } else {
                        "clEnqueueReadBuffer"
                    };
                    Call::new(
                        name,
                        &[
                            queue,
                            memory,
                            1,
                            0,
                            bytes.len(),
                            bytes.as_mut_ptr().addr(),
                            0,
                            0,
                            0,
                        ],
                    )
                    .forward();
                }),
                Object::Texture(texture) => {
                    let name = if acquires {
                        "clEnqueueWriteImage"
                    } else {
                        "clEnqueueReadImage"
                    };
                    let (mut bytes, origin) = (texture.pixels::<u8>(), [0usize; 3]);
                    let (origin, size) = (origin.as_ptr().addr(), texture.size.as_ptr().addr());
                    Call::new(
                        name,
                        &[
                            queue,
                            memory,
                            1,
                            origin,
                            size,
                            0,
                            0,
                            bytes.as_mut_ptr().addr(),
                            0,
                            0,
                            0,
                        ],
                    )
                    .forward();
                    texture.store(&bytes);
                }
            }
        }
        marker(call[5]).forward()
    }
}
