//! The optimisations, in the order in which they run.

mod blocks;
mod dead_code;
mod redundancy;
mod representation;
mod scalars;

use crate::ir::Graph;

/// How deeply removed allocations may hold one another.
const MAX_NESTING: usize = 3;

pub fn optimize(graph: &mut Graph) {
    redundancy::remove(graph);
    blocks::merge(graph);
    dead_code::remove(graph);
    for _ in 0..MAX_NESTING {
        if !scalars::replace(graph) {
            break;
        }
    }
    representation::unbox_phis(graph);
    redundancy::remove(graph);
    blocks::merge(graph);
    dead_code::remove(graph);
}
