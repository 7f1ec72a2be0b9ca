#![deny(unused_must_use)]
#![allow(dead_code)]
use cl_runtime::prelude::*;

fn ignore(queue: &Queue, buffer: &mut Buffer<u32>) {
    queue.upload(buffer, [1, 2, 3]).unwrap();
}

fn main() {}
