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
    method("namedKeys", 1, named_keys),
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

/// The enumerable own keys that are no indices, without listing a typed array's.
fn named_keys(vm: &Vm, _: Value, args: Args) -> Completion {
    let object = args.get(0).to_object(vm)?;
    let keys = if object.as_typed_array().is_some() {
        let keys = List::new(vm);
        object.ordinary_own_keys(vm, keys);
        keys
    } else {
        object.own_keys(vm)?
    };
    let named = List::new(vm);
    for key in keys.iter().filter(|key| key.as_index().is_none()) {
        if object.get_own_property(vm, key)?.is_some_and(Property::is_enumerable) {
            named.push(key.to_value(vm));
        }
    }
    Ok(vm.array_from(named).into())
}
