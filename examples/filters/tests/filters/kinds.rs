//! Which families of kernels and colour types a test tries.

use cl_filters::Tuning::{self, Cpu, Gpu};
use cl_filters::image::ColorType::{self, *};

pub(crate) type Kind = (Tuning, ColorType);

/// Every depth with each family, and every number of channels.
pub(crate) const KINDS: [Kind; 6] = [
    (Gpu, Rgba8),
    (Gpu, L16),
    (Gpu, Rgb32F),
    (Cpu, Rgb8),
    (Cpu, La16),
    (Cpu, Rgba32F),
];

const COLORS: [ColorType; 10] = [
    L8, La8, Rgb8, Rgba8, L16, La16, Rgb16, Rgba16, Rgb32F, Rgba32F,
];

/// The `usual` kinds, unless `CL_FILTERS_KINDS` is `all`, or narrows that down as `Gpu`, `L8` and
/// `Gpu,L8` do.
pub(crate) fn kinds(usual: &[Kind]) -> Vec<Kind> {
    cases(&usual.iter().map(|&kind| (kind, ())).collect::<Vec<_>>())
        .into_iter()
        .map(|(kind, ())| kind)
        .collect()
}

/// The `usual` pairs of a kind and a parameter, or each of the parameters with each kind that
/// `CL_FILTERS_KINDS` asks for.
pub(crate) fn cases<T: Copy + PartialEq>(usual: &[(Kind, T)]) -> Vec<(Kind, T)> {
    let Ok(words) = std::env::var("CL_FILTERS_KINDS") else {
        return usual.to_vec();
    };
    let mut cases = Vec::new();
    for kind in COLORS
        .into_iter()
        .flat_map(|color| [(Gpu, color), (Cpu, color)])
    {
        let names = [
            "all".into(),
            format!("{:?}", kind.0),
            format!("{:?}", kind.1),
        ];
        let is_wanted = words.split(',').all(|word| names.contains(&word.into()));
        for &(_, parameter) in usual {
            if is_wanted && !cases.contains(&(kind, parameter)) {
                cases.push((kind, parameter));
            }
        }
    }
    assert!(!cases.is_empty(), "CL_FILTERS_KINDS={words} names no kind");
    cases
}
