//! Directives and macros, in a root and a header, for a known device.
#![no_main]

use cl_syntax::{Device, Input, MemoryIncludes, Source, Target};
use cl_syntax_fuzz::{check, words};

const VOCABULARY: &str = "\n#define \n#undef \n#if \n#ifdef \n#elif \n#else \n#endif\n \n#include \
    \n#line \n#pragma \n#error \"h\" <h> defined __has_include _Pragma __VA_ARGS__ ... ## __LINE__ \
    __FILE__ __COUNTER__ once pack push_macro pop_macro A B F( G( F(a) G(a,...) \"A\" \\\n ??/ /* */ \
    INT_MIN 0xFFFFFFFFFFFFFFFF << && \u{FEFF} é";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = words(bytes, VOCABULARY);
    let (root, header) = text.split_once('@').unwrap_or((&text, ""));
    let mut includes = MemoryIncludes::new();
    includes.add_header(Source::new("h", header));
    let mut input = Input::new(root.split('`').map(|part| Source::new("root", part)));
    input.target = Target::Device(Device::default());
    check(&input, &includes);
});
