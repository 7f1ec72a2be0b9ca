//! A view in a larger buffer, whose surroundings show a stray access.

use cl_runtime::Fault;
use cl_runtime::prelude::*;

use super::outcome;
use crate::support::upload;

const CANARY: i32 = 0x5eed_f00d;
/// In elements. It keeps the view aligned for every vector.
const MARGIN: usize = 64;

pub(super) struct Guarded {
    pub(super) buffer: Buffer<i32>,
    pub(super) inside: std::ops::Range<usize>,
}

impl Guarded {
    pub(super) fn new(data: &[i32]) -> Self {
        Self::shifted(data, 0)
    }

    /// The view starts `shift` elements past an aligned address.
    pub(super) fn shifted(data: &[i32], shift: usize) -> Self {
        let start = MARGIN + shift;
        let inside = start..start + data.len();
        let mut all = vec![CANARY; inside.end + MARGIN];
        all[inside.clone()].copy_from_slice(data);
        Self {
            buffer: upload(&all),
            inside,
        }
    }

    pub(super) fn view(&self) -> cl_runtime::View<'_, i32> {
        self.buffer.view(self.inside.clone()).unwrap()
    }

    pub(super) fn view_mut(&mut self) -> cl_runtime::ViewMut<'_, i32> {
        self.buffer.view_mut(self.inside.clone()).unwrap()
    }

    /// What the view holds and any fault, or `None` if its surroundings have changed.
    pub(super) fn outcome(&self) -> Option<(Vec<i32>, Option<Fault>)> {
        let (mut all, fault) = outcome(&self.buffer);
        let inside = all.drain(self.inside.clone()).collect();
        all.iter()
            .all(|&it| it == CANARY)
            .then_some((inside, fault))
    }
}
