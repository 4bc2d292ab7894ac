//! `error.stack` as V8 has it: an own accessor over a hidden slot, which holds the captured frames until the
//! first read turns them into text. <https://v8.dev/docs/stack-trace-api>

use std::cell::Cell;
use std::fmt::Write;

use gbc_core::members::*;
use gbc_core::*;

use super::call_site::{Described, new_call_site};
use super::{ERROR, summary};
use crate::support::require_object;

const ATTRIBUTES: Attributes = Attributes::CONFIGURABLE.union(Attributes::ACCESSOR);

/// Holds the one pair of accessor functions that a realm's errors share.
static ACCESSOR_HOLDER: Blueprint = Blueprint::object(&[&[accessor("stack", get_stack, set_stack)]]);

fn accessor_pair(vm: &Vm) -> Value {
    let holder = vm.built_in(&ACCESSOR_HOLDER);
    holder.own_slot(vm, vm.names.stack).map_or(Value::UNDEFINED, |slot| holder.slot(slot.index))
}

/// What the hidden slot starts with: undefined unless `Error.stackTraceLimit` is a number.
fn capture(vm: &Vm, skip_through: Option<Object>) -> Value {
    let limit = vm.built_in(&ERROR).ordinary_get_own(vm, vm.names.stack_trace_limit);
    let limit = limit.and_then(|property| property.value()?.as_number());
    limit.map_or(Value::UNDEFINED, |limit| vm.stack_trace(limit as usize, skip_through).to_value())
}

/// An error that has `stack`, and room for a message and a few more properties.
pub fn new_traced_error(vm: &Vm, prototype: Object, skip_through: Option<Object>) -> Object {
    let shape = vm.shape_adding(
        vm.root_shape(Some(prototype), Kind::Error, 6),
        vm.symbols.stack_trace,
        Attributes::WRITABLE,
    );
    let shape = vm.shape_adding(shape, vm.names.stack, ATTRIBUTES);
    Object::with_shape(vm, shape, &[capture(vm, skip_through), accessor_pair(vm)])
}

/// `Error.captureStackTrace`
pub fn capture_stack_trace(vm: &Vm, _: Value, args: Args) -> Completion {
    let object = require_object(vm, args.get(0), "The target of Error.captureStackTrace")?;
    let accessor =
        Property { content: Content::unpack(accessor_pair(vm)), attributes: Attributes::CONFIGURABLE };
    object.define_or_throw(vm, vm.names.stack, &accessor.into())?;
    object.put_private(
        vm,
        vm.symbols.stack_trace,
        capture(vm, args.get(1).as_closure().map(Closure::object)),
    );
    Ok(Value::UNDEFINED)
}

/// The object that has the hidden slot, and the slot's content. It may be a prototype or a proxy's target.
fn find_slot(vm: &Vm, receiver: Value) -> Completion<Option<(Object, Value)>> {
    let mut next = receiver.as_object();
    while let Some(object) = next {
        if let Some(stored) = object.get_private(vm.symbols.stack_trace) {
            return Ok(Some((object, stored)));
        }
        next =
            object.proxy_target(vm)?.or(object.prototype().filter(|parent| !parent.kind().is_fully_exotic()));
    }
    Ok(None)
}

fn get_stack(vm: &Vm, this: Value, _: Args) -> Completion {
    let Some((holder, stored)) = find_slot(vm, this)? else { return Ok(Value::UNDEFINED) };
    let Some(trace) = StackTrace::from_value(stored) else { return Ok(stored) };
    let stack = format(vm, holder, trace)?;
    holder.put_private(vm, vm.symbols.stack_trace, stack);
    // If nothing catches the error, its report shows where it was made.
    holder.put_private(vm, vm.symbols.read_trace, stored);
    Ok(stack)
}

fn set_stack(vm: &Vm, this: Value, args: Args) -> Completion {
    match this.as_object() {
        Some(object) if object.get_private(vm.symbols.stack_trace).is_some() => {
            object.put_private(vm, vm.symbols.stack_trace, args.get(0))
        }
        Some(object) => drop(object.define_own_property(
            vm,
            vm.names.stack,
            &Descriptor::data(args.get(0), Attributes::HIDDEN),
        )?),
        None => {}
    }
    Ok(Value::UNDEFINED)
}

traced! {
    #[derive(Default)]
    struct Formatter {
        /// `Error.prepareStackTrace` is running, so the stacks that it reads get the default format.
        is_preparing: Cell<bool>,
    }
}

fn format(vm: &Vm, error: Object, trace: StackTrace) -> Completion {
    let (prepare, formatter) =
        (vm.built_in(&ERROR).get(vm, vm.key("prepareStackTrace"))?, vm.extension::<Formatter>());
    if prepare.is_callable() && !formatter.is_preparing.replace(true) {
        let sites = vm.new_array(&[]);
        trace.frames().into_iter().for_each(|site| sites.push(new_call_site(vm, site).into()));
        let stack = vm.call(prepare, vm.built_in(&ERROR), &[error.into(), sites.into()]);
        formatter.is_preparing.set(false);
        return stack;
    }
    let mut text = StringBuilder::new();
    text.push(summary(vm, error)?);
    for site in trace.frames() {
        write!(text, "\n    at {}", Described(&site)).expect("a string builder takes any text");
    }
    text.finish(vm).map(Value::from)
}
