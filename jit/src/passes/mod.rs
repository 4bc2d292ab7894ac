//! The optimisations, in the order in which they run.

mod dead_code;
mod redundancy;
mod representation;

use crate::ir::Graph;

pub fn optimize(graph: &mut Graph) {
    redundancy::remove(graph);
    representation::unbox_phis(graph);
    redundancy::remove(graph);
    dead_code::remove(graph);
}
