//! Gives captured variables their slots, in as few heap scopes as possible.

use gbc_bytecode::{Goal, Slot, SlotKind};

use super::*;

impl Analysis {
    pub(super) fn lay_out(&mut self, goal: Goal, strings: &mut Strings) {
        let first = self[self.top].root;
        let own_scopes = (first.0..self.scopes.len() as u32).map(ScopeId);
        // For each scope, the one that keeps its captured variables, and the slots that it keeps.
        let mut hosts = vec![first; self.scopes.len()];
        let mut slots: Vec<Vec<Slot>> = vec![Vec::new(); self.scopes.len()];

        for id in own_scopes.clone() {
            let scope = &self[id];
            let root = self[scope.function].root;
            let mut host = match scope.parent {
                Some(parent) if id != root && !scope.isolated && !scope.visible_to_eval => {
                    hosts[parent.0 as usize]
                }
                _ => id,
            };
            for index in 0..self[id].bindings.len() {
                let binding = self[id].bindings[index];
                if !self[binding].captured || self[binding].storage != Storage::Register {
                    continue;
                }
                // A loop should not allocate on each iteration for the sake of one branch.
                if host != root && slots[host.0 as usize].is_empty() {
                    host = id;
                }
                let slots = &mut slots[host.0 as usize];
                self[binding].storage = Storage::Slot(slots.len() as u32);
                slots.push(self.slot(binding, strings));
            }
            hosts[id.0 as usize] = host;
        }

        for id in own_scopes {
            let (parent, depth) =
                self[id].parent.map_or((None, 0), |it| (self[it].heap, self[it].heap_depth));
            let slots = std::mem::take(&mut slots[id.0 as usize]);
            (self[id].heap, self[id].heap_depth) = (parent, depth);
            if !slots.is_empty() || (id == first && goal == Goal::Module) {
                let index = ScopeIndex(self.heap_scopes.len() as u32);
                self.heap_scopes.push(bytecode::Scope { parent, role: self[id].role(), slots });
                (self[id].heap, self[id].heap_depth, self[id].owns_heap) = (Some(index), depth + 1, true);
            }
        }
    }

    fn slot(&self, binding: BindingId, strings: &mut Strings) -> Slot {
        let binding = &self[binding];
        let kind = match binding.kind {
            Kind::PrivateField | Kind::Brand => SlotKind::PrivateKey,
            _ if binding.checked => SlotKind::Lexical,
            _ => SlotKind::Var,
        };
        let is_visible = self[binding.scope].visible_to_eval;
        let name = (is_visible || kind == SlotKind::PrivateKey).then(|| strings.index_of(binding.name));
        Slot { kind, name, role: if is_visible { binding.role() } else { 0 } }
    }
}
