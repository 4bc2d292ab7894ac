//! Sends each instruction to the code that builds it.

use gbc_bytecode::{Instruction, RuntimeOp};
use gbc_core::code::Seen;
use gbc_core::frame::operands::Op as Packed;
use gbc_core::ops::{Binary, Unary};
use gbc_core::{CoroutineState, Item, Key, Value};

use super::Builder;

use crate::ir::*;
use crate::machine::Helper;
use crate::question::Known;

impl Builder<'_> {
    /// The name in the current instruction.
    pub(super) fn name(&mut self) -> Key {
        self.operand().as_key(self.vm).expect("a name is a key")
    }

    pub(super) fn strictness(&mut self) -> Node {
        self.int(self.frame.code.is_strict().into())
    }

    pub(super) fn code_node(&mut self) -> Node {
        self.constant(self.frame.code.pack())
    }

    pub(super) fn instruction(&mut self, instruction: &Instruction) {
        use Instruction::*;
        macro_rules! set {
            ($dst:ident = $method:ident($($arg:expr),*)) => {{
                let value = self.$method($($arg),*);
                self.set(*$dst, value);
            }};
        }
        macro_rules! site {
            ($variant:ident) => {{
                let Packed::$variant(packed) = self.pc().op() else {
                    unreachable!("a stream matches its bytecode")
                };
                &packed.site
            }};
        }
        match instruction {
            Move { dst, src } => set!(dst = source(*src)),
            CheckInitialized { value, .. } => {
                self.guard_type_is_not(self.register(value.0), Type::UNINITIALIZED)
            }
            GetCallee { dst } => self.set(*dst, self.frame.closure),
            GetNewTarget { dst } => self.set(*dst, self.frame.new_target),
            CoerceThis { dst, value } => set!(dst = coerce_this(self.register(value.0))),
            RequireNew {} => self.guard_type_is_not(self.frame.new_target, Type::UNDEFINED),
            Runtime { dst, op, args } => set!(dst = runtime(*op, args)),

            PushScope { .. } => self.push_scope(),
            PopScope {} => self.pop_scope(),
            CloneScope {} => self.clone_scope(),
            GetScoped { dst, variable } => set!(dst = get_variable(variable.depth, variable.slot)),
            GetScopedChecked { dst, variable, .. } => {
                let value = self.get_variable(variable.depth, variable.slot);
                self.guard_type_is_not(value, Type::UNINITIALIZED);
                self.set(*dst, value);
            }
            SetScoped { variable, value } => self.set_variable(*variable, *value),
            GetImport { dst, import } => set!(dst = get_import(import.0)),
            GetGlobal { dst, or_undefined, .. } => set!(dst = get_global(site!(GetGlobal), *or_undefined)),
            SetGlobal { value, .. } => self.set_global(site!(SetGlobal), *value),

            Add { dst, lhs, rhs } => set!(dst = binary(Binary::Add, *lhs, *rhs)),
            Sub { dst, lhs, rhs } => set!(dst = binary(Binary::Sub, *lhs, *rhs)),
            Mul { dst, lhs, rhs } => set!(dst = binary(Binary::Mul, *lhs, *rhs)),
            Div { dst, lhs, rhs } => set!(dst = binary(Binary::Div, *lhs, *rhs)),
            Rem { dst, lhs, rhs } => set!(dst = binary(Binary::Rem, *lhs, *rhs)),
            Pow { dst, lhs, rhs } => set!(dst = binary(Binary::Pow, *lhs, *rhs)),
            BitAnd { dst, lhs, rhs } => set!(dst = binary(Binary::BitAnd, *lhs, *rhs)),
            BitOr { dst, lhs, rhs } => set!(dst = binary(Binary::BitOr, *lhs, *rhs)),
            BitXor { dst, lhs, rhs } => set!(dst = binary(Binary::BitXor, *lhs, *rhs)),
            Shl { dst, lhs, rhs } => set!(dst = binary(Binary::Shl, *lhs, *rhs)),
            Shr { dst, lhs, rhs } => set!(dst = binary(Binary::Shr, *lhs, *rhs)),
            UShr { dst, lhs, rhs } => set!(dst = binary(Binary::UShr, *lhs, *rhs)),
            Negate { dst, value } => set!(dst = unary(Unary::Negate, self.register(value.0))),
            BitNot { dst, value } => set!(dst = unary(Unary::BitNot, self.register(value.0))),
            Increment { dst, value } => set!(dst = unary(Unary::Increment, self.register(value.0))),
            Decrement { dst, value } => set!(dst = unary(Unary::Decrement, self.register(value.0))),
            ToNumber { dst, value } => set!(dst = unary(Unary::ToNumber, self.register(value.0))),
            ToNumeric { dst, value } => set!(dst = unary(Unary::ToNumeric, self.register(value.0))),
            ToString { dst, value } => set!(dst = string_of(self.register(value.0))),
            Concat { dst, parts } => {
                let parts = self.sources(parts);
                set!(dst = call_with_list(Helper::concat, CallKind::SCRIPT, &[], &parts, Type::STRING));
            }
            Not { dst, value } => {
                let truthy = self.truthy(self.register(value.0));
                set!(dst = expect(truthy, false));
            }
            Typeof { dst, value } => set!(
                dst = call_helper(Helper::type_of, CallKind::PURE, &[self.register(value.0)], Type::STRING)
            ),
            TypeofIs { dst, value, kind, when } => {
                let is = self.is(self.register(value.0), Type::named(*kind));
                set!(dst = expect(is, *when));
            }
            Compare { dst, lhs, rhs, comparison, when } => {
                let holds = self.compare(*comparison, self.register(lhs.0), *rhs);
                set!(dst = expect(holds, *when));
            }
            InstanceOf { dst, value, target } => {
                set!(dst = instance_of(site!(InstanceOf), self.register(value.0), self.register(target.0)))
            }
            HasProperty { dst, object, key } => {
                let key = self.source(*key);
                set!(dst = generic(Helper::has_element, &[self.register(object.0), key], Type::BOOLEAN));
            }

            GetProp { dst, object, .. } => set!(dst = get_property(site!(GetProp), self.register(object.0))),
            SetProp { object, value, .. } => {
                self.put_property(site!(SetProp), self.register(object.0), *value)
            }
            DefineProp { object, value, .. } => {
                self.put_property(site!(DefineProp), self.register(object.0), *value)
            }
            GetElem { dst, object, key } => set!(dst = get_element(self.register(object.0), *key)),
            SetElem { object, key, value } => self.set_element(self.register(object.0), *key, *value),
            GetPrivate { dst, object, key } => {
                set!(dst = get_private(site!(GetPrivate), self.register(object.0), *key))
            }
            SetPrivate { object, key, value } => self.put_private(
                site!(SetPrivate),
                Helper::set_private,
                self.register(object.0),
                *key,
                *value,
            ),
            DefinePrivate { object, key, value } => self.put_private(
                site!(DefinePrivate),
                Helper::define_private,
                self.register(object.0),
                *key,
                *value,
            ),
            HasPrivate { dst, object, key } => {
                let key = self.get_variable(key.depth, key.slot);
                set!(
                    dst = call_helper(
                        Helper::has_private,
                        CallKind::THROWING,
                        &[self.register(object.0), key],
                        Type::BOOLEAN
                    )
                );
            }

            NewObject { dst, fields, .. } => set!(dst = new_literal(fields)),
            NewArray { dst, items } => {
                let items = self.sources(items);
                set!(dst = new_array(&items));
            }
            NewFunction { dst, .. } => set!(dst = new_closure()),
            NewClass { dst, parent, .. } => {
                let code = self.operand();
                let operands = [self.constant(code), self.frame.env.scope, self.source(*parent)];
                set!(dst = generic(Helper::new_class, &operands, Type::CLOSURE));
            }
            NewRegExp { dst, .. } => {
                let Packed::NewRegExp(packed) = self.pc().op() else {
                    unreachable!("a stream matches its bytecode")
                };
                let operands = [self.code_node(), self.address_of(packed)];
                set!(
                    dst = call_helper(Helper::new_regexp, CallKind::THROWING, &operands, Type::OTHER_OBJECT)
                );
            }
            GetTemplate { dst, strings } => {
                let (site, strings) = (self.address_of(site!(GetTemplate)), self.sources(strings));
                set!(
                    dst = call_with_list(
                        Helper::template_object,
                        CallKind::THROWING,
                        &[site],
                        &strings,
                        Type::ARRAY
                    )
                );
            }
            NewRest { dst, skip } => set!(dst = new_rest(skip.0)),
            NewArguments { dst, sloppy } => set!(dst = new_arguments(*sloppy)),
            NewMappedArguments { dst, .. } => set!(dst = new_mapped_arguments()),

            Jump { target } => self.jump(target.0),
            Loop { target } => self.jump_back(target.0),
            JumpTruthy { value, when, target } => {
                let truthy = self.truthy(self.register(value.0));
                self.jump_if(truthy, *when, target.0);
            }
            JumpNullish { value, when, target } => {
                self.jump_on(Op::Is(Type::NULLISH), value.0, *when, target.0)
            }
            JumpUndefined { value, when, target } => {
                self.jump_on(Op::Is(Type::UNDEFINED), value.0, *when, target.0)
            }
            JumpTypeof { value, kind, when, target } => {
                self.jump_on(Op::Is(Type::named(*kind)), value.0, *when, target.0)
            }
            JumpCompare { lhs, rhs, comparison, when, target } => {
                let holds = self.compare(*comparison, self.register(lhs.0), *rhs);
                self.jump_if(holds, *when, target.0);
            }
            Switch { value, low, targets } => {
                let index = self.switch_index(self.register(value.0), low.0, targets.len());
                self.jump_table(index, targets.iter().map(|target| target.0));
            }
            Return { value } => {
                let value = self.source(*value);
                self.poll_if_profiled();
                self.return_value(value);
            }
            Throw { value } => {
                let (value, code) = (self.source(*value), self.constant(self.frame.code.pack()));
                let position = self.int(self.position() as i32);
                self.mark_cold();
                self.call_helper(
                    Helper::throw,
                    CallKind { check: Check::None, ..CallKind::THROWING },
                    &[code, position, value],
                    Type::empty(),
                );
                self.exit(ExitKind::Throw);
            }

            Call { dst, callee, this, args } => {
                let (this, args) = (self.source(*this), self.sources(args));
                set!(dst = call_site(site!(Call), self.register(callee.0), this, &args));
            }
            Construct { dst, callee, new_target, args } => {
                let args = self.sources(args);
                set!(dst = construct(site!(Construct), callee.0, new_target.0, &args));
            }
            CallSpread { dst, callee, this, args } => {
                let operands @ [callee, this, list] =
                    [self.register(callee.0), self.source(*this), self.register(args.0)];
                match self.unpack_list(list) {
                    Some(args) => set!(dst = call(callee, this, &args, self.frame.frequency)),
                    None => set!(dst = generic(Helper::call_spread, &operands, Type::ANY)),
                }
            }
            ConstructSpread { dst, callee, new_target, args } => {
                set!(
                    dst = generic(
                        Helper::construct_spread,
                        &[callee, new_target, args].map(|it| self.register(it.0)),
                        Type::OBJECT
                    )
                );
            }
            CallEval { dst, callee, this, args, context } => {
                let operands = [self.code_node(), self.frame.env.scope, self.int(context.0 as i32)];
                let list = [self.register(callee.0), self.source(*this), self.register(args.0)];
                set!(dst = call_with_list(Helper::call_eval, CallKind::SCRIPT, &operands, &list, Type::ANY));
            }

            IterOpen { iterator, next, iterable } => {
                self.iter_open(*iterator, *next, self.register(iterable.0))
            }
            IterNext { dst, iterator, next, done } => self.iter_next(*dst, iterator.0, next.0, done.0),
            IterClose { iterator, next, quiet } => {
                self.iter_close(self.register(iterator.0), self.register(next.0), *quiet)
            }
            ForInOpen { dst, object } => {
                set!(dst = for_in_open(self.register(object.0)))
            }
            ForInNext { dst, enumerator, done } => {
                self.for_in_next(*dst, self.register(enumerator.0), done.0)
            }

            NewCoroutine { dst } => {
                set!(dst = generic(Helper::new_coroutine, &[self.frame.closure], Type::OTHER_OBJECT))
            }
            Start { coroutine } => {
                self.suspend(self.register(coroutine.0), CoroutineState::Start, self.register(coroutine.0))
            }
            Yield { coroutine, value, raw, .. } => {
                let value = self.source(*value);
                self.suspend(
                    self.register(coroutine.0),
                    if *raw { CoroutineState::Delegating } else { CoroutineState::Yielded },
                    value,
                );
            }
            Await { coroutine, value, .. } => {
                let value = self.source(*value);
                self.suspend(self.register(coroutine.0), CoroutineState::Awaiting, value);
            }
        }
    }

    pub(super) fn expect(&mut self, condition: Node, when: bool) -> Node {
        if when { condition } else { self.test(Op::Not, &[condition]) }
    }

    fn jump_on(&mut self, test: Op, register: u32, when: bool, target: u32) {
        let condition = self.test(test, &[self.register(register)]);
        self.jump_if(condition, when, target);
    }

    fn string_of(&mut self, value: Node) -> Node {
        let is_string = self.is(value, Type::STRING);
        self.choose(is_string, |_| value, |this| this.generic(Helper::to_string, &[value], Type::STRING))
    }

    fn coerce_this(&mut self, value: Node) -> Node {
        if self.known(value).is_some_and(Value::is_nullish) {
            return self.well_known_node(Known::Global);
        }
        if self.pc().seen() == Seen::empty() && self.failures() == 0 {
            self.guard_type(value, Type::OBJECT);
            return value;
        }
        let is_object = self.is(value, Type::OBJECT);
        self.choose(
            is_object,
            |_| value,
            |this| this.call_helper(Helper::coerce_this, CallKind::THROWING, &[value], Type::OBJECT),
        )
    }

    fn runtime(&mut self, op: RuntimeOp, args: &[gbc_bytecode::Src]) -> Node {
        let args = self.sources(args);
        self.specialize_runtime(op, &args).unwrap_or_else(|| {
            let operands = [self.code_node(), self.int(op as i32)];
            self.call_with_list(Helper::runtime, CallKind::SCRIPT, &operands, &args, Type::ANY)
        })
    }

    fn specialize_runtime(&mut self, op: RuntimeOp, args: &[Node]) -> Option<Node> {
        let undefined = self.undefined();
        match (op, args) {
            (RuntimeOp::GetPrototype, &[object]) => self.constant_prototype(object),
            (RuntimeOp::GetWithReceiver, &[base, key, receiver]) => {
                self.get_from_constant(self.known_object(base)?, self.known(key)?, receiver)
            }
            (RuntimeOp::AsyncResolve, &[_, _]) => {
                Some(self.call_helper(Helper::resolve_async, CallKind::SCRIPT, args, Type::ANY))
            }
            _ if self.failures() > 0 => None,
            (RuntimeOp::ToPropertyKey, &[key]) | (RuntimeOp::ToElementKey, &[_, key]) => {
                self.guard_type_is_not(key, Type::OBJECT);
                Some(key)
            }
            (RuntimeOp::RequireObjectCoercible, &[value]) => {
                self.guard_type_is_not(value, Type::NULLISH);
                Some(undefined)
            }
            (RuntimeOp::RequireIteratorResult, &[value]) => {
                self.guard_type(value, Type::OBJECT);
                Some(undefined)
            }
            (RuntimeOp::RequireUnboundThis, &[this]) => {
                self.guard_type(this, Type::UNINITIALIZED);
                Some(undefined)
            }
            (RuntimeOp::DerivedResult, &[value, this]) if value == undefined => {
                self.guard_type_is_not(this, Type::UNINITIALIZED);
                Some(this)
            }
            _ => None,
        }
    }
}
