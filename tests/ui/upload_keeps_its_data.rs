use cl_runtime::prelude::*;

fn change_meanwhile(queue: &Queue, buffer: &mut Buffer<u32>) -> cl_runtime::Result<()> {
    let mut data = vec![1, 2, 3];
    let upload = queue.upload(buffer, data)?;
    data[0] = 7;
    upload.wait().map(drop)
}

fn main() {}
