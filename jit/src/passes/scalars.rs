//! Removes allocations that nothing outside the compiled code sees. Their fields become plain values, and
//! an exit that needs such a cell makes it then.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::ir::*;

/// What has been stored in a cell so far, by offset.
type Fields = BTreeMap<i32, (Width, Node)>;

/// The allocation that `node` is, or points into, and how far.
fn origin(graph: &Graph, node: Node) -> Option<(Node, i32)> {
    match graph[node].op {
        Op::Allocate(_) => Some((node, 0)),
        Op::Offset(offset) => origin(graph, graph[node].args[0]).map(|(cell, _)| (cell, offset)),
        _ => None,
    }
}

/// The allocation and the offset that an access with these address operands reaches.
fn place(graph: &Graph, access: Access, address: &[Node]) -> Option<(Node, i32)> {
    let (cell, start) = origin(graph, address[0])?;
    let index = address.get(1).map_or(Some(0), |&index| graph.as_int(index))?;
    Some((cell, index.checked_mul(access.stride.into())?.checked_add(start + access.offset)?))
}

/// The allocations that are only read, written in their own block, and described to exits.
fn candidates(graph: &mut Graph) -> FxHashMap<Node, Fields> {
    let (mut cells, mut escaped) = (FxHashMap::<Node, (Block, Fields)>::default(), Vec::new());
    for block in graph.order.clone() {
        escaped.extend(graph[block].end.operand_mut().copied());
        for &node in graph[block].phis.iter().chain(&graph[block].body) {
            let Inst { op, args, .. } = &graph[node];
            match *op {
                Op::Allocate(_) => _ = cells.insert(node, (block, Fields::new())),
                Op::Offset(_) | Op::Barrier => {}
                Op::Load(access) => {
                    let field = place(graph, access, args)
                        .and_then(|(cell, offset)| cells.get(&cell)?.1.get(&offset));
                    // Whatever is reached through a pointer that was loaded from the cell is out of sight.
                    let is_plain = field.is_some_and(|&(width, value)| {
                        width == access.width && !matches!(graph[value].op, Op::Offset(_))
                    });
                    escaped.extend(args.first().filter(|_| !is_plain));
                }
                Op::Store(access) | Op::Initialize(access) => {
                    let (value, address) = (args[args.len() - 1], &args[..args.len() - 1]);
                    let target = place(graph, access, address)
                        .filter(|(cell, _)| cells.get(cell).is_some_and(|found| found.0 == block));
                    match target.and_then(|(cell, offset)| Some((&mut cells.get_mut(&cell)?.1, offset))) {
                        Some((fields, offset)) => _ = fields.insert(offset, (access.width, value)),
                        None => escaped.push(address[0]),
                    }
                    let points_into_itself =
                        matches!(graph[value].op, Op::Offset(_)) && graph[value].args[0] == address[0];
                    escaped.extend((!points_into_itself).then_some(value));
                }
                _ => escaped.extend(args),
            }
        }
    }
    escaped.into_iter().filter_map(|node| origin(graph, node)).for_each(|(cell, _)| _ = cells.remove(&cell));
    cells.into_keys().map(|cell| (cell, Fields::new())).collect()
}

/// Gives whether it removed any. One that was stored only in a removed cell goes in the next round.
pub fn replace(graph: &mut Graph) -> bool {
    let (mut cells, mut loads) = (candidates(graph), FxHashMap::default());
    if cells.is_empty() {
        return false;
    }
    for block in graph.order.clone() {
        let mut body = std::mem::take(&mut graph[block].body);
        body.retain(|&node| {
            graph[node].state.into_iter().for_each(|state| describe(graph, state, &cells));
            let Inst { op, args, .. } = &graph[node];
            let accessed = if matches!(op, Op::Allocate(_)) { Some(node) } else { args.first().copied() };
            let Some(fields) = accessed.and_then(|base| cells.get_mut(&origin(graph, base)?.0)) else {
                // A barrier can outlive the store that it was for.
                return *op != Op::Barrier
                    || origin(graph, args[1]).is_none_or(|(cell, _)| !cells.contains_key(&cell));
            };
            match *op {
                Op::Load(access) => {
                    loads.extend(place(graph, access, args).map(|(_, offset)| (node, fields[&offset].1)))
                }
                Op::Store(access) | Op::Initialize(access) => {
                    let (value, address) = (args[args.len() - 1], &args[..args.len() - 1]);
                    fields.extend(
                        place(graph, access, address).map(|(_, offset)| (offset, (access.width, value))),
                    );
                }
                _ => {}
            }
            false
        });
        graph[block].body = body;
        if let End::Exit(state) = graph[block].end {
            describe(graph, state, &cells);
        }
    }
    for cell in cells.into_keys() {
        graph[cell].op = Op::Virtual;
    }
    graph.substitute(|node| {
        std::iter::successors(Some(node), |node| loads.get(node).copied()).last().unwrap_or(node)
    });
    true
}

/// Adds the current fields of each removed cell that `state` refers to.
fn describe(graph: &mut Graph, state: State, cells: &FxHashMap<Node, Fields>) {
    for index in 0..graph[state].values.len() {
        let cell = graph[state].values[index];
        if let (Some(fields), Op::Allocate(size)) = (cells.get(&cell), graph[cell].op)
            && graph[state].virtuals.iter().all(|known| known.cell != cell)
        {
            let layout = fields.iter().map(|(&offset, &(width, _))| (offset, width)).collect();
            graph[state].virtuals.push(VirtualCell { cell, size, fields: layout });
            graph[state].values.extend(fields.values().map(|field| field.1));
        }
    }
}
