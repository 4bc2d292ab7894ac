//! The runtime's operations in the form that machine code calls them. None has semantics of its own.
//!
//! A small integer arrives as a boxed int32, whose low half is the integer. A list arrives as an address and
//! a count, which is why those functions are unsafe: the two must describe values that outlive the call.

use gbc_bytecode::{Comparison, RuntimeOp};
use gbc_core::cache::PropertySite;
use gbc_core::frame::Pc;
use gbc_core::frame::operands::{CellSite, NewRegExp, Op};
use gbc_core::ops::{self, Binary, Enumerator, Unary};
use gbc_core::*;

macro_rules! helpers {
    ($($name:ident($vm:ident $(, $parameter:ident: $type:ty)* $(; $list:ident)?) $(-> $result:ty)? = $body:expr;)*) => {$(
        helpers!(@one $name($vm $(, $parameter: $type)* $(; $list)?) $(-> $result)? = $body);
    )*
        /// A Rust function that machine code calls, with the VM and then one word for each operand.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[expect(non_camel_case_types, reason = "each has the name of its function")]
        pub enum Helper { $($name,)* bind }

        /// In the order of [`Helper`].
        pub(super) const ADDRESSES: &[*const ()] = &[$($name as *const (),)* bind as *const ()];
    };
    (@one $name:ident($vm:ident $(, $parameter:ident: $type:ty)*) $(-> $result:ty)? = $body:expr) => {
        pub extern "C" fn $name($vm: &Vm $(, $parameter: $type)*) $(-> $result)? {
            $body
        }
    };
    (@one $name:ident($vm:ident $(, $parameter:ident: $type:ty)*; $list:ident) $(-> $result:ty)? = $body:expr) => {
        pub unsafe extern "C" fn $name($vm: &Vm $(, $parameter: $type)*, start: *const Value, count: usize) $(-> $result)? {
            // SAFETY: the module's contract.
            let $list = unsafe { std::slice::from_raw_parts(start, count) };
            $body
        }
    };
}

/// `ticket` holds the offset of the link table of the calling code, and the number of one of its choices.
unsafe extern "C" fn bind(vm: &Vm, ticket: u64, value: Value) -> u64 {
    // SAFETY: that code is running.
    let compiled = unsafe { vm.compiled_with_table((ticket >> 32) as u32) };
    crate::aot::bind_choice(vm, compiled, ticket as u32, value).into()
}

fn done(_: ()) -> Value {
    Value::UNDEFINED
}

/// An enum with one byte for its variant, passed as a small integer.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Variant<T>(u32, std::marker::PhantomData<T>);

impl<T: Copy> Variant<T> {
    fn get(self) -> T {
        const { assert!(size_of::<T>() == 1) };
        // SAFETY: the builder made the integer from a `T`.
        unsafe { std::mem::transmute_copy(&(self.0 as u8)) }
    }
}

helpers! {
    poll(vm) -> Completion = vm.poll().map(done);
    allocate(vm, size: usize) -> usize = vm.reserve_slow(size);
    barrier(_vm, owner: Value, value: Value) = match owner.as_object() {
        Some(object) => object.stored(value),
        None => owner.as_scope().into_iter().for_each(|scope| scope.stored(value)),
    };
    flatten(_vm, string: JsString) = _ = string.chars();
    truncate(_vm, bits: u64) -> i64 = to_int32(f64::from_bits(bits)).into();
    strictly_equal(_vm, left: Value, right: Value) -> u64 = left.strictly_equals(right).into();

    count_fallback(vm, number: u32) = crate::losses::count(vm, number);

    throw(vm, code: Code, position: u32, value: Value) = _ = vm.throw_from(code, position, value);
    runtime(vm, code: Code, op: Variant<RuntimeOp>; args) -> Completion = ops::run(vm, code, op.get(), args);
    coerce_this(vm, value: Value) -> Completion = vm.coerce_this(value);
    new_scope(vm, info: ScopeInfo, parent: Option<Scope>) -> Scope = vm.new_scope(info, parent);
    set_variable(vm, scope: Scope, slot: u32, value: Value) -> Value = {
        scope.set(vm, slot, value);
        Value::UNDEFINED
    };
    clone_scope(vm, scope: Scope) -> Scope = vm.clone_scope(scope);
    get_global(vm, site: &PropertySite, key: Key, or_undefined: u32) -> Completion = site.get_global(vm, key, or_undefined != 0);
    set_global(vm, site: &PropertySite, key: Key, value: Value, strict: u32) -> Completion = site.set_global(vm, key, value, strict != 0).map(done);

    binary(vm, left: Value, right: Value, operator: Variant<Binary>) -> Completion = operator.get().apply(vm, left, right);
    unary(vm, value: Value, operator: Variant<Unary>) -> Completion = operator.get().apply(vm, value);
    compare(vm, left: Value, right: Value, comparison: Variant<Comparison>) -> Completion = ops::compare(vm, comparison.get(), left, right).map(Value::from);
    add_strings(vm, left: JsString, right: JsString) -> Completion = left.concat(vm, right).map(Value::from);
    order_strings(_vm, left: JsString, right: JsString) -> Value = Value::int(left.compare(right) as i32);
    order_bigints(_vm, left: BigInt, right: BigInt) -> Value = Value::int(left.compare(right) as i32);
    add_bigints(vm, left: BigInt, right: BigInt) -> Completion = left.binary(vm, Binary::Add, right).map(Value::from);
    multiply_bigints(vm, left: BigInt, right: BigInt) -> Completion = left.binary(vm, Binary::Mul, right).map(Value::from);
    bigint_binary(vm, left: BigInt, right: BigInt, operator: Variant<Binary>) -> Completion = left.binary(vm, operator.get(), right).map(Value::from);
    on_numbers(_vm, left: Value, right: Value, operator: Variant<Binary>) -> Value = left.as_number().zip(right.as_number()).map_or(Value::NAN, |(left, right)| operator.get().on_numbers(left, right));
    switch_index(_vm, value: Value, low: i32) -> Value = Value::int(ops::switch_index(value, low).map_or(-1, |index| index.min(i32::MAX as usize) as i32));
    to_string(vm, value: Value) -> Completion = value.to_string(vm).map(Value::from);
    concat(vm; parts) -> Completion = ops::concat(vm, parts);
    type_of(vm, value: Value) -> Value = vm.type_name(value.type_of());
    unit_string(vm, unit: u32) -> JsString = vm.unit_string(unit as u16);
    instance_of(vm, value: Value, target: Value) -> Completion = value.instance_of(vm, target).map(Value::from);
    has_element(vm, object: Value, key: Value) -> Completion = object.has_element(vm, key).map(Value::from);

    has_own_plainly(vm, object: Value, key: Value) -> Value = {
        let plain = object.as_object().filter(|object| object.kind() <= Kind::Data && !key.is_object());
        plain.and_then(|object| object.has_own_property(vm, key.to_key(vm).ok()?).ok()).map_or(Value::UNDEFINED, Value::from)
    };

    get_named(vm, object: Value, key: Key) -> Completion = object.get_named(vm, key);
    get_property(vm, site: &PropertySite, object: Value, key: Key) -> Completion = site.get(vm, object, key);
    set_property(vm, site: &PropertySite, object: Value, key: Key, value: Value, strict: u32) -> Completion = site.set(vm, object, key, value, strict != 0).map(done);
    define_property(vm, site: &PropertySite, object: Value, key: Key, value: Value) -> Completion = site.define(vm, object, key, value).map(done);
    get_private(vm, site: &PropertySite, object: Value, key: Key) -> Completion = site.get_private(vm, object, key);
    set_private(vm, site: &PropertySite, object: Value, key: Key, value: Value) -> Completion = site.set_private(vm, object, key, value).map(done);
    define_private(vm, site: &PropertySite, object: Value, key: Key, value: Value) -> Completion = site.define_private(vm, object, key, value).map(done);
    has_private(vm, object: Value, key: Key) -> Completion = object.has_private(vm, key).map(Value::from);
    get_element(vm, object: Value, key: Value) -> Completion = object.get_element(vm, key);
    set_element(vm, object: Value, key: Value, value: Value, strict: u32) -> Completion = object.set_element(vm, key, value, strict != 0).map(done);
    grow_slots(_vm, object: Object, used: u32) = object.grow_slots(used);
    grow_elements(_vm, array: Elements, index: u32) = array.reserve(index + 1);

    new_object(vm, shape: Shape; values) -> Object = Object::with_shape(vm, shape, values);
    new_array(vm; values) -> Elements = vm.new_array(values);
    array_of_holes(vm, length: u32) -> Completion = vm.array_create(length.into(), None).map(Value::from);
    new_rest(vm, skip: u32; args) -> Elements = vm.new_array(args.get(skip as usize..).unwrap_or_default());
    new_arguments(vm, callee: Option<Closure>; args) -> Object = vm.new_arguments(args, callee);
    new_mapped_arguments(vm, pc: Pc, callee: Closure, scope: Option<Scope>; args) -> Completion = {
        let Op::NewMappedArguments(op) = pc.op() else { unreachable!("the builder passes this instruction") };
        // SAFETY: the list is that of the instruction.
        vm.new_mapped_arguments(args, callee, scope, unsafe { pc.items(&op.slots) }).map(Value::from)
    };
    new_class(vm, code: Code, scope: Option<Scope>, parent: Value) -> Completion = vm.new_class(code, scope, parent);
    new_regexp(vm, code: Code, op: &NewRegExp) -> Completion = vm.new_regexp(code, op);
    template_object(vm, site: &CellSite; strings) -> Completion = vm.template_object(site, strings);

    call_other(vm, callee: Value, this: Value; args) -> Completion = vm.call_instruction(callee, this, args);
    call_native(vm, callee: Data<NativeFunction>, this: Value; args) -> Completion = Args::invoke(vm, callee, this, args, Value::UNDEFINED);
    call_spread(vm, callee: Value, this: Value, list: Value) -> Completion = list.with_arguments(vm, |args| vm.call_instruction(callee, this, args));
    call_eval(vm, code: Code, scope: Option<Scope>, context: u32; parts) -> Completion = vm.call_eval(code, scope, context, parts[0], parts[1], parts[2]);
    construct(vm, callee: Value, new_target: Value; args) -> Completion = vm.construct_instruction(callee, new_target, args);
    construct_spread(vm, callee: Value, new_target: Value, list: Value) -> Completion = list.with_arguments(vm, |args| vm.construct_instruction(callee, new_target, args));
    construct_result(vm, result: Value, this: Value) -> Completion = vm.construct_result(result, this).map(Value::from);
    new_this(vm, new_target: Object) -> Value = new_target.function_prototype().map_or(Value::UNDEFINED, |prototype| Object::with_shape(vm, vm.instance_shape(prototype), &[]).into());

    iter_open(vm, iterable: Value) -> Completion = Iteration::open(vm, iterable).map(|iteration| {
        vm.second_result.set(iteration.next);
        iteration.iterator
    });
    iter_next(vm, iterator: Value, next: Value) -> Completion = {
        let mut iteration = Iteration { iterator, next };
        let value = iteration.step(vm)?;
        vm.second_result.set(iteration.next);
        Ok(value.unwrap_or(Value::HOLE))
    };
    iter_close(vm, iterator: Value, next: Value, quiet: u32) -> Completion = {
        let iteration = Iteration { iterator, next };
        if quiet != 0 { iteration.close_quietly(vm) } else { iteration.close(vm) }.map(done)
    };
    for_in_open(vm, object: Value) -> Completion = Enumerator::open(vm, object).map(Value::from);
    for_in_next(vm, enumerator: Value) -> Completion = Enumerator::step(vm, enumerator).map(|key| key.unwrap_or(Value::HOLE));
    new_coroutine(vm, closure: Closure) -> Completion = vm.new_coroutine(closure);
    resolve_async(vm, coroutine: Value, value: Value) -> Completion = vm.finish_async(coroutine, Ok(value));
    suspend(vm, closure: Closure, scope: Option<Scope>, coroutine: Value, value: Value, position: u32, state: Variant<CoroutineState>) -> Completion = {
        let (coroutine, state) = (vm.expect_coroutine(coroutine)?, state.get());
        let result = if state == CoroutineState::Awaiting { vm.begin_await(coroutine, value)? } else { value };
        let registers = coroutine.suspend(vm, state, closure, scope, position);
        vm.second_result.set(result);
        Ok(registers.pack())
    };
}
