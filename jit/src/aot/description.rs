//! What the builder takes for granted about a cell without asking.

use std::hash::BuildHasher;

use gbc_bytecode::{FunctionIndex, VerifiedModule};
use gbc_core::code::CodeData;
use gbc_core::*;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::image::Image;
use crate::question::managed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Description {
    /// What only a question leads to, which settles what it is.
    Internal,
    String {
        is_interned: bool,
    },
    Symbol {
        is_private: bool,
    },
    /// A BigInt, or an object that is not a built-in function.
    Kind(u8),
    /// `member` is the built-in that has it, and a hash of its name there.
    Native {
        member: Option<(u8, u64)>,
        is_bound: bool,
        is_in_main_realm: bool,
    },
    Shape {
        kind: u8,
    },
    /// It has a digest if its instructions are in the graph.
    Code {
        kind: u8,
        flags: u8,
        digest: Option<[u8; 16]>,
    },
}

impl Description {
    /// `None` for a function that was to be built, and cannot be.
    pub fn of(vm: &Vm, value: Value, is_built: bool) -> Option<Self> {
        let Some(kind) = value.as_cell().map(Kind::of) else { return Some(Self::Internal) };
        Some(if let Some(string) = value.as_string() {
            Self::String { is_interned: string.is_interned() }
        } else if let Some(symbol) = value.as_symbol() {
            Self::Symbol { is_private: symbol.is_private() }
        } else if let Some(function) = value.as_object().and_then(Object::as_native) {
            let name = || FxBuildHasher.hash_one((function.native.prefix, function.native.name));
            Self::Native {
                member: function.owner.get().map(|owner| (owner as u8, name())),
                is_bound: function.object().as_bound_function().is_some(),
                is_in_main_realm: function.realm == vm.main_realm(),
            }
        } else if kind >= Kind::BigInt {
            Self::Kind(kind as u8)
        } else if let Some(shape) = managed::<ShapeData>(value) {
            Self::Shape { kind: shape.kind as u8 }
        } else if let Some(code) = managed::<CodeData>(value) {
            let digest = if is_built { Some(digest(vm, code)?.to_le_bytes()) } else { None };
            Self::Code { kind: code.kind as u8, flags: code.flags.bits(), digest }
        } else {
            Self::Internal
        })
    }

    pub fn fits(self, vm: &Vm, value: Value) -> bool {
        Self::of(vm, value, matches!(self, Self::Code { digest: Some(_), .. })) == Some(self)
    }
}

/// Identifies the bytecode of a function of the main realm, and gives it a body. A script can choose bytecode, so
/// the hash must be one that nobody can make collide.
pub fn digest(vm: &Vm, code: Code) -> Option<u128> {
    let body =
        vm.prepare(code).map_err(|thrown| vm.catch(thrown)).ok().filter(|_| code.realm == vm.main_realm())?;
    let module = &code.unit.module;
    let digest = || match Image::own().filter(|image| image.embeds(module)) {
        Some(image) => image.digest(module, code.index),
        None => digest_of(module, code.index),
    };
    Some(*body.digest.get_or_init(digest))
}

pub fn digest_of(module: &VerifiedModule, function: FunctionIndex) -> u128 {
    u128::from_le_bytes(Sha256::digest(module.canonical_code(function)).as_chunks().0[0])
}

/// Tells apart the shapes that one instruction has seen, so that each is bound to its own number if it can be.
pub fn signature(vm: &Vm, shape: Shape) -> u32 {
    let name =
        |key: Option<Key>| key.and_then(|key| key.pack().as_string()).map(|it| (it.len(), it.chars().get(0)));
    let keys = |shape: Shape| (0..shape.slot_count().min(12)).map(move |slot| name(shape.entry(slot).0));
    let constructor = shape.prototype.and_then(|prototype| {
        let code = prototype.slot(prototype.shape().find(vm.names.constructor)?.index).as_closure()?.code();
        Some(name(Some(code.name(vm).to_key(vm))))
    });
    let start = FxBuildHasher.hash_one((shape.slot_count(), shape.inline_capacity(), constructor));
    keys(shape).fold(start, |hash, key| FxBuildHasher.hash_one((hash, key))) as u32
}
