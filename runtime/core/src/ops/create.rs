//! The instructions that make classes, literals and templates.

use gbc_bytecode::{FunctionIndex, FunctionKind, StringIndex};

use crate::code::CodeData;
use crate::frame::operands::*;
use crate::heap::cache_entry::remember_if_young;
use crate::*;

/// What `site` holds, after filling it from `make` if it is empty.
#[inline(always)]
fn cached(vm: &Vm, site: &CellSite, make: impl FnOnce() -> Completion<Gc<Header>>) -> Completion<Gc<Header>> {
    if let Some(cell) = site.get().get(vm).and_then(Value::as_cell) {
        return Ok(cell);
    }
    let cell = make()?;
    remember_if_young(cell);
    site.set(Id::of(cell.pack()));
    Ok(cell)
}

impl Vm {
    /// The function that a `NewFunction` instruction of `code` makes closures of.
    #[inline(always)]
    pub fn inner_code(&self, code: impl FnOnce() -> Code, op: &NewFunction) -> Code {
        let cell =
            cached(self, &op.site, || Ok(self.unit_code(code().unit, FunctionIndex(op.function)).erase()));
        cell.ok().and_then(Gc::downcast::<CodeData>).expect("the site holds a function")
    }

    /// The shape of the objects that a `NewObject` instruction of `code` makes.
    #[inline(always)]
    pub fn site_shape(&self, code: impl FnOnce() -> Code, op: &NewObject, fields: &[FieldItem]) -> Shape {
        let make = || {
            let unit = code().unit;
            let keys = fields.iter().map(|field| unit.key(self, StringIndex(field.name)));
            Ok(self.literal_shape(keys, op.spare).erase())
        };
        cached(self, &op.site, make).ok().and_then(Gc::downcast).expect("the site holds a shape")
    }

    /// The key, scope, function or shape that an instruction of `code`, which has a body, stands for.
    pub fn operand_cell(&self, code: Code, instruction: u32) -> Option<Value> {
        let pc = code.body()?.stream.pc(instruction);
        Some(match pc.op() {
            Op::GetProp(GetProp { name, .. })
            | Op::SetProp(SetProp { name, .. })
            | Op::DefineProp(DefineProp { name, .. })
            | Op::GetGlobal(GetGlobal { name, .. })
            | Op::SetGlobal(SetGlobal { name, .. }) => name.get(self).pack(),
            Op::PushScope(op) => op.scope.get(self).pack(),
            Op::NewFunction(op) => self.inner_code(|| code, op).pack(),
            Op::NewClass(op) => self.unit_code(code.unit, FunctionIndex(op.function)).pack(),
            Op::NewObject(op) => self.site_shape(|| code, op, pc.fields()).pack(),
            _ => return None,
        })
    }

    /// The `NewRegExp` instruction.
    pub fn new_regexp(&self, code: Code, op: &NewRegExp) -> Completion {
        let text = |index| code.unit.string(self, StringIndex(index));
        let compiled = cached(self, &op.site, || {
            (self.hooks.library.compile_regexp)(self, text(op.pattern), text(op.flags))
        })?;
        Ok((self.hooks.library.new_regexp)(self, compiled).into())
    }

    /// The `GetTemplate` instruction.
    pub fn template_object(&self, site: &CellSite, strings: &[Value]) -> Completion {
        let make = || {
            let every_other = |first| {
                self.array_from(List::collect(self, strings.iter().copied().skip(first).step_by(2))).object()
            };
            let (cooked, raw) = (every_other(0), every_other(1));
            cooked.add_named(self, self.names.raw, raw.into(), Attributes::empty(), Growth::Named);
            [raw, cooked].into_iter().for_each(|array| array.ordinary_restrict(self, Integrity::Frozen));
            Ok(cooked.0.erase())
        };
        cached(self, site, make).map(Item::pack)
    }

    /// The `NewClass` instruction.
    pub fn new_class(&self, code: Code, scope: Option<Scope>, parent: Value) -> Completion {
        let constructor = Closure::new(self, code, scope).object();
        let mut inherited = Some(self.intrinsic(Intrinsic::ObjectPrototype));
        if code.kind == FunctionKind::DerivedConstructor && parent.is_null() {
            inherited = None;
        } else if code.kind == FunctionKind::DerivedConstructor {
            let base = parent.as_constructor().ok_or_else(|| {
                self.type_error(format_args!(
                    "Class extends value {} is not a constructor or null",
                    parent.describe()
                ))
            })?;
            let prototype = base.get(self, self.names.prototype)?;
            if !prototype.is_object() && !prototype.is_null() {
                return Err(self.type_error(format_args!(
                    "Class extends value does not have valid prototype property {}",
                    prototype.describe()
                )));
            }
            inherited = prototype.as_object();
            constructor.replace_prototype(self, Some(base));
        }
        let prototype = self.new_object_with(inherited);
        prototype.family(self);
        prototype.add_named(
            self,
            self.names.constructor,
            constructor.into(),
            Attributes::HIDDEN,
            Growth::Named,
        );
        constructor.add_named(
            self,
            self.names.prototype,
            prototype.into(),
            Attributes::empty(),
            Growth::Named,
        );
        Ok(constructor.into())
    }

    /// The `CoerceThis` instruction.
    pub fn coerce_this(&self, value: Value) -> Completion {
        if value.is_nullish() { Ok(self.global().into()) } else { value.to_object(self).map(Value::from) }
    }

    /// The error of the `RequireNew` instruction.
    #[cold]
    pub fn called_without_new(&self, code: Code) -> Thrown {
        self.type_error(format_args!("Class constructor {} cannot be invoked without 'new'", code.name(self)))
    }

    /// The `Call` instruction.
    #[inline]
    pub fn call_instruction(&self, callee: Value, this: Value, args: &[Value]) -> Completion {
        match callee.as_object().and_then(Object::as_native) {
            Some(native) => Args::invoke(self, native, this, args, Value::UNDEFINED),
            None if callee.is_callable() => self.call(callee, this, args),
            None => Err(self.bad_callee("function", callee)),
        }
    }

    /// The `Construct` instruction.
    pub fn construct_instruction(&self, callee: Value, new_target: Value, args: &[Value]) -> Completion {
        let callee = callee.as_constructor().ok_or_else(|| self.bad_callee("constructor", callee))?;
        self.construct(callee, args, new_target).map(Value::from)
    }
}
