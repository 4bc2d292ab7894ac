//! The operations of the `Runtime` instruction.

use gbc_bytecode::{Goal, Phase, RuntimeOp};

use crate::*;

/// `code` is the function that holds the instruction.
pub fn run(vm: &Vm, code: Code, op: RuntimeOp, args: &[Value]) -> Completion {
    use RuntimeOp::*;
    let arg = |index: usize| args.get(index).copied().unwrap_or_default();
    let object = |index| arg(index).expect_object(vm);
    let key = |index| arg(index).to_key(vm);
    let flag = |index| arg(index).to_boolean();
    match op {
        ThrowTypeError => return Err(vm.type_error(arg(0).to_string(vm)?)),
        ThrowReferenceError => return Err(vm.reference_error(arg(0).to_string(vm)?)),
        ToObject => return arg(0).to_object(vm).map(Value::from),
        ToPropertyKey => return Ok(if arg(0).is_object() { key(0)?.to_value(vm) } else { arg(0) }),
        ToElementKey => {
            return Ok(if arg(1).is_object() {
                arg(0).element_key(vm, arg(1), ("read", "reading"))?.to_value(vm)
            } else {
                arg(1)
            });
        }
        RequireObjectCoercible if arg(0).is_nullish() => {
            return Err(
                vm.type_error(format_args!("Cannot destructure '{0}' as it is {0}.", arg(0).describe()))
            );
        }
        RequireObjectCoercible => {}
        RequireIteratorResult => _ = vm.require_iterator_result(arg(0))?,
        CheckType => check_type(vm, arg(0), arg(1), arg(2))?,

        DefineField => object(0)?.define_field(vm, key(1)?, arg(2))?,
        DefineMethod => {
            object(0)?.define_or_throw(vm, key(1)?, &Descriptor::data(arg(2), Attributes::HIDDEN))?
        }
        DefineGetter | DefineSetter => {
            let function = Some(Some(arg(2).to_callable(vm)?));
            let (get, set) = if op == DefineGetter { (function, None) } else { (None, function) };
            let descriptor = Descriptor {
                get,
                set,
                enumerable: Some(flag(3)),
                configurable: Some(true),
                ..Descriptor::default()
            };
            object(0)?.define_or_throw(vm, key(1)?, &descriptor)?;
        }
        SetFunctionName => set_function_name(vm, object(0)?, key(1)?, arg(2).to_string(vm)?)?,
        SetLiteralPrototype if arg(1).is_object() || arg(1).is_null() => {
            object(0)?.set_prototype_of(vm, arg(1).as_object())?;
        }
        SetLiteralPrototype => {}
        CopyDataProperties => {
            copy_data_properties(vm, object(0)?, arg(1), args.get(2..).unwrap_or_default())?
        }
        ArrayAppend => args.iter().skip(1).try_for_each(|&value| append(vm, arg(0), value))?,
        ArrayAppendHole => append(vm, arg(0), Value::HOLE)?,
        ArraySpread => spread(vm, arg(0), arg(1))?,
        Delete => {
            let (object, key) = (arg(0).to_object(vm)?, key(1)?);
            return if flag(2) {
                object.delete_or_throw(vm, key).map(|()| Value::TRUE)
            } else {
                object.delete(vm, key).map(Value::from)
            };
        }

        GetPrototype => return Ok(object(0)?.get_prototype_of(vm)?.map_or(Value::NULL, Value::from)),
        GetWithReceiver => return arg(0).to_object(vm)?.get_with_receiver(vm, key(1)?, arg(2)),
        SetWithReceiver => {
            let (base, key) = (arg(0).to_object(vm)?, key(1)?);
            if !base.set_with_receiver(vm, key, arg(2), arg(3))? && flag(4) {
                return Err(vm.refused_assignment(arg(3), key));
            }
        }
        DerivedResult => return derived_result(vm, arg(0), arg(1)),
        RequireUnboundThis if arg(0) != Value::UNINITIALIZED => {
            return Err(vm.reference_error("Super constructor may only be called once"));
        }
        RequireUnboundThis => {}

        HasBinding => return has_binding(vm, object(0)?, key(1)?).map(Value::from),
        GetBinding | SetBinding => {
            let (object, key, strict) = (object(0)?, key(1)?, flag(args.len().saturating_sub(1)));
            match (object.has_property(vm, key)?, op) {
                (false, _) if strict => return Err(vm.not_defined(key)),
                (true, GetBinding) => return object.get(vm, key),
                (_, SetBinding) => Value::from(object).set(vm, key, arg(2), strict)?,
                _ => {}
            }
        }
        NewVariableObject => return Ok(vm.new_object_with(None).into()),
        DeleteGlobal => {
            return Ok((!vm.has_global_lexical(key(0)?) && vm.global().delete(vm, key(0)?)?).into());
        }
        InitializeGlobalLexical => vm.initialize_global_lexical(key(0)?, arg(1)),
        InitializeGlobalFunction => {
            vm.initialize_global_function(key(0)?, arg(1), code.unit.module.goal() == Goal::Eval)?
        }
        SetHoistedGlobal if vm.has_global_lexical(key(0)?) => {}
        SetHoistedGlobal => Value::from(vm.global()).set(vm, key(0)?, arg(1), false)?,
        HasGlobal => {
            return Ok((vm.has_global_lexical(key(0)?) || vm.global().has_property(vm, key(0)?)?).into());
        }

        GetIterator => return vm.iterator_object(arg(0)).map(Value::from),
        GetAsyncIterator => return vm.async_iterator_object(arg(0)).map(Value::from),
        AsyncResolve => return vm.finish_async(arg(0), Ok(arg(1))),
        AsyncReject => return vm.finish_async(arg(0), Err(arg(1))),

        Import => {
            let phase = arg(2).as_int().and_then(|phase| Phase::from_number(phase.try_into().ok()?));
            return (vm.hooks.loader.import)(
                vm,
                code.unit,
                arg(0),
                arg(1),
                phase.unwrap_or(Phase::Evaluation),
            );
        }
        ImportMeta => return (vm.hooks.loader.import_meta)(vm, code.unit),
        SetCompletion => code.unit.completion.set(arg(0)),

        GetDisposeMethod => return vm.dispose_method(arg(0), flag(1)),
        NewSuppressedError => return Ok((vm.hooks.library.new_suppressed_error)(vm, arg(0), arg(1)).into()),
    }
    Ok(Value::UNDEFINED)
}

fn check_type(vm: &Vm, value: Value, expected: Value, name: Value) -> Completion<()> {
    let found = vm.type_name(value.type_of());
    if found.strictly_equals(expected) {
        return Ok(());
    }
    let (name, expected, found) = (name.to_string(vm)?, expected.to_string(vm)?, found.to_string(vm)?);
    Err(vm.type_error(format_args!(
        "'{name}' is declared as {expected}, but was given a value of type {found}"
    )))
}

fn set_function_name(vm: &Vm, function: Object, key: Key, prefix: JsString) -> Completion<()> {
    // A `name` that a class defines is writable or an accessor; the one that it starts with is neither.
    if function
        .get_own_property(vm, vm.names.name)?
        .is_some_and(|own| own.is_writable() || own.value().is_none())
    {
        return Ok(());
    }
    let name = match key.as_symbol().map(Symbol::description) {
        Some(Some(description)) => vm.join([vm.string("["), description, vm.string("]")].into_iter())?,
        Some(None) => vm.empty_string(),
        None => key.to_value(vm).to_string(vm)?,
    };
    let descriptor = Descriptor::data(prefix.concat(vm, name)?.into(), Attributes::CONFIGURABLE);
    function.define_own_property(vm, vm.names.name, &descriptor).map(drop)
}

fn copy_data_properties(vm: &Vm, target: Object, source: Value, excluded: &[Value]) -> Completion<()> {
    let copy_at_once = |source| excluded.is_empty() && target.copy_plainly(vm, source);
    if source.is_nullish() || source.as_object().is_some_and(copy_at_once) {
        return Ok(());
    }
    let keys = List::with_capacity(vm, excluded.len());
    excluded.iter().try_for_each(|key| key.to_key(vm).map(|key| keys.push(key)))?;
    source.to_object(vm)?.for_each_enumerable(
        vm,
        |key| keys.iter().all(|excluded| excluded != key),
        |key, value| target.define_field(vm, key, value),
    )
}

/// The array of a literal that is being built, with room for `more` elements.
#[inline]
fn literal(vm: &Vm, array: Value, more: u32) -> Completion<Elements> {
    let array = array
        .as_array()
        .filter(|array| array.flags().is_empty())
        .ok_or_else(|| vm.not_a("plain array", array))?;
    let needed = u64::from(array.len()) + u64::from(more);
    if needed > array.capacity().into() {
        vm.reserve_elements(needed)?;
    }
    Ok(array)
}

#[inline]
fn append(vm: &Vm, array: Value, value: Value) -> Completion<()> {
    literal(vm, array, 1).map(|array| array.push(value))
}

fn spread(vm: &Vm, array: Value, iterable: Value) -> Completion<()> {
    let is_packed = |source: &Elements| source.position(0, |bits| bits == Value::HOLE.bits()).is_none();
    match iterable.as_iterable_array(vm).filter(is_packed) {
        Some(source) => {
            literal(vm, array, source.len()).map(|array| array.extend_from(source, 0..source.len()))
        }
        None => Iteration::open(vm, iterable)?.append_to(vm, literal(vm, array, 0)?),
    }
}

fn derived_result(vm: &Vm, value: Value, this: Value) -> Completion {
    let (kind, message) = if value.is_object() {
        return Ok(value);
    } else if !value.is_undefined() {
        (ErrorKind::Type, "Derived constructors may only return object or undefined")
    } else if this == Value::UNINITIALIZED {
        (ErrorKind::Reference, "Must call super constructor before returning from a derived constructor")
    } else {
        return Ok(this);
    };
    // The specification makes these checks after the constructor has returned.
    let caller = vm.call_stack().nth(1).map_or(vm.realm(), |(code, _)| code.realm);
    Err(vm.in_realm(caller, || vm.error(kind, &message)))
}

fn has_binding(vm: &Vm, object: Object, key: Key) -> Completion<bool> {
    if !object.has_property(vm, key)? {
        return Ok(false);
    }
    let unscopables = object.get(vm, vm.symbols.unscopables)?;
    Ok(!unscopables.is_object() || !unscopables.get(vm, key)?.to_boolean())
}

impl Vm {
    /// `GetDisposeMethod`, which throws where there is none. It is undefined for undefined and null.
    pub fn dispose_method(&self, value: Value, is_async: bool) -> Completion {
        /// Calls a synchronous method for `await using`: its result is not awaited, and it rejects, not throws.
        static AS_ASYNC: Native = Native::new("", 0, |vm, this, args| {
            let promise = vm.new_promise();
            promise.settle(
                vm,
                vm.outcome(vm.call(**args.captures::<Object>(), this, &[]))?.map(|_| Value::UNDEFINED),
            );
            Ok(promise.into())
        });
        if value.is_nullish() {
            return Ok(Value::UNDEFINED);
        }
        value.expect_object(self)?;
        if is_async && let Some(method) = value.get_method(self, self.symbols.async_dispose)? {
            return Ok(method.into());
        }
        let method = value
            .get_method(self, self.symbols.dispose)?
            .ok_or_else(|| self.type_error("The object is not disposable"))?;
        Ok(if is_async { self.native_closure(&AS_ASYNC, self.manage(method)) } else { method }.into())
    }
}
