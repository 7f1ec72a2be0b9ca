//! An OpenGL context with no window. A real program gets its own from glutin, SDL or GLFW.

use std::error::Error;
use std::ffi::{CStr, c_void};

use cl_runtime::gl::NativeContext;
use khronos_egl as egl;

const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;

/// It is current on the thread that made it, and is never destroyed.
pub(crate) struct Headless {
    pub(crate) gl: glow::Context,
    pub(crate) native: NativeContext,
    egl: &'static egl::DynamicInstance<egl::EGL1_5>,
}

impl Headless {
    pub(crate) fn new() -> Result<Self, Box<dyn Error>> {
        // SAFETY: the system's libEGL is what it says.
        let egl =
            unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }.map_err(|error| {
                format!("EGL is needed (`apt install libegl1 libgl1-mesa-dri`): {error}")
            })?;
        let egl = &*Box::leak(Box::new(egl));
        // SAFETY: this platform takes no native display.
        let display = unsafe {
            egl.get_platform_display(
                PLATFORM_SURFACELESS,
                egl::DEFAULT_DISPLAY,
                &[egl::ATTRIB_NONE],
            )?
        };
        egl.initialize(display)?;
        egl.bind_api(egl::OPENGL_API)?;
        let wanted = [
            egl::SURFACE_TYPE,
            egl::PBUFFER_BIT,
            egl::RENDERABLE_TYPE,
            egl::OPENGL_BIT,
            egl::NONE,
        ];
        let config = egl
            .choose_first_config(display, &wanted)?
            .ok_or("EGL offers no desktop OpenGL")?;
        let version = [
            egl::CONTEXT_MAJOR_VERSION,
            3,
            egl::CONTEXT_MINOR_VERSION,
            3,
            egl::NONE,
        ];
        let context = egl.create_context(display, config, None, &version)?;
        egl.make_current(display, None, None, Some(context))?;
        Ok(Self {
            // SAFETY: the context is current.
            gl: unsafe { glow::Context::from_loader_function(|name| address(egl, name)) },
            native: NativeContext::Egl {
                display: display.as_ptr(),
                context: context.as_ptr(),
            },
            egl,
        })
    }

    pub(crate) fn get_proc_address(&self, name: &CStr) -> *const c_void {
        address(self.egl, &name.to_string_lossy())
    }
}

fn address(egl: &egl::DynamicInstance<egl::EGL1_5>, name: &str) -> *const c_void {
    egl.get_proc_address(name)
        .map_or(std::ptr::null(), |function| function as *const c_void)
}
