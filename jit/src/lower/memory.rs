//! Loads, stores, allocation and the write barrier.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I16, I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use gbc_core::layout;

use super::{Helper, Lowering, Shared, TRUSTED};
use crate::ir::*;

fn bits_type(width: Width) -> clif::Type {
    clif::Type::int_with_byte_size(width.bytes() as u16).expect("a width is a power of two")
}

/// An index that counts bytes may give any alignment.
fn flags_of(access: Access) -> MemFlagsData {
    if access.stride == 1 { MemFlagsData::new().with_notrap() } else { TRUSTED }
}

impl Lowering<'_> {
    fn scaled(&mut self, base: clif::Value, index: clif::Value, stride: u8) -> clif::Value {
        let shift = self.int(stride.ilog2() as i32);
        let offset = if stride == 1 { index } else { self.at.ins().ishl(index, shift) };
        self.at.ins().iadd(base, offset)
    }

    pub(super) fn cell_with_id(&mut self, id: clif::Value) -> clif::Value {
        let vm = self.vm();
        self.scaled(vm, id, 8)
    }

    fn address(&mut self, access: Access, operands: &[Node]) -> (clif::Value, i32) {
        let base = self.tagged(operands[0]);
        let Some(&index) = operands.get(1) else { return (base, access.offset) };
        let constant = self
            .graph
            .as_int(index)
            .and_then(|index| index.checked_mul(access.stride.into())?.checked_add(access.offset));
        if let Some(offset) = constant {
            return (base, offset);
        }
        let index = self.value(index);
        let wide = self.at.ins().uextend(I64, index);
        (self.scaled(base, wide, access.stride), access.offset)
    }

    pub(super) fn load(&mut self, access: Access, operands: &[Node]) -> clif::Value {
        let ((base, offset), flags) = (self.address(access, operands), MemFlagsData::new().with_notrap());
        let ins = self.at.ins();
        let float = match access.width {
            width if access.is_big_endian => {
                let bits = ins.load(bits_type(width), flags, base, offset);
                let bits = self.at.ins().bswap(bits);
                match width {
                    Width::I16 => return self.at.ins().sextend(I32, bits),
                    Width::U16 => return self.at.ins().uextend(I32, bits),
                    Width::F64 => self.at.ins().bitcast(F64, MemFlagsData::new(), bits),
                    Width::F32 => {
                        let single = self.at.ins().bitcast(F32, MemFlagsData::new(), bits);
                        self.at.ins().fpromote(F64, single)
                    }
                    _ => return bits,
                }
            }
            Width::I8 => return ins.sload8(I32, flags, base, offset),
            Width::U8 => return ins.uload8(I32, flags, base, offset),
            Width::I16 => return ins.sload16(I32, flags, base, offset),
            Width::U16 => return ins.uload16(I32, flags, base, offset),
            Width::I32 => return ins.load(I32, flags_of(access), base, offset),
            Width::Tagged | Width::Raw => return ins.load(I64, TRUSTED, base, offset),
            Width::F64 => ins.load(F64, flags_of(access), base, offset),
            Width::F32 => {
                let single = ins.load(F32, flags_of(access), base, offset);
                self.at.ins().fpromote(F64, single)
            }
        };
        // A NaN with an arbitrary payload could look like an int32 or a pointer once it is boxed.
        let ((done, pure), impure, is_nan) =
            (self.new_join(F64), self.new_block(), self.at.ins().fcmp(FloatCC::Unordered, float, float));
        self.at.ins().brif(is_nan, impure, &[], done, &[float.into()]);
        self.cold(impure, |this| {
            let nan = this.at.ins().f64const(f64::NAN);
            this.jump_with(done, nan);
        });
        self.switch_to(done);
        pure
    }

    pub(super) fn store(&mut self, access: Access, operands: &[Node]) -> Option<clif::Value> {
        let (&value, place) = operands.split_last()?;
        let mut value = self.converted(value, access.width.rep());
        if access.width == Width::F32 {
            value = self.at.ins().fdemote(F32, value);
        }
        if access.is_big_endian {
            let bits = match access.width {
                Width::F32 | Width::F64 => {
                    self.at.ins().bitcast(bits_type(access.width), MemFlagsData::new(), value)
                }
                Width::I16 | Width::U16 => self.at.ins().ireduce(I16, value),
                _ => value,
            };
            value = self.at.ins().bswap(bits);
        }
        let ((base, offset), flags) = (self.address(access, place), flags_of(access));
        match access.width.bytes() {
            1 => self.at.ins().istore8(flags, value, base, offset),
            2 if !access.is_big_endian => self.at.ins().istore16(flags, value, base, offset),
            _ => self.at.ins().store(flags, value, base, offset),
        };
        None
    }

    pub(super) fn argument(&mut self, index: u32) -> clif::Value {
        let (list, count) =
            (self.parameters[Parameter::Arguments as usize], self.parameters[Parameter::Count as usize]);
        // Both addresses are short by the argument's offset, which the load adds.
        let (vm, offset) = (self.vm(), index as i32 * 8);
        let distance = self.word(i64::from(Shared::Undefined.offset() - offset) as u64);
        let (fallback, is_passed) = (
            self.at.ins().iadd(vm, distance),
            self.compare_word(IntCC::UnsignedGreaterThan, count, index.into()),
        );
        let base = self.at.ins().select(is_passed, list, fallback);
        self.at.ins().load(I64, TRUSTED, base, offset)
    }

    pub(super) fn allocate(&mut self, size: usize) -> clif::Value {
        let (allocator, cell_size) = layout::allocator(size).expect("only small cells are allocated inline");
        let ((done, cell), exhausted) = (self.new_join(I64), self.new_block());
        let cursor = self.load_from_vm(I64, allocator + layout::ALLOCATOR_CURSOR);
        let limit = self.load_from_vm(I64, allocator + layout::ALLOCATOR_LIMIT);
        let is_exhausted = self.at.ins().icmp(IntCC::Equal, cursor, limit);
        self.leave_if(is_exhausted, exhausted);
        let (vm, step) = (self.vm(), self.word(cell_size as u64));
        let next = self.at.ins().iadd(cursor, step);
        self.at.ins().store(TRUSTED, next, vm, allocator + layout::ALLOCATOR_CURSOR);
        self.jump_with(done, cursor);
        self.cold(exhausted, |this| {
            let size = this.word(cell_size as u64);
            let cell = this.service_result(Helper::allocate, &[size]);
            this.jump_with(done, cell);
        });
        self.switch_to(done);
        cell
    }

    pub(super) fn barrier(&mut self, owner: Node, stored: Node) -> Option<clif::Value> {
        let (owner, old, done) = (self.tagged(owner), self.new_block(), self.new_block());
        let age = self.byte(owner, layout::AGE);
        let is_old = self.compare_int(IntCC::Equal, age, layout::AGE_OLD);
        self.branch(is_old, old, done);
        self.cold(old, |this| {
            let value = this.tagged(stored);
            this.require_cell(value, this.graph[stored].ty, done);
            let is_not_young = this.byte(value, layout::AGE);
            this.leave_if(is_not_young, done);
            this.service(Helper::barrier, &[owner, value]);
            this.at.ins().jump(done, &[]);
        });
        self.switch_to(done);
        None
    }

    pub(super) fn chars(&mut self, string: Node) -> clif::Value {
        let (string, rope, flat) = (self.tagged(string), self.new_block(), self.new_block());
        let is_rope = self.has_flag(string, layout::STRING_ROPE);
        self.branch(is_rope, rope, flat);
        self.cold(rope, |this| {
            this.service(Helper::flatten, &[string]);
            this.at.ins().jump(flat, &[]);
        });
        self.switch_to(flat);
        self.at.ins().load(I64, TRUSTED, string, layout::STRING_CHARS)
    }
}
