//! A graph as plain numbers, for a cache on disk.

use super::Quantity;
use super::graph::{Graph, Node};
use super::interval::{Interval, Op};

const QUANTITIES: [fn(usize) -> Quantity; 6] = [
    Quantity::Argument,
    Quantity::Offset,
    Quantity::Length,
    Quantity::GlobalSize,
    Quantity::GlobalOffset,
    Quantity::LocalSize,
];

pub(super) fn write(graph: &Graph, words: &mut Vec<u64>) {
    let halves = |it: Interval| {
        it.parts()
            .into_iter()
            .flat_map(|part| [part as u64, (part >> 64) as u64])
    };
    words.push(graph.nodes.len() as u64);
    for &node in &graph.nodes {
        match node {
            Node::Constant(interval) => words.extend([0].into_iter().chain(halves(interval))),
            Node::Input(quantity) => {
                let index = quantity.index();
                let kind = QUANTITIES
                    .iter()
                    .take_while(|make| make(index) != quantity)
                    .count();
                words.extend([1, kind as u64, index as u64]);
            }
            Node::Apply(op, left, right) => words.extend([2, op as u64, left as u64, right as u64]),
            Node::Loop {
                first,
                next,
                limits,
            } => words.extend(
                [3, first as u64, next as u64]
                    .into_iter()
                    .chain(halves(limits)),
            ),
        }
    }
}

pub(super) fn read(words: &mut impl Iterator<Item = u64>) -> Option<Graph> {
    let count = below(words, usize::MAX)?;
    let nodes = (0..count).map(|at| {
        Some(match words.next()? {
            0 => Node::Constant(interval(words)?),
            1 => Node::Input(QUANTITIES[below(words, QUANTITIES.len())?](below(
                words,
                usize::MAX,
            )?)),
            2 => Node::Apply(
                Op::ALL[below(words, Op::ALL.len())?],
                below(words, at)?,
                below(words, at)?,
            ),
            3 => Node::Loop {
                first: below(words, at)?,
                next: below(words, count)?,
                limits: interval(words)?,
            },
            _ => return None,
        })
    });
    Some(Graph {
        nodes: nodes.collect::<Option<_>>()?,
    })
}

pub(super) fn below(words: &mut impl Iterator<Item = u64>, end: usize) -> Option<usize> {
    usize::try_from(words.next()?).ok().filter(|&it| it < end)
}

fn interval(words: &mut impl Iterator<Item = u64>) -> Option<Interval> {
    let mut part = || Some(i128::from(words.next()?) | i128::from(words.next()?) << 64);
    Some(Interval::strided(part()?, part()?, part()?))
}
