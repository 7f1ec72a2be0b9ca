//! Searches with the model for launches that are just inside a kernel's bounds, and just outside.

use fastrand::Rng;

use super::model::{self, Expected};
use super::tree::*;

/// The length that a search starts from.
const AMPLE: usize = 600;
const TRIES: usize = 10;
/// How many tries in bounds are kept, and how many outside.
const KEPT: usize = 2;

/// The numbers that differ between the launches of a kernel.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Launch {
    pub lengths: [usize; BUFFERS],
    /// How many elements past an aligned address each buffer starts.
    pub shifts: [usize; BUFFERS],
    pub arguments: [i128; ARGUMENTS.len()],
    /// The inputs repeat these.
    pub data: [i32; 11],
}

impl Launch {
    pub(super) fn initial(&self, object: usize, word: usize) -> i32 {
        if object < OUT {
            self.data[(word + 3 * object) % self.data.len()]
        } else {
            initial_word(word)
        }
    }
}

pub(super) struct Case {
    pub launch: Launch,
    pub expected: Expected,
}

impl Case {
    fn new(kernel: &Kernel, mut launch: Launch) -> Option<Self> {
        // OpenCL has no empty local memory.
        launch.lengths[SCRATCH] = launch.lengths[SCRATCH].max(1);
        model::run(kernel, &launch).map(|expected| Self { launch, expected })
    }

    pub(super) fn is_in_bounds(&self) -> bool {
        self.expected.faults.is_empty()
    }
}

pub(super) fn cases(kernel: &Kernel) -> Vec<Case> {
    let mut rng = Rng::with_seed(!kernel.seed);
    let (mut all, mut kept) = (Vec::<Case>::new(), [0, 0]);
    for attempt in 0..TRIES {
        let Some(ample) = Case::new(kernel, random(&mut rng, attempt % 2 == 1)) else {
            continue;
        };
        let count = &mut kept[usize::from(ample.is_in_bounds())];
        *count += 1;
        if *count > KEPT {
            continue;
        }
        let tight = Launch {
            lengths: ample.expected.needed,
            ..ample.launch
        };
        let mut launches = vec![tight.clone()];
        if ample.is_in_bounds() {
            for buffer in (0..BUFFERS).filter(|&it| tight.lengths[it] > 0) {
                let mut short = tight.clone();
                short.lengths[buffer] -= 1;
                launches.push(short);
            }
            let (mut nudged, at) = (tight, rng.usize(..2));
            nudged.arguments[at] = ARGUMENTS[at].wrap(nudged.arguments[at] + 1);
            launches.push(nudged);
        }
        for case in launches.into_iter().filter_map(|it| Case::new(kernel, it)) {
            if all.iter().all(|it| it.launch != case.launch) {
                all.push(case);
            }
        }
    }
    all
}

/// A hostile launch has some negative and extreme numbers.
fn random(rng: &mut Rng, is_hostile: bool) -> Launch {
    let mut number = |ty: Int| {
        ty.wrap(match rng.u32(..8) {
            0 if is_hostile => rng.i128(-3..=0),
            1 if is_hostile => ty.max() + rng.i128(-2..=2),
            2 if is_hostile => (1 << (8 << rng.u32(..3))) + rng.i128(-1..4),
            3 => rng.i128(0..20),
            _ => rng.i128(1..9),
        })
    };
    let (arguments, data) = (
        ARGUMENTS.map(&mut number),
        std::array::from_fn(|_| number(INT) as i32),
    );
    let shifts = std::array::from_fn(|it| {
        if is_hostile && it != SCRATCH {
            rng.usize(..4)
        } else {
            0
        }
    });
    let lengths = std::array::from_fn(|_| if rng.bool() { AMPLE } else { rng.usize(20..40) });
    Launch {
        lengths,
        shifts,
        arguments,
        data,
    }
}
