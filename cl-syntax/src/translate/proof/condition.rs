//! What a host tests before it launches a kernel with fewer checks.

use super::graph::{Graph, Node, Range};
use super::interval::Interval;
use super::words;

/// One number of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    /// The bits of this integer parameter. Those beyond its width are ignored.
    Argument(usize),
    /// As [`Hidden::Offset`](crate::translate::Hidden::Offset).
    Offset(usize),
    /// As [`Hidden::Length`](crate::translate::Hidden::Length).
    Length(usize),
    /// As [`Hidden::GlobalSize`](crate::translate::Hidden::GlobalSize). Unless the kernel is
    /// paddable, the local size must divide it.
    GlobalSize(usize),
    /// The range's offset in this dimension; 0 for an unused one.
    GlobalOffset(usize),
    /// The size of a group in this dimension; 1 for an unused one.
    LocalSize(usize),
}

impl Quantity {
    /// The parameter or the dimension.
    pub(super) fn index(self) -> usize {
        use Quantity::*;
        let (Argument(index) | Offset(index) | Length(index) | GlobalSize(index)
        | GlobalOffset(index) | LocalSize(index)) = self;
        index
    }

    /// What it can be in any launch.
    pub(super) fn bounds(self) -> Interval {
        match self {
            Self::LocalSize(_) => Interval::new(1, 1 << 24),
            Self::GlobalSize(_) => Interval::new(1, u64::MAX.into()),
            _ => Interval::new(0, u64::MAX.into()),
        }
    }
}

/// A test of a launch's numbers, which passes only if the checks that it stands for would.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    graph: Graph,
    claims: Vec<Range>,
    quantities: Vec<Quantity>,
}

impl Condition {
    pub(super) fn new(graph: &Graph, claims: &[Range]) -> Self {
        let (graph, mut claims) = graph.extract(claims);
        claims.sort_unstable();
        claims.dedup();
        let inputs = graph.nodes.iter().filter_map(|node| match *node {
            Node::Input(quantity) => Some(quantity),
            _ => None,
        });
        Self {
            quantities: inputs.collect(),
            graph,
            claims,
        }
    }

    /// The condition as numbers, for a cache. Only the same version of this crate can read them.
    pub fn to_words(&self) -> Vec<u64> {
        let mut all = Vec::new();
        words::write(&self.graph, &mut all);
        all.extend(self.claims.iter().map(|&claim| claim as u64));
        all
    }

    /// The inverse of [`to_words`](Self::to_words); `None` if the words are malformed.
    pub fn from_words(all: &[u64]) -> Option<Self> {
        let mut all = all.iter().copied();
        let graph = words::read(&mut all)?;
        let claims = (0..all.len()).map(|_| words::below(&mut all, graph.nodes.len()));
        Some(Self::new(&graph, &claims.collect::<Option<Vec<_>>>()?))
    }

    /// The numbers that it depends on.
    pub fn quantities(&self) -> &[Quantity] {
        &self.quantities
    }

    /// Tests a launch, given the value of each of the [`quantities`](Self::quantities).
    ///
    /// This can take microseconds, so keep the answer while the values stay the same.
    pub fn holds(&self, values: &[u64]) -> bool {
        let mut remaining = values.iter();
        let next = |quantity: Quantity| {
            remaining
                .next()
                .map_or(quantity.bounds(), |&value| Interval::one(value.into()))
        };
        self.graph
            .evaluate(next)
            .is_some_and(|all| self.claims.iter().all(|&it| all[it].holds()))
    }
}
