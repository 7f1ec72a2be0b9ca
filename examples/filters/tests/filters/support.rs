//! Running a filter, and comparing it with its definition in plain `f64`.

use std::sync::LazyLock;

use cl_filters::image::{ColorType, DynamicImage};
use cl_filters::{DeviceImage, Filter, Target, Tuning};
use cl_runtime::{Context, DiskCache, Uint4};

use crate::common::{levels, noise};

pub(crate) static CONTEXT: LazyLock<Context> = LazyLock::new(|| {
    let ctx = Context::new().unwrap();
    // To give out a program's binary, PoCL compiles every kernel in it once more.
    ctx.set_disk_cache(DiskCache::off());
    ctx
});

pub(crate) const SIZES: [(u32, u32); 7] =
    [(1, 1), (2, 3), (1, 19), (19, 1), (16, 8), (64, 3), (37, 21)];

/// The error that is allowed, in levels.
pub(crate) const EXACT: f64 = 0.0;
pub(crate) const ROUNDED: f64 = 0.75;

pub(crate) fn target() -> Target {
    Target::new(&CONTEXT)
}

/// Runs the filter's own stage, which treats alpha as any other channel.
pub(crate) fn apply(tuning: Tuning, filter: &dyn Filter, image: &DynamicImage) -> DynamicImage {
    let (ctx, queue) = (&*CONTEXT, CONTEXT.queue());
    let src = DeviceImage::upload(ctx, image).unwrap();
    let mut stage = filter
        .prepare(&target().with_tuning(tuning), src.layout())
        .unwrap();
    let mut dst = DeviceImage::zeroed(ctx, stage.output()).unwrap();
    // All ones is white, or NaN: a sample that is never written shows.
    queue
        .fill(dst.blocks_mut(), Uint4::splat(u32::MAX))
        .unwrap();
    stage.run(queue, &src, &mut dst).unwrap();
    dst.download(queue).unwrap()
}

/// An image's samples in levels.
pub(crate) struct Samples {
    pub(crate) width: i64,
    pub(crate) height: i64,
    pub(crate) color: ColorType,
    levels: Vec<f64>,
}

impl Samples {
    pub(crate) fn of(image: &DynamicImage) -> Self {
        Self {
            width: image.width().into(),
            height: image.height().into(),
            color: image.color(),
            levels: levels(image),
        }
    }

    /// The border repeats outwards.
    pub(crate) fn at(&self, x: i64, y: i64, channel: usize) -> f64 {
        let pixel = y.clamp(0, self.height - 1) * self.width + x.clamp(0, self.width - 1);
        self.levels[pixel as usize * self.channels() + channel]
    }

    pub(crate) fn square(&self, x: i64, y: i64, channel: usize, radius: i64) -> Vec<f64> {
        let steps = || -radius..=radius;
        steps()
            .flat_map(|dy| steps().map(move |dx| self.at(x + dx, y + dy, channel)))
            .collect()
    }

    pub(crate) fn channels(&self) -> usize {
        self.color.channel_count().into()
    }

    pub(crate) fn colours(&self) -> usize {
        self.channels() - usize::from(self.color.has_alpha())
    }

    pub(crate) fn alpha(&self, x: i64, y: i64) -> f64 {
        if self.color.has_alpha() {
            self.at(x, y, self.colours())
        } else {
            self.white()
        }
    }

    pub(crate) fn white(&self) -> f64 {
        if usize::from(self.color.bytes_per_pixel()) == self.channels() {
            255.0
        } else {
            65535.0
        }
    }

    fn saturate(&self, level: f64) -> f64 {
        match self.color {
            ColorType::Rgb32F | ColorType::Rgba32F => level,
            _ => level.clamp(0.0, self.white()),
        }
    }
}

/// Panics unless each sample of `output` is `definition(x, y, channel)`.
#[track_caller]
pub(crate) fn assert_defined(
    case: &str,
    output: &DynamicImage,
    allowed: f64,
    definition: impl Fn(i64, i64, usize) -> f64,
) {
    let output = Samples::of(output);
    for (y, x) in (0..output.height).flat_map(|y| (0..output.width).map(move |x| (y, x))) {
        for channel in 0..output.channels() {
            let (got, exact) = (
                output.at(x, y, channel),
                output.saturate(definition(x, y, channel)),
            );
            assert!(
                (got - exact).abs() <= allowed,
                "{case}, ({x}, {y}) channel {channel}: {got}, not {exact}"
            );
        }
    }
}

/// Checks a filter on noise of each size.
#[track_caller]
pub(crate) fn check(
    (tuning, color): (Tuning, ColorType),
    filter: &dyn Filter,
    sizes: &[(u32, u32)],
    allowed: f64,
    definition: impl Fn(&Samples, i64, i64, usize) -> f64,
) {
    for &size in sizes {
        let image = noise(size, color);
        let (input, case) = (
            Samples::of(&image),
            format!("{filter:?}, {tuning:?}, {size:?} {color:?}"),
        );
        assert_defined(
            &case,
            &apply(tuning, filter, &image),
            allowed,
            |x, y, channel| definition(&input, x, y, channel),
        );
    }
}
