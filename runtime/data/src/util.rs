//! What `node:util` and its neighbours cannot learn in JavaScript.

use std::sync::LazyLock;
use std::time::{Instant, SystemTime};

use gbc_core::members::*;
use gbc_core::*;
use gbc_host::format::{format, to_value};
use gbc_host::inspect::{INSPECT, Options, class_of, width};

pub static BINDING: Blueprint = Blueprint::object(&[&[
    object("inspect", &INSPECT),
    method("format", 0, |vm, _, args| to_value(vm, &format(vm, &Options::current(vm)?, args.all())?)),
    method("formatWithOptions", 1, format_with_options),
    method("classOf", 1, |vm, _, args| Ok(vm.key(args.get(0).as_object().map_or("", class_of)).to_value(vm))),
    method("listedKeys", 2, listed_keys),
    method("width", 1, |vm, _, args| {
        Ok(Value::number(width(&args.get(0).to_string(vm)?.to_string()) as f64))
    }),
    method("clone", 3, crate::clone::clone),
    method("now", 0, |_, _, _| Ok(Value::number(ORIGIN.0.elapsed().as_secs_f64() * 1e3))),
    computed("timeOrigin", |_| Value::number(ORIGIN.1)),
]]);

/// When the clock was first read, and that time in milliseconds since the epoch.
static ORIGIN: LazyLock<(Instant, f64)> = LazyLock::new(|| {
    (Instant::now(), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1e3)
});

fn format_with_options(vm: &Vm, _: Value, args: Args) -> Completion {
    to_value(vm, &format(vm, &Options::current(vm)?.with(vm, args.get(0))?, args.rest(1))?)
}

/// `listedKeys(object, withIndices)` gives the enumerable own keys, symbols included.
fn listed_keys(vm: &Vm, _: Value, args: Args) -> Completion {
    let (object, with_indices) = (args.get(0).to_object(vm)?, args.get(1).to_boolean());
    if !with_indices && object.kind() == Kind::Array && object.shape().slot_count() == 0 {
        return Ok(vm.new_array(&[]).into());
    }
    if object.shape().is_plain() {
        return Ok(vm.array_of_keys(object.enumerable_own_keys(vm)?).into());
    }
    let keys = if object.as_typed_array().is_some() && !with_indices {
        let keys = List::new(vm);
        object.ordinary_own_keys(vm, keys)?;
        keys
    } else {
        object.own_keys(vm)?
    };
    let listed = vm.new_array(&[]);
    for key in keys.iter().filter(|key| with_indices || key.as_index().is_none()) {
        if object.get_own_property(vm, key)?.is_some_and(Property::is_enumerable) {
            listed.push(key.to_value(vm));
        }
    }
    Ok(listed.into())
}
