//! Calls, and the start and end of a function.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, AbiParam, InstBuilder, Signature};
use cranelift_codegen::isa::CallConv;
use gbc_core::code::LinkTable;
use gbc_core::layout;

use super::{Helper, Lowering, Shared, TRUSTED};
use crate::ir::*;

pub fn signature(parameters: usize, convention: CallConv) -> Signature {
    let returns = if convention == CallConv::PreserveAll { Vec::new() } else { vec![AbiParam::new(I64)] };
    Signature { params: vec![AbiParam::new(I64); parameters], returns, call_conv: convention }
}

/// `(vm, a, b, target)`: calls `target(vm, a, b)` with every register saved, and leaves the result in the VM.
pub fn preserving_stub(convention: CallConv, function: &mut clif::Function) {
    function.signature = signature(4, CallConv::PreserveAll);
    let (block, callee) = (function.dfg.make_block(), function.import_signature(signature(3, convention)));
    let [vm, first, second, target] = std::array::from_fn(|_| function.dfg.append_block_param(block, I64));
    let mut at = FuncCursor::new(function);
    at.insert_block(block);
    let call = at.ins().call_indirect(callee, target, &[vm, first, second]);
    let result = at.func.dfg.first_result(call);
    at.ins().store(TRUSTED, result, vm, layout::VM_PRESERVED_RESULT);
    at.ins().return_(&[]);
}

impl Lowering<'_> {
    fn call_address(
        &mut self,
        target: clif::Value,
        args: &[clif::Value],
        convention: CallConv,
    ) -> clif::Inst {
        let import = || self.at.func.import_signature(signature(args.len(), convention));
        let signature = *self.signatures.entry((args.len(), convention)).or_insert_with(import);
        self.at.ins().call_indirect(signature, target, args)
    }

    fn call_with_vm(&mut self, target: clif::Value, operands: &[clif::Value]) -> clif::Value {
        let args: smallvec::SmallVec<[_; 6]> =
            [self.vm()].into_iter().chain(operands.iter().copied()).collect();
        let call = self.call_address(target, &args, self.convention);
        self.at.func.dfg.first_result(call)
    }

    fn call_preserving(&mut self, target: clif::Value, operands: &[clif::Value]) {
        let (stub, vm) = (self.load_from_vm(I64, Shared::PreservingStub.offset()), self.vm());
        let operand = |index: usize| operands.get(index).copied().unwrap_or(vm);
        self.call_address(stub, &[vm, operand(0), operand(1), target], CallConv::PreserveAll);
    }

    /// An ordinary call.
    pub(super) fn call_service(&mut self, service: Shared, operands: &[clif::Value]) -> clif::Value {
        let target = self.load_from_vm(I64, service.offset());
        self.call_with_vm(target, operands)
    }

    /// A call that costs the path that does not make it nothing.
    pub(super) fn service(&mut self, service: Helper, operands: &[clif::Value]) {
        let target = self.load_from_vm(I64, Shared::Helper(service).offset());
        self.call_preserving(target, operands);
    }

    pub(super) fn service_result(&mut self, service: Helper, operands: &[clif::Value]) -> clif::Value {
        self.service(service, operands);
        self.load_from_vm(I64, layout::VM_PRESERVED_RESULT)
    }

    pub(super) fn call(
        &mut self,
        kind: CallKind,
        args: &[Node],
        state: Option<State>,
    ) -> Option<clif::Value> {
        let (operands, items) =
            args[1..].split_at(args.len() - 1 - kind.list.map_or(0, |list| list.1 as usize));
        for (place, &item) in (0..).step_by(8).zip(items) {
            let (value, list) = (self.tagged(item), self.list_address());
            self.at.ins().store(TRUSTED, value, list, place);
        }
        let mut values: Vec<_> = operands.iter().map(|&operand| self.tagged(operand)).collect();
        if let Some((place, count)) = kind.list {
            let list = [self.list_address(), self.word(count.into())];
            values.splice(usize::from(place)..usize::from(place), list);
        }
        state.into_iter().for_each(|state| self.store_site(state));
        let target = self.value(args[0]);
        if kind.preserves {
            self.call_preserving(target, &values);
            return Some(self.load_from_vm(I64, layout::VM_PRESERVED_RESULT));
        }
        let result = self.call_with_vm(target, &values);
        if let Some(state) = state {
            let mut may_go_on = result;
            if kind.check == Check::Validity {
                let valid = self.load_from_vm(I64, self.table_word(LinkTable::VALID));
                may_go_on = self.at.ins().band(result, valid);
            }
            let (next, exit) = (self.new_block(), self.exit_after_call(state));
            self.at.ins().brif(may_go_on, next, &[], exit, &[result.into()]);
            self.switch_to(next);
        }
        Some(result)
    }

    pub(super) fn poll(&mut self, state: Option<State>, failed: clif::Block) -> Option<clif::Value> {
        let (interrupted, next) = (self.new_block(), self.new_block());
        let (limit, here) =
            (self.load_from_vm(I64, layout::VM_STACK_LIMIT), self.at.ins().get_frame_pointer(I64));
        let is_interrupted = self.at.ins().icmp(IntCC::UnsignedLessThan, here, limit);
        self.branch(is_interrupted, interrupted, next);
        self.cold(interrupted, |this| {
            state.into_iter().for_each(|state| this.store_site(state));
            // At the entry no record holds this code yet, so the callee must be where the collector looks.
            let callee = state.is_none().then_some(this.parameters[Parameter::Callee as usize]);
            let survived = this.service_result(Helper::poll, callee.as_slice());
            this.branch(survived, next, failed);
        });
        self.switch_to(next);
        None
    }

    pub(super) fn bind(
        &mut self,
        choice: u32,
        condition: Node,
        value: Node,
        failed: clif::Block,
    ) -> Option<clif::Value> {
        let (missed, next) = (self.new_block(), self.new_block());
        self.branch_on(condition, next, missed);
        self.cold(missed, |this| {
            let operands = [this.word(u64::from(this.table) << 32 | u64::from(choice)), this.tagged(value)];
            let is_bound = this.service_result(Helper::bind, &operands);
            this.branch(is_bound, next, failed);
        });
        self.switch_to(next);
        None
    }

    pub(super) fn spend(&mut self, spent: clif::Block) -> Option<clif::Value> {
        let (vm, place, one) = (self.vm(), self.table_word(LinkTable::BUDGET), self.word(1));
        let budget = self.load_from_vm(I64, place);
        let left = self.at.ins().isub(budget, one);
        self.at.ins().store(TRUSTED, left, vm, place);
        let is_spent = self.compare_word(IntCC::SignedLessThan, left, 0);
        self.leave_if(is_spent, spent);
        None
    }

    pub(super) fn prologue(&mut self) {
        if let Some(slot) = self.frame.saved_pin {
            let (callers, place) =
                (self.at.ins().get_pinned_reg(I64), self.at.ins().stack_addr(I64, slot, 0));
            self.at.ins().store(TRUSTED, callers, place, 0);
            self.at.ins().set_pinned_reg(self.parameters[Parameter::Vm as usize]);
        }
        if self.frame.runs_script {
            let (failed, next) = (self.new_block(), self.new_block());
            self.poll(None, failed);
            self.at.ins().jump(next, &[]);
            self.cold(failed, |this| {
                let thrown = this.word(0);
                this.leave(thrown);
            });
            self.switch_to(next);
        }
        if self.frame.is_linked {
            self.link_record();
        }
        self.store_parameter_homes();
    }

    pub(super) fn leave(&mut self, result: clif::Value) {
        if let Some(slot) = self.frame.saved_pin {
            let place = self.at.ins().stack_addr(I64, slot, 0);
            let callers = self.at.ins().load(I64, TRUSTED, place, 0);
            self.at.ins().set_pinned_reg(callers);
        }
        self.at.ins().return_(&[result]);
    }

    pub(super) fn epilogue(&mut self) {
        if self.frame.is_linked {
            let (record, vm) = (self.record_address(), self.vm());
            let caller = self.at.ins().load(I64, TRUSTED, record, 0);
            self.at.ins().store(TRUSTED, caller, vm, layout::VM_CHAIN);
        }
    }
}
