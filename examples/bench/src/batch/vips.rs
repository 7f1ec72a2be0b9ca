//! libvips, as a library: its command line cannot stream one operation into the next.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

use anyhow::{Result, ensure};
use libloading::Library;

use super::{Contender, QUALITY, SIGMA, on_each_core, output};

type Image = *mut c_void;
/// Each call ends with a list of named options, and that with this.
const END: *const c_char = null();

const LIBRARY: &str = if cfg!(target_os = "macos") {
    "libvips.42.dylib"
} else if cfg!(windows) {
    "libvips-42.dll"
} else {
    "libvips.so.42"
};

#[derive(Clone, Copy)]
pub(super) struct Vips {
    api: Api,
    /// Its Gaussian ends where it falls to this part of its peak.
    cut_off: f64,
    remark: &'static str,
}

#[derive(Clone, Copy)]
struct Api {
    version: extern "C" fn(c_int) -> c_int,
    error: extern "C" fn() -> *const c_char,
    load: unsafe extern "C" fn(*const c_char, ...) -> Image,
    blur: unsafe extern "C" fn(Image, *mut Image, f64, ...) -> c_int,
    resize: unsafe extern "C" fn(Image, *mut Image, f64, ...) -> c_int,
    save: unsafe extern "C" fn(Image, *const c_char, ...) -> c_int,
    release: unsafe extern "C" fn(Image),
}

impl Vips {
    /// With our radius of 3σ, and with its own shorter one.
    pub(super) fn load() -> Result<[Self; 2]> {
        // SAFETY: the types are those of vips.h and gobject.h, and the library is never unloaded.
        let api = unsafe {
            let library = Box::leak(Box::new(Library::new(LIBRARY)?));
            let init: unsafe extern "C" fn(*const c_char) -> c_int = *library.get("vips_init")?;
            ensure!(init(c"cl-bench".as_ptr()) == 0, "it did not start");
            // Files run side by side, and none is seen twice.
            library.get::<unsafe extern "C" fn(c_int)>("vips_concurrency_set")?(1);
            library.get::<unsafe extern "C" fn(c_int)>("vips_cache_set_max")?(0);
            Api {
                version: *library.get("vips_version")?,
                error: *library.get("vips_error_buffer")?,
                load: *library.get("vips_image_new_from_file")?,
                blur: *library.get("vips_gaussblur")?,
                resize: *library.get("vips_resize")?,
                save: *library.get("vips_image_write_to_file")?,
                release: *library.get("g_object_unref")?,
            }
        };
        let settings = [
            (0.011, "the same radius"),
            (0.2, "its default, half the radius"),
        ];
        Ok(settings.map(|(cut_off, remark)| Self {
            api,
            cut_off,
            remark,
        }))
    }

    fn convert(&self, input: &Path, output: &Path) -> Result<()> {
        let input = CString::new(format!("{}[access=sequential]", input.display()))?;
        let output = CString::new(format!("{}[Q={QUALITY}]", output.display()))?;
        let (api, mut blurred, mut halved) = (self.api, null_mut(), null_mut());
        // SAFETY: each call gets a live image, C strings, and options of the documented types that
        // end with a null. Each image that was made is released once.
        unsafe {
            let photo = (api.load)(input.as_ptr(), END);
            let option = c"min_ampl".as_ptr();
            let done = !photo.is_null()
                && (api.blur)(photo, &mut blurred, SIGMA, option, self.cut_off, END) == 0
                && (api.resize)(blurred, &mut halved, 0.5, END) == 0
                && (api.save)(halved, output.as_ptr(), END) == 0;
            for image in [halved, blurred, photo] {
                if !image.is_null() {
                    (api.release)(image);
                }
            }
            ensure!(done, "{}", CStr::from_ptr((api.error)()).to_string_lossy());
        }
        Ok(())
    }
}

impl Contender for Vips {
    fn name(&self) -> String {
        let [major, minor, patch] = [0, 1, 2].map(|part| (self.api.version)(part));
        format!("libvips {major}.{minor}.{patch}, {}", self.remark)
    }

    fn run(&self, inputs: &[PathBuf], folder: &Path) -> Result<()> {
        on_each_core(inputs, |part| {
            part.iter()
                .try_for_each(|input| self.convert(input, &output(input, folder)))
        })
    }
}
