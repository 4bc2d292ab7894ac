//! What all closures of one function share.

use std::cell::Cell;

use gbc_bytecode::{FunctionFlags, FunctionIndex, FunctionKind, StringIndex};

use super::Body;
use crate::*;

pub type Code = Gc<Managed<CodeData>>;

#[repr(C)]
pub struct CodeData {
    /// The interpreter, or compiled code.
    pub(crate) entry: Cell<Entry>,
    /// Counts down with calls and loop iterations. While it is positive, the body is ready and the
    /// interpreter calls the function without going through `entry`.
    pub heat: Cell<i32>,
    pub parameters: u32,
    pub registers: u32,
    pub kind: FunctionKind,
    pub flags: FunctionFlags,
    /// The address of the body's first instruction, once there is a body.
    pub(crate) start: Cell<usize>,
    pub realm: Realm,
    pub closure_shape: Shape,
    pub length: u32,
    pub index: FunctionIndex,
    name: StringIndex,
    pub unit: CodeUnit,
    outer_scope: Option<ScopeInfo>,
    pub(super) body: Field<Option<Gc<Managed<Body>>>>,
}

impl Trace for CodeData {
    fn trace(&self, tracer: &mut Tracer) {
        (self.closure_shape, self.unit, self.outer_scope, self.body.get()).trace(tracer);
    }
}

impl CodeData {
    pub(super) fn new(vm: &Vm, unit: CodeUnit, index: FunctionIndex) -> Self {
        let header = unit.module.function_header(index);
        let prototype = match (
            header.flags.contains(FunctionFlags::ASYNC),
            header.flags.contains(FunctionFlags::GENERATOR),
        ) {
            (false, false) => Intrinsic::FunctionPrototype,
            (false, true) => Intrinsic::GeneratorFunctionPrototype,
            (true, false) => Intrinsic::AsyncFunctionPrototype,
            (true, true) => Intrinsic::AsyncGeneratorFunctionPrototype,
        };
        Self {
            entry: Cell::new(vm.hooks.interpreter.entry),
            heat: Cell::new(0),
            parameters: header.parameters,
            registers: header.registers,
            kind: header.kind,
            flags: header.flags,
            start: Cell::new(0),
            realm: unit.realm,
            closure_shape: vm.root_shape(
                Some(vm.in_realm(unit.realm, || vm.intrinsic(prototype))),
                Kind::Closure,
                0,
            ),
            length: header.length,
            index,
            name: header.name,
            unit,
            outer_scope: header.outer_scope.map(|scope| vm.scope_info(unit, scope)),
            body: Field::default(),
        }
    }

    #[inline(always)]
    pub fn entry(&self) -> Entry {
        self.entry.get()
    }

    /// Changes the heat for a reason other than a call.
    pub fn set_heat(&self, heat: i32) {
        let change = heat - self.heat.replace(heat);
        self.body()
            .into_iter()
            .for_each(|body| body.heat_given.update(|given| given.wrapping_add_signed(change)));
    }

    /// About how many times the interpreter has run it.
    pub fn call_count(&self) -> u32 {
        self.body()
            .map_or(0, |body| body.heat_given.get().wrapping_add_signed(-self.heat.get()).saturating_add(1))
    }

    /// Its calls, and as many more as its loops are worth.
    pub fn effort(&self) -> u32 {
        self.call_count().saturating_add(self.body().map_or(0, |body| body.loop_heat.get()))
    }

    /// Time in loops counts towards compiling the whole function, for its next call.
    pub fn spend_in_loop(&self, heat: u16) {
        self.set_heat((self.heat.get() - i32::from(heat)).max(self.heat.get().min(1)));
        self.body()
            .into_iter()
            .for_each(|body| body.loop_heat.update(|used| used.saturating_add(heat.into())));
    }

    pub fn outer_scope(&self) -> Option<ScopeInfo> {
        self.outer_scope
    }

    /// Present from the first call on.
    #[inline(always)]
    pub fn body(&self) -> Option<Gc<Managed<Body>>> {
        self.body.get()
    }

    pub fn name(&self, vm: &Vm) -> JsString {
        self.unit.string(vm, self.name)
    }

    /// Absent unless the source was kept.
    pub fn source_text(&self) -> Option<String> {
        let (start, end) = self.unit.module.function_header(self.index).source_range;
        self.unit
            .module
            .source_text()?
            .get(start as usize..end as usize)
            .filter(|text| !text.is_empty())
            .map(Into::into)
    }

    #[inline]
    pub fn is_strict(&self) -> bool {
        self.flags.contains(FunctionFlags::STRICT_CODE)
    }

    #[inline]
    pub fn is_constructor(&self) -> bool {
        !matches!(self.kind, FunctionKind::Arrow | FunctionKind::Method)
            && !self.flags.intersects(FunctionFlags::ASYNC | FunctionFlags::GENERATOR)
    }

    pub(crate) fn generator_prototype(&self) -> Intrinsic {
        if self.flags.contains(FunctionFlags::ASYNC) {
            Intrinsic::AsyncGeneratorPrototype
        } else {
            Intrinsic::GeneratorPrototype
        }
    }
}
