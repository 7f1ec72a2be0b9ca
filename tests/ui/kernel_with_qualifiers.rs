use cl_runtime::prelude::*;

#[cl_kernel(unsafe(unchecked))]
const fn a() { cl! {} }

#[cl_kernel(unsafe(unchecked))]
async fn b() { cl! {} }

#[cl_kernel(unsafe(unchecked))]
extern "C" fn c() { cl! {} }

#[cl_kernel(unsafe(unchecked))]
fn d<'a>(x: &'a [f32]) { cl! {} }

#[cl_kernel(unsafe(unchecked))]
fn e(&self) { cl! {} }

fn main() {}
