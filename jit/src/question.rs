//! Everything that the builder may ask about the heap.
//!
//! Compiled code is right for any heap that gives the same answers, so code that was compiled ahead of time asks
//! them again before it runs.

use gbc_bytecode::Opcode;
use gbc_core::cache::{Action, CacheEntry};
use gbc_core::code::{CodeData, ScopeInfoData};
use gbc_core::*;
use serde::{Deserialize, Serialize};

/// The subject of a question that has none, or its key.
pub const NOTHING: Value = Value::NULL;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Known {
    ArrayShape,
    SloppyArgumentsShape,
    StrictArgumentsShape,
    Array,
    ArrayValues,
    Global,
    Thrower,
    EmptyString,
    HasInstanceKey,
    PrototypeKey,
}

/// Each is about a subject, which its group names, and some are also about a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Question {
    Known(Known),
    /// Whether the protector with this number holds.
    Protector(u8),
    /// A global variable, by its key.
    Global,
    WritableGlobal,
    /// How primitives with this shape get a key.
    PrimitiveEntry(u32),

    // A function's code.
    OuterScope,
    ClosureShape,
    Constant(u32),
    /// What the instruction with this index stands for.
    Operand(u32),
    /// The scope that holds an import. The offset is its slot.
    Import(u32),

    // A closure.
    CodeOf,
    ScopeOf,

    // A scope.
    ParentScope,
    /// The value of a slot that has been written once.
    Variable(u32),

    // The description of a scope.
    ParentInfo,
    OnlyInstance,
    /// Stops the counting of its instances. The offset is its number of slots.
    ManyInstances,
    /// Stops the watching of a slot.
    Reassigned(u32),

    /// Of a string.
    Length,

    // An object.
    Property,
    /// The scope that holds an export of a module namespace. The offset is its slot.
    Export,
    Prototype,
    /// The shape of its new instances, with at least this many inline slots. The offset says how many.
    InstanceShape(u32),

    /// How an instruction with this opcode uses a key of objects with a shape.
    Entry(u8),
}

/// As in a cache entry: what to do, and with which value.
#[derive(Clone, Copy)]
pub struct Answer {
    pub value: Value,
    pub action: Action,
    pub offset: u32,
    /// It is the answer for as long as this holds.
    pub assumption: Option<Assumption>,
}

impl Answer {
    fn of(value: Value) -> Self {
        Self { value, action: Action::Constant, offset: 0, assumption: None }
    }

    fn perhaps(item: Option<impl Item>) -> Self {
        Self::of(item.map_or(Value::UNDEFINED, Item::pack))
    }

    fn assuming(self, assumption: Assumption) -> Self {
        Self { assumption: Some(assumption), ..self }
    }

    pub fn from_entry(vm: &Vm, entry: CacheEntry) -> Self {
        let watch = entry.watch(vm).filter(|&watch| watch != vm.permanent_watch());
        Self {
            value: entry.target(vm).unwrap_or_default(),
            action: entry.action(),
            offset: entry.offset(),
            assumption: watch.map(Assumption::Key),
        }
    }

    /// A data slot of a watched object.
    fn watched(holder: Object, slot: Slot) -> Self {
        let (action, offset) = match Location::of(holder.shape(), slot.index) {
            _ if !slot.attributes.contains(Attributes::REPLACED) => return Self::of(holder.slot(slot.index)),
            Location::Inline(offset) => (Action::HeldInline, offset),
            Location::Outline(offset) => (Action::HeldOutline, offset),
        };
        Self { action, offset, ..Self::of(holder.into()) }
    }

    pub fn location(self) -> Location {
        self.action.location(self.offset)
    }

    pub fn cell<T: Trace + 'static>(self) -> Option<Gc<Managed<T>>> {
        managed(self.value)
    }
}

pub fn managed<T: Trace + 'static>(value: Value) -> Option<Gc<Managed<T>>> {
    value.as_cell()?.downcast()
}

impl Known {
    fn value(self, vm: &Vm) -> Value {
        match self {
            Self::ArrayShape => vm.known_shape(KnownShape::Array).pack(),
            Self::SloppyArgumentsShape => vm.known_shape(KnownShape::SloppyArguments).pack(),
            Self::StrictArgumentsShape => vm.known_shape(KnownShape::StrictArguments).pack(),
            Self::Array => vm.intrinsic(Intrinsic::Array).into(),
            Self::ArrayValues => vm.intrinsic(Intrinsic::ArrayValues).into(),
            Self::Global => vm.global().into(),
            Self::Thrower => vm.thrower(),
            Self::EmptyString => vm.empty_string().into(),
            Self::HasInstanceKey => vm.symbols.has_instance.pack(),
            Self::PrototypeKey => vm.names.prototype.pack(),
        }
    }
}

impl Question {
    /// Whether it only finds a cell that its subject is bound to have.
    pub fn is_navigation(self) -> bool {
        matches!(self, Self::OuterScope | Self::ParentInfo | Self::Operand(_) | Self::Known(_))
    }

    /// `None` if there is no answer that code could rely on. `witness` may be an object of a subject that is a
    /// shape. It runs no script.
    pub fn answer(self, vm: &Vm, subject: Value, key: Value, witness: Option<Object>) -> Option<Answer> {
        let (code, info) = (|| managed::<CodeData>(subject), || managed::<ScopeInfoData>(subject));
        let entry = |opcode, receiver| {
            Some(Answer::from_entry(vm, vm.planned_entry(opcode, receiver, witness, key.as_key(vm)?)?))
        };
        let answer = match self {
            Self::Known(known) => Answer::of(known.value(vm)),
            Self::Protector(number) => {
                Answer::of(Value::TRUE).assuming(Assumption::Protector(Protector::ALL[usize::from(number)]))
            }
            Self::Global | Self::WritableGlobal => {
                let needed = Attributes::WRITABLE | Attributes::REPLACED;
                let (holder, slot, watch) = vm
                    .global_slot(key.as_key(vm)?)
                    .filter(|found| self == Self::Global || found.1.attributes.contains(needed))?;
                Answer::watched(holder, slot).assuming(Assumption::Key(watch))
            }
            Self::PrimitiveEntry(shape) => entry(Opcode::GetProp, primitive_with_shape(vm, shape))?,

            Self::OuterScope => Answer::perhaps(code()?.outer_scope()),
            Self::ClosureShape => Answer::of(code()?.closure_shape.pack()),
            Self::Constant(index) => Answer::of(code()?.body()?.constants.get(index as usize)),
            Self::Operand(instruction) => Answer::of(vm.operand_cell(code()?, instruction)?),
            Self::Import(index) => {
                let (scope, slot) = code()?.unit.import(index)?;
                Answer { offset: slot, ..Answer::of(scope.pack()) }
            }

            Self::CodeOf => Answer::of(subject.as_closure()?.code().pack()),
            Self::ScopeOf => Answer::perhaps(subject.as_closure()?.scope()),

            Self::ParentScope => Answer::perhaps(subject.as_scope()?.parent()),

            Self::Variable(slot) => {
                let scope = subject.as_scope().filter(|scope| slot < scope.info().slot_count())?;
                let value = Some(scope.get(slot)).filter(|value| !value.is_unset())?;
                Answer::of(value).assuming(Assumption::NotReassigned(scope.info(), slot))
            }

            Self::ParentInfo => Answer::perhaps(info()?.parent),
            Self::OnlyInstance => {
                Answer::of(info()?.only_instance()?.pack()).assuming(Assumption::OnlyInstance(info()?))
            }
            Self::ManyInstances => {
                vm.note_many_instances(info()?);
                Answer { offset: info()?.slot_count(), ..Answer::of(Value::TRUE) }
            }
            Self::Reassigned(slot) => {
                vm.note_reassigned(info().filter(|info| slot < info.slot_count())?, slot);
                Answer::of(Value::TRUE)
            }

            Self::Length => Answer::of(subject.as_string()?.len().into()),

            Self::Property => {
                let (found, watch) = vm.watched_lookup(subject.as_object()?, key.as_key(vm)?)?;
                let content =
                    found.map(|(holder, slot)| (holder, slot, Content::unpack(holder.slot(slot.index))));
                let answer = match content {
                    Some((holder, slot, Content::Data(_))) => Answer::watched(holder, slot),
                    Some((.., Content::Accessor { getter: Some(getter), .. })) => {
                        Answer { action: Action::Call, ..Answer::of(getter.into()) }
                    }
                    _ => Answer::of(Value::UNDEFINED),
                };
                answer.assuming(Assumption::Key(watch))
            }
            Self::Export => {
                let (scope, slot) = subject.as_object()?.exported_variable(key.as_key(vm)?)?;
                Answer { offset: slot, ..Answer::of(scope.pack()) }
            }
            Self::Prototype => {
                let (prototype, watch) = vm.watched_prototype(subject.as_object()?)?;
                Answer::of(prototype.map_or(Value::NULL, Value::from)).assuming(Assumption::Key(watch))
            }
            Self::InstanceShape(wanted) => {
                let shape = vm.settled_instance_shape(subject.as_object()?, wanted);
                Answer { offset: shape.inline_capacity(), ..Answer::of(shape.pack()) }
            }

            Self::Entry(opcode) => entry(Opcode::from_number(opcode)?, subject)?,
        };
        answer.assumption.is_none_or(|assumption| assumption.holds(vm)).then_some(answer)
    }
}

fn primitive_with_shape(vm: &Vm, shape: u32) -> Value {
    match shape {
        Kind::STRING_SHAPE => vm.empty_string().into(),
        Kind::SYMBOL_SHAPE => vm.symbols.iterator.pack(),
        Kind::BIGINT_SHAPE => BigInt::from_i64(vm, 0).into(),
        _ => Value::int(0),
    }
}
