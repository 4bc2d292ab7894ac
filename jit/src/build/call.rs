//! Calls and `new`: inlined, direct, or through the callee's entry.

use std::rc::Rc;

use gbc_bytecode::{FunctionFlags, FunctionKind};
use gbc_core::cache::{CallSite, CallTarget};
use gbc_core::{Code, Item, Object, Tier, layout};

use super::analysis::Analysis;
use super::intrinsic::Inline;
use super::{Builder, Frame, Mode};
use crate::ir::*;
use crate::machine::Helper;
use crate::question::{Known, Question};

/// How many instructions one graph may take from other functions.
pub(super) const INLINING_BUDGET: usize = 500;
/// Inlining so few instructions costs no more than calling them.
const TINY: usize = 14;
const MAX_INLINED: usize = 180;
const MAX_DEPTH: usize = 6;
/// How many times a call must be made for each call of the root to be worth more code.
const WARM: f32 = 0.15;
const COLD: f32 = 0.02;

fn size(code: Code) -> usize {
    code.body().map_or(usize::MAX, |body| body.stream.len())
}

impl Builder<'_> {
    pub(super) fn is_likely_inlined(&self, callee: Object) -> bool {
        callee.as_closure().map_or_else(
            || super::intrinsic::of(callee).is_some_and(|inline| !matches!(inline, Inline::Walk(_))),
            |closure| size(closure.code()) <= MAX_INLINED / 4,
        )
    }

    fn frequency_of(&self, site: &CallSite) -> f32 {
        if self.mode == Mode::Generic {
            0.0
        } else if self.vm.options.tier == Tier::Jit {
            1.0
        } else {
            self.frame.frequency * site.count() as f32 / self.frame.code.call_count() as f32
        }
    }

    fn code_of(&mut self, callee: Node) -> Option<Code> {
        let constant = self.known(callee).and_then(|value| self.ask(Question::CodeOf, value)?.cell());
        constant.or_else(|| self.closures.get(&callee).map(|&(code, _)| code))
    }

    /// Whether an array method that is called this often would inline this callback.
    pub(super) fn is_worth_a_loop(&mut self, callback: Node, frequency: f32) -> bool {
        let limit = MAX_INLINED.min(self.budget);
        let is_worth = frequency >= WARM && self.code_of(callback).is_some_and(|code| size(code) <= limit);
        self.budget = self.budget.saturating_sub(if is_worth { TINY } else { 0 });
        is_worth
    }

    /// The callee, as a constant if the site has had only one. Otherwise gives the code if that is the same.
    fn speculate_on_callee(&mut self, site: &CallSite, callee: Node) -> (Node, Option<Code>) {
        if self.known(callee).is_some() || self.closures.contains_key(&callee) {
            self.exit_if_unreached(site.count() > 0);
            return (callee, self.code_of(callee));
        }
        let code = match site.target(self.vm) {
            CallTarget::One(target) if self.failures() == 0 => {
                let constant = self.guard_value(callee, target.into());
                return (constant, self.code_of(constant));
            }
            CallTarget::One(target) if self.failures() == 1 => {
                target.as_closure().map(|closure| closure.code())
            }
            CallTarget::SameCode(code) if self.failures() < 3 => Some(code),
            target => {
                self.exit_if_unreached(!matches!(target, CallTarget::Nothing));
                None
            }
        };
        if let Some(code) = code {
            self.guard_type(callee, Type::CLOSURE);
            let actual = self.load(Region::Immutable, Width::Tagged, callee, layout::CLOSURE_CODE);
            self.guard_value(actual, code.pack());
        }
        (callee, code)
    }

    pub(super) fn call_site(&mut self, site: &CallSite, callee: Node, this: Node, args: &[Node]) -> Node {
        let frequency = self.frequency_of(site);
        if let Some(choices) = self.constant_choices(callee).filter(|_| frequency >= WARM) {
            let (mut done, share) = (self.new_join(), frequency / choices.len() as f32);
            for &choice in &choices[1..] {
                let matches = self.identical(callee, choice);
                self.case(&mut done, matches, |builder| builder.call(choice, this, args, share));
            }
            return self.otherwise(done, |builder| builder.call(choices[0], this, args, share));
        }
        match self.speculate_on_callee(site, callee) {
            (callee, Some(code)) => {
                let undefined = self.undefined();
                self.call_closure(callee, code, [this, undefined], args, frequency)
            }
            (callee, None) => self.call(callee, this, args, frequency),
        }
    }

    /// The few functions that a polymorphic method load can have given.
    fn constant_choices(&self, callee: Node) -> Option<Vec<Node>> {
        let inst = Some(&self.out.graph[callee]).filter(|inst| inst.op == Op::Phi && inst.ty != Type::ANY)?;
        let mut choices = inst.args.to_vec();
        choices.sort_unstable();
        choices.dedup();
        (choices.len() <= 4 && choices.iter().all(|&choice| self.known_object(choice).is_some()))
            .then_some(choices)
    }

    /// A call with no feedback about the callee.
    pub(super) fn call(&mut self, callee: Node, this: Node, args: &[Node], frequency: f32) -> Node {
        let undefined = self.undefined();
        if let Some(code) = self.code_of(callee) {
            return self.call_closure(callee, code, [this, undefined], args, frequency);
        }
        let entry = match self.known_object(callee).filter(|object| object.as_native().is_some()) {
            Some(native) => match self.intrinsic(native, this, args, frequency) {
                Some(result) => return result,
                None => self.helper(Helper::call_native),
            },
            None => {
                let is_closure = self.is(callee, Type::CLOSURE);
                let of_closure = |builder: &mut Self| {
                    let code = builder.load(Region::Immutable, Width::Tagged, callee, layout::CLOSURE_CODE);
                    builder.load(Region::Volatile, Width::Raw, code, layout::CODE_ENTRY)
                };
                self.choose(is_closure, of_closure, |builder| builder.helper(Helper::call_other))
            }
        };
        self.call_node(entry, CallKind::SCRIPT, &[callee, this, undefined], Some((2, args)), Type::ANY)
    }

    /// With a `new.target`, it gives the result of the whole `new`.
    fn call_closure(
        &mut self,
        callee: Node,
        code: Code,
        [this, new_target]: [Node; 2],
        args: &[Node],
        frequency: f32,
    ) -> Node {
        self.poll_if_profiled();
        let constructed = (new_target != self.undefined()).then_some(this);
        let result = match self.inlinable(code, frequency) {
            Some(frame) => self.inline(frame, callee, [this, new_target], args, frequency),
            None => {
                let code = self.constant(code.pack());
                let entry = self.load(Region::Volatile, Width::Raw, code, layout::CODE_ENTRY);
                let call = self.call_node(
                    entry,
                    CallKind::SCRIPT,
                    &[callee, this, new_target],
                    Some((2, args)),
                    Type::ANY,
                );
                self.out.graph[call]
                    .state
                    .into_iter()
                    .for_each(|state| self.out.graph[state].values.extend(constructed));
                call
            }
        };
        let Some(this) = constructed else { return result };
        let is_object = self.is(result, Type::OBJECT);
        if code.kind != FunctionKind::DerivedConstructor {
            return self.select(is_object, result, this);
        }
        self.choose(
            is_object,
            |_| result,
            |builder| {
                builder.mark_cold();
                builder.call_helper(
                    Helper::construct_result,
                    CallKind::THROWING,
                    &[result, this],
                    Type::OBJECT,
                )
            },
        )
    }

    fn inlinable(&mut self, code: Code, frequency: f32) -> Option<(Code, Rc<Analysis>)> {
        let limit = match frequency {
            ..COLD => 0,
            ..WARM => TINY,
            ..0.5 => (MAX_INLINED / 3).min(self.budget).max(TINY),
            _ => MAX_INLINED.min(self.budget).max(TINY),
        };
        let recursion =
            self.inline_stack.iter().chain([&self.frame.code]).filter(|&&outer| outer == code).count();
        let is_coroutine = code.flags.intersects(FunctionFlags::ASYNC | FunctionFlags::GENERATOR);
        let is_crowded = self.inline_stack.len() >= MAX_DEPTH || self.out.graph.nodes.len() > 20_000;
        if size(code) > limit
            || is_coroutine
            || is_crowded
            || self.mode == Mode::Generic
            || recursion > 1
            || self.block.is_none()
            || code.realm != self.vm.main_realm()
        {
            return None;
        }
        let analysis = self
            .analyses
            .entry(code)
            .or_insert_with(|| Analysis::new(self.vm, code).ok().map(Rc::new))
            .clone()?;
        self.budget = self.budget.saturating_sub(size(code));
        Some((code, analysis))
    }

    fn inline(
        &mut self,
        (code, analysis): (Code, Rc<Analysis>),
        callee: Node,
        [this, new_target]: [Node; 2],
        args: &[Node],
        frequency: f32,
    ) -> Node {
        let (body, undefined) =
            (code.body().expect("only a function that has run is inlined"), self.undefined());

        let mut frame =
            Frame::new(code, body, analysis, callee, self.closure_scope(callee, code), new_target);
        let passed = args.iter().copied().take(code.parameters as usize);
        frame.env.registers = [this]
            .into_iter()
            .chain(passed)
            .chain(std::iter::repeat(undefined))
            .take(code.registers as usize)
            .collect();
        frame.arguments = Some(args.to_vec());
        frame.constructed = (new_target != undefined).then_some(this);
        frame.callers = Some(self.snapshot(self.frame.analysis.live_during(self.frame.index).collect()));
        frame.returns = Some(self.new_join());
        frame.frequency = frequency;

        self.inline_stack.push(self.frame.code);
        let (caller, was_in_diamond) =
            (std::mem::replace(&mut self.frame, frame), std::mem::take(&mut self.is_in_diamond));
        self.run();
        let returns =
            std::mem::replace(&mut self.frame, caller).returns.expect("an inlined frame keeps its returns");
        self.is_in_diamond = was_in_diamond;
        self.inline_stack.pop();
        self.merge(returns)
    }

    pub(super) fn construct(&mut self, site: &CallSite, callee: u32, new_target: u32, args: &[Node]) -> Node {
        let (callee, code) = self.speculate_on_callee(site, self.register(callee));
        let new_target = self.register(new_target);
        if args.is_empty()
            && callee == new_target
            && let Some(native) = self.known_object(callee).and_then(Object::as_native)
            && self.well_known(Known::Array) == native.into()
        {
            return self.new_array(&[]);
        }
        let code = code.filter(|code| code.is_constructor() && self.failures() < 3);
        let Some((code, this)) = code.and_then(|code| Some((code, self.new_this(code, new_target)?))) else {
            return self.call_with_list(
                Helper::construct,
                CallKind::SCRIPT,
                &[callee, new_target],
                args,
                Type::OBJECT,
            );
        };
        self.call_closure(callee, code, [this, new_target], args, self.frequency_of(site))
    }

    fn new_this(&mut self, code: Code, new_target: Node) -> Option<Node> {
        (self.ty(new_target).intersects(Type::OBJECT)).then(|| self.guard_type(new_target, Type::OBJECT))?;
        if code.kind == FunctionKind::DerivedConstructor {
            return Some(self.undefined());
        }
        let target = self.known_object(new_target).filter(|target| target.function_prototype().is_some());
        if let Some(prototype) = target.and_then(|target| self.constant_property(target, Known::PrototypeKey))
        {
            let capacity = self.vm.settled_instance_shape(prototype, 0).inline_capacity();
            let shape = self.ask(Question::InstanceShape(capacity), prototype)?.cell()?;
            return Some(self.new_object(shape, &[]));
        }
        let this = self.call_helper(
            Helper::new_this,
            CallKind::PURE,
            &[new_target],
            Type::OTHER_OBJECT | Type::UNDEFINED,
        );
        self.guard_type_is_not(this, Type::UNDEFINED);
        Some(this)
    }
}
