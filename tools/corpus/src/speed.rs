//! Times what a macro asks of the front end: gathering includes, and checking for any device.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use cl_corpus::Program;
use cl_syntax::{IncludeResolver, Input, MemoryIncludes, Source, analyze, collect_includes};

const TEN_LINES: &str =
    "kernel void NAME(global const float4* src, global float4* dst, int width, float gain) {
    int x = get_global_id(0), y = get_global_id(1);
    float4 sum = (float4)(0.0f);
    for (int dx = -2; dx <= 2; dx++) {
        int at = y * width + clamp(x + dx, 0, width - 1);
        sum += src[at] * exp(-0.5f * dx * dx);
    }
    sum.xyz = fmin(sum.xyz * gain, FLT_MAX);
    dst[y * width + x] = sum;
}
";

fn time(input: &Input, includes: &dyn IncludeResolver) -> Result<Duration> {
    let start = Instant::now();
    let analysis = analyze(input, &collect_includes(input, includes));
    ensure!(
        analysis.diagnostics.is_empty(),
        "{}",
        analysis.diagnostics[0]
    );
    Ok(start.elapsed())
}

fn median(mut measure: impl FnMut() -> Result<Duration>) -> Result<Duration> {
    let mut times = (0..5).map(|_| measure()).collect::<Result<Vec<_>>>()?;
    times.sort();
    Ok(times[2])
}

pub(crate) fn run(programs: &[Program]) -> Result<bool> {
    let kernels = |count: usize| {
        let text =
            String::from_iter((0..count).map(|it| TEN_LINES.replace("NAME", &format!("blur{it}"))));
        Input::new([Source::new("blur.cl", text)])
    };
    let row =
        |what: &str, time: Duration| println!("| {what} | {:.1} ms |", time.as_secs_f64() * 1e3);
    let build = if cfg!(debug_assertions) {
        "unoptimised"
    } else {
        "optimised"
    };
    println!("| Input | Time, {build} |\n|---|---|");
    row(
        "A ten-line kernel, the first in its process",
        time(&kernels(1), &MemoryIncludes::new())?,
    );
    for count in [1, 100, 1000] {
        let input = kernels(count);
        row(
            &format!("{count} × that kernel"),
            median(|| time(&input, &MemoryIncludes::new()))?,
        );
    }
    let darktable: Vec<_> = programs
        .iter()
        .filter(|it| it.project == "darktable")
        .collect();
    let all = median(|| {
        darktable
            .iter()
            .map(|it| time(&it.input()?, &it.includes()))
            .sum()
    })?;
    row(&format!("darktable's {} files", darktable.len()), all);
    Ok(true)
}
