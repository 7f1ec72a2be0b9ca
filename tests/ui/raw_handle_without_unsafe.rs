use cl_runtime::prelude::*;

fn adopt(context: cl_runtime::raw::cl_context) -> cl_runtime::Result<Context> {
    Context::from_raw(context)
}

fn main() {}
