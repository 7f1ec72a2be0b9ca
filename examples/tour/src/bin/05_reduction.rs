//! Work-groups, local memory and a generic kernel: the sum of a buffer.

use cl_runtime::prelude::*;

/// Leaves the sum of each group's values in `sums`.
#[cl_kernel(requires(
    range.local_size(0).is_power_of_two(),
    scratch.len() == range.local_size(0),
    sums.len() == range.num_groups(0),
))]
fn group_sums<T: Scalar>(values: &[T], scratch: Local<T>, sums: &mut [T]) {
    cl! {
        size_t i = get_global_id(0), lane = get_local_id(0);
        scratch[lane] = i < len(values) ? values[i] : 0;
        for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (lane < step) scratch[lane] += scratch[lane + step];
        }
        if (lane == 0) sums[get_group_id(0)] = scratch[0];
    }
}

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let kernel = GroupSums::<u64>::new(&ctx)?;
    let group = kernel.local_size(queue, 256, size_of::<u64>())?;

    let mut values = Buffer::from_slice(&ctx, &Vec::from_iter(1..=100_000))?;
    while values.len() > 1 {
        let mut sums = Buffer::zeroed(&ctx, values.len().div_ceil(group))?;
        let range = NdRange::new(values.len()).local(group).round_up();
        kernel.launch(queue, range, &values, Local::new(group), &mut sums)?;
        values = sums;
    }
    assert_eq!(queue.read(&values)?, [5_000_050_000]);
    Ok(())
}
