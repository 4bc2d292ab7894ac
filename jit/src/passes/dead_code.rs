//! Removes instructions that have no effect and whose results nothing needs.

use crate::ir::*;

pub fn remove(graph: &mut Graph) {
    let mut live = vec![false; graph.nodes.len()];
    let mut pending = Vec::new();
    for block in graph.order.clone() {
        pending.extend(graph[block].body.iter().filter(|&&node| is_required(graph, node)));
        pending.extend(graph[block].end.operand_mut().copied());
        if let End::Exit(state) = graph[block].end {
            pending.extend(&graph[state].values);
        }
    }
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut live[node.index()], true) {
            pending.extend(&graph[node].args);
            pending.extend(graph[node].state.iter().flat_map(|&state| &graph[state].values));
        }
    }
    for block in &mut graph.blocks {
        block.phis.retain(|phi| live[phi.index()]);
        block.body.retain(|node| live[node.index()]);
    }
}

fn is_required(graph: &Graph, node: Node) -> bool {
    let Inst { op, args, .. } = &graph[node];
    let cannot_fail = matches!(op, Op::ToFloat | Op::Truncate) && Type::NUMBER.contains(graph[args[0]].ty);
    op.is_required() && !cannot_fail
}
