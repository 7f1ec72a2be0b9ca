//! The functions that the shared library offers. A call that is missing here fails as "not available".
//!
//! Each of their arguments is an integer or a pointer, and so arrives in one word.

use std::sync::OnceLock;

use crate::Call;

pub(crate) type Hook = fn(&mut Call) -> usize;

static HOOK: OnceLock<Hook> = OnceLock::new();

#[unsafe(no_mangle)]
fn cl_layer_install(hook: Hook) {
    HOOK.get_or_init(|| hook);
}

macro_rules! exports {
    ($($arguments:tt: $($name:ident)*;)*) => {
        $($(exports!($name $arguments);)*)*

        /// # Safety
        /// `function` must take exactly these arguments, and they must be valid for it.
        pub(crate) unsafe fn invoke(function: *const (), arguments: &[usize]) -> usize {
            $(exports!(@invoke function arguments $arguments);)*
            unreachable!("no function has {} arguments", arguments.len())
        }
    };
    ($name:ident [$($argument:ident)*]) => {
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: usize),*) -> usize {
            let hook = HOOK.get().expect("only a test that has installed its hook may load the layer");
            hook(&mut Call::new(stringify!($name), &[$($argument),*]))
        }
    };
    (@invoke $function:ident $arguments:ident [$($argument:ident)*]) => {
        if let [$($argument),*] = *$arguments {
            type Function = unsafe extern "C" fn($($argument: usize),*) -> usize;
            // SAFETY: the caller's promise.
            return unsafe { std::mem::transmute::<*const (), Function>($function)($($argument),*) };
        }
    };
}

exports! {
    [a]: clFinish clFlush clReleaseCommandQueue clReleaseContext clReleaseEvent clReleaseKernel
        clReleaseMemObject clReleaseProgram clReleaseSampler clRetainCommandQueue clRetainContext
        clRetainEvent clRetainMemObject clRetainSampler;
    [a b]: clCreateUserEvent clGetExtensionFunctionAddressForPlatform clSetUserEventStatus clSVMFree
        clWaitForEvents;
    [a b c]: clCreateKernel clGetPlatformIDs;
    [a b c d]: clCreateCommandQueue clCreateFromGLBuffer clCreateProgramWithIL
        clEnqueueBarrierWithWaitList clEnqueueMarkerWithWaitList clSetKernelArg clSVMAlloc;
    [a b c d e]: clCreateBuffer clCreateProgramWithSource clCreateSampler clGetCommandQueueInfo
        clGetContextInfo clGetDeviceIDs clGetDeviceInfo clGetEventInfo clGetEventProfilingInfo
        clGetImageInfo clGetKernelInfo clGetMemObjectInfo clGetPlatformInfo clGetProgramInfo
        clGetSamplerInfo;
    [a b c d e f]: clBuildProgram clCreateContext clCreateFromGLTexture clCreateImage
        clEnqueueAcquireGLObjects clEnqueueReleaseGLObjects clEnqueueUnmapMemObject
        clGetKernelWorkGroupInfo clGetProgramBuildInfo clGetSupportedImageFormats;
    [a b c d e f g]: clCreateProgramWithBinary;
    [a b c d e f g h]: clEnqueueFillImage;
    [a b c d e f g h i]: clEnqueueCopyBuffer clEnqueueCopyBufferToImage clEnqueueCopyImage
        clEnqueueCopyImageToBuffer clEnqueueFillBuffer clEnqueueNDRangeKernel clEnqueueReadBuffer
        clEnqueueWriteBuffer;
    [a b c d e f g h i j]: clEnqueueMapBuffer;
    [a b c d e f g h i j k]: clEnqueueReadImage clEnqueueWriteImage;
    [a b c d e f g h i j k l]: clEnqueueMapImage;
    [a b c d e f g h i j k l m]: clEnqueueCopyBufferRect;
    [a b c d e f g h i j k l m n]: clEnqueueReadBufferRect clEnqueueWriteBufferRect;
}
