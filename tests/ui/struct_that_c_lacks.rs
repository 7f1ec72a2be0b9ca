use cl_runtime::prelude::*;

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Empty;

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Generic<T>(T);

#[derive(Clone, Copy, ClType)]
enum Mode { Fast }

#[derive(Clone, Copy, ClType)]
union Bits { float: f32, int: u32 }

fn main() {}
