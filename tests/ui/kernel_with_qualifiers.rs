use cl_runtime::prelude::*;

#[cl_kernel]
const fn a() { cl! {} }

#[cl_kernel]
async fn b() { cl! {} }

#[cl_kernel]
extern "C" fn c() { cl! {} }

#[cl_kernel]
fn d<'a>(x: &'a [f32]) { cl! {} }

#[cl_kernel]
fn e(&self) { cl! {} }

fn main() {}
