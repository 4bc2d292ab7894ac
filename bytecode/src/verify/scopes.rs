//! The scope table, as a tree that finds any ancestor in a logarithmic number of steps.

use super::Extent;
use super::strings::Strings;
use crate::codec::{Reader, Wire};
use crate::error::require;
use crate::{Defect, Scope, ScopeIndex, Slot, SlotKind};

/// The most scopes in one chain.
pub const MAX_SCOPE_DEPTH: u32 = 4096;

/// A scope's index plus one, or `ROOT`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ScopeId(u32);

impl ScopeId {
    /// Stands for having no scope, and is the parent of every outermost scope.
    pub const ROOT: Self = Self(0);
    /// Not a node of the tree: marks an instruction that no jump has led to yet.
    pub const UNKNOWN: Self = Self(u32::MAX);
}

#[derive(Clone, Copy)]
struct Node {
    parent: ScopeId,
    /// A further ancestor. The lengths of these links are skew-binary numbers.
    skip: ScopeId,
    depth: u32,
    first_slot: u32,
    slot_count: u32,
    has_private_keys: bool,
}

#[derive(Clone)]
pub(super) struct ScopeTree {
    nodes: Vec<Node>,
    /// For the slots of all scopes, end to end.
    is_private_key: Vec<bool>,
}

impl ScopeTree {
    /// Also returns the offset of each scope.
    pub fn read(input: &mut Reader, extent: Extent, strings: &Strings) -> Result<(Self, Vec<u32>), Defect> {
        let count = input.count(Scope::MIN_BYTES)? as usize;
        let mut offsets = Vec::with_capacity(count);
        let mut tree = Self { nodes: Vec::with_capacity(count + 1), is_private_key: Vec::new() };
        let (parent, skip) = (ScopeId::ROOT, ScopeId::ROOT);
        tree.nodes.push(Node {
            parent,
            skip,
            depth: 0,
            first_slot: 0,
            slot_count: 0,
            has_private_keys: false,
        });
        for _ in 0..count {
            offsets.push(extent.offset(input));
            tree.read_scope(input, strings)?;
        }
        Ok((tree, offsets))
    }

    fn read_scope(&mut self, input: &mut Reader, strings: &Strings) -> Result<(), Defect> {
        let (parent, _role): (_, u8) = input.read()?;
        let parent = self.id(parent).map_err(|_| Defect::ScopeParent)?;
        let depth = self.depth(parent) + 1;
        require(depth <= MAX_SCOPE_DEPTH, Defect::ScopeNesting)?;

        let first_slot = self.is_private_key.len() as u32;
        let slot_count = input.count(Slot::MIN_BYTES)?;
        let mut has_private_keys = false;
        for _ in 0..slot_count {
            let slot: Slot = input.read()?;
            let is_private_key = slot.kind == SlotKind::PrivateKey;
            strings.check_optional(slot.name)?;
            require(slot.name.is_some() || !is_private_key, Defect::UnnamedPrivateKey)?;
            has_private_keys |= is_private_key;
            self.is_private_key.push(is_private_key);
        }

        let near = self.node(parent).skip;
        let far = self.node(near).skip;
        let equal_links = self.depth(parent) - self.depth(near) == self.depth(near) - self.depth(far);
        let skip = if equal_links { far } else { parent };
        self.nodes.push(Node { parent, skip, depth, first_slot, slot_count, has_private_keys });
        Ok(())
    }

    #[inline]
    fn node(&self, scope: ScopeId) -> &Node {
        &self.nodes[scope.0 as usize]
    }

    #[inline]
    pub fn id(&self, index: Option<ScopeIndex>) -> Result<ScopeId, Defect> {
        let id = index.map_or(0, |index| index.0.saturating_add(1));
        require((id as usize) < self.nodes.len(), Defect::ScopeIndex).map(|()| ScopeId(id))
    }

    pub fn parent(&self, scope: ScopeId) -> ScopeId {
        self.node(scope).parent
    }

    /// The length of the chain that ends with `scope`.
    pub fn depth(&self, scope: ScopeId) -> u32 {
        self.node(scope).depth
    }

    pub fn has_private_keys(&self, scope: ScopeId) -> bool {
        self.node(scope).has_private_keys
    }

    #[inline]
    fn ancestor_at(&self, mut scope: ScopeId, depth: u32) -> ScopeId {
        while self.depth(scope) > depth {
            let node = self.node(scope);
            scope = if self.depth(node.skip) >= depth { node.skip } else { node.parent };
        }
        scope
    }

    /// Whether `outer` is `inner` or one of its ancestors.
    pub fn encloses(&self, outer: ScopeId, inner: ScopeId) -> bool {
        self.ancestor_at(inner, self.depth(outer)) == outer
    }

    /// Checks a slot of the scope that lies `hops` parents above `scope`.
    #[inline]
    pub fn check_slot(&self, scope: ScopeId, hops: u32, slot: u32, private_key: bool) -> Result<(), Defect> {
        require(hops < self.depth(scope), Defect::SlotDepth)?;
        let node = self.node(self.ancestor_at(scope, self.depth(scope) - hops));
        require(slot < node.slot_count, Defect::SlotIndex)?;
        require(self.is_private_key[(node.first_slot + slot) as usize] == private_key, Defect::SlotKind)
    }
}
