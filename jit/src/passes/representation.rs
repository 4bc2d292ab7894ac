//! Keeps a phi unboxed when all that flows into it is, and narrows the types of phis.

use crate::ir::*;

fn join(left: Rep, right: Rep) -> Rep {
    match (left, right) {
        (Rep::None, rep) | (rep, Rep::None) => rep,
        (Rep::Int, Rep::Float) | (Rep::Float, Rep::Int) => Rep::Float,
        _ if left == right => left,
        _ => Rep::Tagged,
    }
}

pub fn unbox_phis(graph: &mut Graph) {
    let phis = graph.order.iter().flat_map(|&block| &graph[block].phis).copied();
    let phis: Vec<_> = phis.filter(|&phi| graph[phi].rep == Rep::Tagged).collect();
    // Starts from knowing nothing, so that a loop does not hold its own phis back.
    for &phi in &phis {
        (graph[phi].rep, graph[phi].ty) = (Rep::None, Type::empty());
    }
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &phi in &phis {
            let old = (graph[phi].rep, graph[phi].ty);
            let (rep, mut ty) = graph[phi]
                .args
                .iter()
                .fold(old, |(rep, ty), &arg| (join(rep, graph[arg].rep), ty | graph[arg].ty));
            if rep == Rep::Float && ty.contains(Type::INT) {
                ty = Type::NUMBER;
            }
            changed |= (rep, ty) != old;
            (graph[phi].rep, graph[phi].ty) = (rep, ty);
        }
    }
}
