//! Joins a block to the one before it when nothing else leads there.

use crate::ir::*;

pub fn merge(graph: &mut Graph) {
    let mut order: Vec<Block> = Vec::with_capacity(graph.order.len());
    for block in std::mem::take(&mut graph.order) {
        let follows = |&last: &Block| {
            let is_only_way = matches!(graph[last].end, End::Jump(target) if target == block)
                && graph[block].predecessors.len() == 1;
            is_only_way && graph[block].phis.is_empty()
        };
        let Some(last) = order.last().copied().filter(follows) else {
            order.push(block);
            continue;
        };
        let BlockData { body, end, is_cold, .. } = std::mem::take(&mut graph[block]);
        for target in end.successors() {
            graph[target]
                .predecessors
                .iter_mut()
                .filter(|from| **from == block)
                .for_each(|from| *from = last);
        }
        graph[last].body.extend(body);
        graph[last].end = end;
        graph[last].is_cold |= is_cold && graph[last].predecessors.len() == 1;
    }
    graph.order = order;
}
