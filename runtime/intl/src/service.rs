//! What the service constructors and their prototypes have in common.

use gbc_builtins::support::{prototype_for_call, receiver, require_new};
use gbc_core::members::*;
use gbc_core::*;

use crate::parts::Parts;
use crate::record::Record;

/// Makes the result of a method: [`Parts::into_string`] or [`Parts::into_array`].
pub type Output = fn(Parts, &Vm) -> Completion;

/// The internal slots of a formatter. They hold no values of the script.
pub trait Service: Sized + 'static {
    const NAME: &'static str;

    fn prototype() -> &'static Blueprint;
    fn new(vm: &Vm, locales: Value, options: Value) -> Completion<Self>;
    fn resolved_options(&self, record: Record) -> Completion<()>;
}

pub struct Instance<T> {
    pub service: T,
    bound: Field<Value>,
}

impl<T> Trace for Instance<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.bound.trace(tracer);
    }
}

impl<T: Service> ObjectData for Instance<T> {}

pub fn instance<T: Service>(vm: &Vm, this: Value) -> Completion<Data<Instance<T>>> {
    receiver(vm, this, T::NAME)
}

/// Runs `body` on the receiver's slots, and keeps the receiver alive meanwhile.
pub fn with<T: Service>(vm: &Vm, this: Value, body: impl FnOnce(&T) -> Completion) -> Completion {
    let result = body(&instance::<T>(vm, this)?.service);
    std::hint::black_box(this);
    result
}

/// A constructor that also works without `new`.
pub fn call_or_construct<T: Service>(vm: &Vm, _: Value, args: Args) -> Completion {
    let prototype = prototype_for_call(vm, args, T::prototype())?;
    let service = T::new(vm, args.get(0), args.get(1))?;
    Ok(vm.new_data(prototype, Instance { service, bound: Field::default() }).into())
}

pub fn construct<T: Service>(vm: &Vm, this: Value, args: Args) -> Completion {
    require_new(vm, args)?;
    call_or_construct::<T>(vm, this, args)
}

pub fn resolved_options<T: Service>(vm: &Vm, this: Value, _: Args) -> Completion {
    with(vm, this, |service: &T| {
        let record = Record::new(vm);
        service.resolved_options(record).map(|()| record.finish())
    })
}

/// The function that a `format` or `compare` getter gives. `native` finds its receiver with [`bound_receiver`].
pub fn bound_function<T: Service>(vm: &Vm, this: Value, native: &'static Native) -> Completion {
    let instance = instance::<T>(vm, this)?;
    if instance.bound.get().is_undefined() {
        instance.bound.set(vm.native_closure(native, vm.manage(this)).into());
    }
    Ok(instance.bound.get())
}

pub fn bound_receiver(args: Args) -> Value {
    **args.captures::<Value>()
}

/// `%Intl%.[[FallbackSymbol]]` of the current realm.
fn fallback_symbol(vm: &Vm) -> Completion<Key> {
    static HOLDER: Blueprint = Blueprint::object(&[&[computed("value", |vm| {
        Symbol::new(vm, Some(vm.string("IntlLegacyConstructedSymbol"))).into()
    })]]);
    vm.built_in(&HOLDER).get(vm, vm.names.value)?.to_key(vm)
}

fn as_heir<T: Service>(vm: &Vm, value: Value) -> Completion<Option<Object>> {
    let inherits = value.inherits_from(vm, vm.built_in(T::prototype()))?;
    Ok(value.as_object().filter(|_| inherits))
}

/// A constructor that, called on an heir of its prototype, initialises that: `ChainNumberFormat` and its like.
pub fn construct_or_chain<T: Service>(vm: &Vm, this: Value, args: Args) -> Completion {
    let made = call_or_construct::<T>(vm, this, args)?;
    if args.new_target().is_none()
        && let Some(heir) = as_heir::<T>(vm, this)?
    {
        heir.define_or_throw(vm, fallback_symbol(vm)?, &Descriptor::data(made, Attributes::empty()))?;
        return Ok(this);
    }
    Ok(made)
}

/// `UnwrapNumberFormat` and its like.
pub fn unchain<T: Service>(vm: &Vm, this: Value) -> Completion {
    if this.data::<Instance<T>>().is_none()
        && let Some(heir) = as_heir::<T>(vm, this)?
    {
        return heir.get(vm, fallback_symbol(vm)?);
    }
    Ok(this)
}

/// The two arguments of a range method, neither of which may be undefined.
pub fn range_arguments(vm: &Vm, args: Args) -> Completion<[Value; 2]> {
    let ends = [args.get(0), args.get(1)];
    if ends.iter().any(|end| end.is_undefined()) {
        return Err(vm.type_error("A range needs both a start and an end"));
    }
    Ok(ends)
}

/// Defines `CONSTRUCTOR` and `PROTOTYPE`.
macro_rules! blueprints {
    ($name:literal, $length:literal, $construct:expr, [$($member:expr),* $(,)?]) => {
        pub static CONSTRUCTOR: Blueprint = Blueprint::constructor(
            $name,
            $length,
            $construct,
            &[&[prototype(&PROTOTYPE), method("supportedLocalesOf", 1, crate::locale::supported_locales_of)]],
        );

        static PROTOTYPE: Blueprint =
            Blueprint::object(&[&[object("constructor", &CONSTRUCTOR), $($member,)* tag(concat!("Intl.", $name))]]);
    };
}
pub(crate) use blueprints;
