//! The optimisations, in the order in which they run.

mod blocks;
mod dead_code;
mod redundancy;
mod representation;
mod scalars;
mod validate;

use crate::ir::Graph;

/// How deeply removed allocations may hold one another.
const MAX_NESTING: usize = 3;

pub fn optimize(graph: &mut Graph) {
    run(graph, |_| ());
    run(graph, redundancy::remove);
    run(graph, blocks::merge);
    run(graph, dead_code::remove);
    for _ in 0..MAX_NESTING {
        if !run(graph, scalars::replace) {
            break;
        }
    }
    run(graph, representation::unbox_phis);
    run(graph, redundancy::remove);
    run(graph, blocks::merge);
    run(graph, dead_code::remove);
}

fn run<T>(graph: &mut Graph, pass: impl FnOnce(&mut Graph) -> T) -> T {
    let (name, result) = (std::any::type_name_of_val(&pass), pass(graph));
    if graph.is_checked
        && let Err(problem) = validate::check(graph)
    {
        panic!("the graph is invalid after {name}: {problem}");
    }
    result
}
