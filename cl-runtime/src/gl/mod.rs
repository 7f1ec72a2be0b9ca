//! OpenGL buffers and textures as kernel arguments. Needs the feature `gl`.
//!
//! Where the driver has `cl_khr_gl_sharing`, kernels work in OpenGL's own memory. Elsewhere the same
//! code runs by copying, and [`GlContext::is_zero_copy`] tells which it is.
//!
//! ```no_run
//! use cl_runtime::gl::{GlContext, GlTexture2d, NativeContext};
//! use cl_runtime::prelude::*;
//! # use std::ffi::{CStr, c_void};
//!
//! #[cl_kernel]
//! fn paint(frame: &mut Image2d<Unorm<Uchar4>>) {
//!     cl! { write_imagef(frame, (int2)(get_global_id(0), get_global_id(1)), (float4)(1, 0, 0, 1)); }
//! }
//!
//! # fn show(display: *const c_void, context: *const c_void, texture: u32, get_proc_address: fn(&CStr) -> *const c_void) -> cl_runtime::Result<()> {
//! // SAFETY: the context stays current on this thread.
//! let gl = unsafe { GlContext::new(NativeContext::Egl { display, context }, get_proc_address)? };
//! // SAFETY: the texture keeps its storage.
//! let mut frame: GlTexture2d<Unorm<Uchar4>> = unsafe { gl.texture(texture)? };
//!
//! let (paint, queue) = (Paint::new(gl.context())?, gl.context().queue());
//! gl.acquire(queue, &mut frame, |frame| paint.launch(queue, frame.size(), frame))?;
//! # Ok(())
//! # }
//! ```

mod api;
mod buffer;
mod context;
mod format;
mod link;
mod scope;
mod texture;

pub use buffer::GlBuffer;
pub use context::{GlContext, NativeContext};
pub use scope::GlObjects;
pub use texture::{GlTexture, GlTexture1d, GlTexture2d, GlTexture3d};
