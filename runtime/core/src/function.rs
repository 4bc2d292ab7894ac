//! Native functions, and calling and constructing any function.

use std::cell::Cell;

use gbc_bytecode::{FunctionFlags, FunctionKind};

use crate::*;

pub type NativeFn = fn(&Vm, this: Value, Args) -> Completion;
/// Advances a built-in iterator, and gives its value unless it is done.
pub type StepFn = fn(&Vm, this: Value) -> Completion<Option<Value>>;

/// The usual case of a function, given `this` and as many arguments as its length, which is one or two. It runs no
/// script, throws nothing, suits any realm, and changes nothing before it declines.
pub type Shortcut = extern "C" fn(&Vm, this: Value, Value, Value) -> Option<Value>;

/// The static description of a function written in Rust.
#[derive(Clone, Copy)]
pub struct Native {
    pub name: &'static str,
    /// What comes before the name of an accessor or a bound function.
    pub prefix: &'static str,
    pub length: u8,
    pub call: NativeFn,
    pub is_constructor: bool,
    /// Does what calling it with no arguments and unpacking the iterator result would do.
    pub step: Option<StepFn>,
    pub shortcut: Option<Shortcut>,
}
untraced!(&'static Native);

impl Native {
    pub const fn new(name: &'static str, length: u8, call: NativeFn) -> Self {
        Self { name, prefix: "", length, call, is_constructor: false, step: None, shortcut: None }
    }

    /// It is called for `new` too, with [`Args::new_target`] set, and must then give an object.
    pub const fn constructor(self) -> Self {
        Self { is_constructor: true, ..self }
    }

    pub const fn with_shortcut(self, shortcut: Shortcut) -> Self {
        assert!(matches!(self.length, 1 | 2));
        Self { shortcut: Some(shortcut), ..self }
    }

    pub const fn stepping(self, step: StepFn) -> Self {
        Self { step: Some(step), ..self }
    }
}

traced! {
    pub struct NativeFunction {
        pub native: &'static Native,
        pub realm: Realm,
        /// The built-in that it is a member of.
        pub owner: Cell<Option<Intrinsic>>,
        pub captures: Option<Gc<Header>>,
        /// Replaces the static name.
        pub name: Option<JsString>,
        pub length: Value,
    }
}
impl ObjectData for NativeFunction {}

impl NativeFunction {
    #[inline]
    pub fn new(vm: &Vm, native: &'static Native) -> Self {
        let length = Value::int(native.length.into());
        Self { native, realm: vm.realm(), owner: Cell::new(None), captures: None, name: None, length }
    }

    /// The name that it was made with.
    pub fn initial_name(&self, vm: &Vm) -> JsString {
        let Native { name, prefix, .. } = self.native;
        match (self.name, name.strip_prefix("@@")) {
            // Only the memory limit can refuse the prefix, and then the script is ending.
            (Some(name), _) => vm.string(prefix).concat(vm, name).unwrap_or(name),
            (None, Some(symbol)) => vm.string(&format!("{prefix}[Symbol.{symbol}]")),
            (None, None) => vm.string(&[*prefix, name].concat()),
        }
    }
}

struct NativeCall<'a> {
    values: &'a [Value],
    callee: Data<NativeFunction>,
    new_target: Value,
    /// Keeps alive what the receiver owns outside the heap.
    _this: Value,
}

/// The arguments of a native function.
#[derive(Clone, Copy)]
pub struct Args<'a>(&'a NativeCall<'a>);

impl<'a> Args<'a> {
    #[inline(always)]
    pub fn invoke(
        vm: &Vm,
        callee: Data<NativeFunction>,
        this: Value,
        values: &[Value],
        new_target: Value,
    ) -> Completion {
        vm.in_realm(callee.realm, || {
            (callee.native.call)(vm, this, Args(&NativeCall { values, callee, new_target, _this: this }))
        })
    }

    /// Undefined when there are too few.
    #[inline(always)]
    pub fn get(self, index: usize) -> Value {
        self.0.values.get(index).copied().unwrap_or(Value::UNDEFINED)
    }

    #[inline(always)]
    pub fn all(self) -> &'a [Value] {
        self.0.values
    }

    /// The arguments after the first `skip`.
    #[inline(always)]
    pub fn rest(self, skip: usize) -> &'a [Value] {
        self.0.values.get(skip..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.values.len()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.values.is_empty()
    }

    #[inline(always)]
    pub fn callee(self) -> Data<NativeFunction> {
        self.0.callee
    }

    #[inline(always)]
    pub fn new_target(self) -> Option<Object> {
        self.0.new_target.as_object()
    }

    /// What [`Vm::native_closure`] was given. Panics if that was another type.
    #[inline]
    pub fn captures<T: Trace + 'static>(self) -> Gc<Managed<T>> {
        self.0
            .callee
            .captures
            .and_then(Gc::downcast)
            .expect("a native closure reads the captures that it was made with")
    }
}

impl Vm {
    /// The most arguments that one call may have.
    pub const MAX_ARGUMENTS: usize = 1 << 19;

    #[inline]
    pub fn new_native(&self, function: NativeFunction) -> Object {
        Data::with_shape(self, self.known_shape(KnownShape::Native), function).object()
    }

    /// A function with state, which it reads with [`Args::captures`]. Get `captures` from `vm.manage`.
    #[inline]
    pub fn native_closure<T: 'static>(&self, native: &'static Native, captures: Gc<Managed<T>>) -> Object {
        self.new_native(NativeFunction {
            captures: Some(captures.erase()),
            ..NativeFunction::new(self, native)
        })
    }

    /// `Call`. `args` must be visible to the collector: an array on the stack, other arguments, or a
    /// [`List`] through `with_slice`.
    #[inline]
    pub fn call(&self, callee: impl Into<Value>, this: impl Into<Value>, args: &[Value]) -> Completion {
        let (callee, this) = (callee.into(), this.into());
        match callee.as_closure() {
            Some(closure) if closure.code().realm == self.realm() => {
                closure.enter(self, this, args, Value::UNDEFINED)
            }
            _ => self.call_other(callee, this, args),
        }
    }

    #[inline(never)]
    fn call_other(&self, callee: Value, this: Value, args: &[Value]) -> Completion {
        let Some(object) = callee.as_object().filter(|object| object.is_callable()) else {
            return Err(self.not_a("function", callee));
        };
        self.dispatch(object, this, args, Value::UNDEFINED)
    }

    #[inline(always)]
    fn dispatch(&self, callee: Object, this: Value, args: &[Value], new_target: Value) -> Completion {
        if let Some(closure) = callee.as_closure() {
            return self.in_realm(closure.code().realm, || closure.enter(self, this, args, new_target));
        }
        self.poll()?;
        match (callee.as_native(), callee.exotic(), new_target.as_object()) {
            (Some(native), ..) => Args::invoke(self, native, this, args, new_target),
            (_, Some(exotic), None) => exotic.call(self, callee, this, args),
            (_, Some(exotic), Some(new_target)) => {
                exotic.construct(self, callee, args, new_target).map(Value::from)
            }
            (None, None, _) => Err(self.not_a("function", callee.into())),
        }
    }

    /// `Construct`. It checks that `callee` is a constructor.
    pub fn construct(
        &self,
        callee: impl Into<Value>,
        args: &[Value],
        new_target: impl Into<Value>,
    ) -> Completion<Object> {
        let (callee, new_target) = (callee.into(), new_target.into());
        let constructor = callee.as_constructor().ok_or_else(|| self.not_a("constructor", callee))?;
        let target = new_target.as_object().ok_or_else(|| self.not_a("constructor", new_target))?;
        let this = match constructor.as_closure() {
            Some(closure) => self.this_for_construct(closure, target)?,
            None => Value::UNDEFINED,
        };
        self.construct_result(self.dispatch(constructor, this, args, new_target)?, this)
    }

    /// The `this` that a constructor receives: a new object, or undefined if it is derived.
    #[inline]
    pub fn this_for_construct(&self, constructor: Closure, new_target: Object) -> Completion {
        if constructor.code().kind == FunctionKind::DerivedConstructor {
            return Ok(Value::UNDEFINED);
        }
        let prototype = match new_target.function_prototype() {
            Some(prototype) => prototype,
            None => {
                self.prototype_from(new_target, (self.hooks.library.blueprint)(Intrinsic::ObjectPrototype))?
            }
        };
        Ok(Object::with_shape(self, self.instance_shape(prototype), &[]).into())
    }

    #[inline]
    pub fn construct_result(&self, result: Value, this: Value) -> Completion<Object> {
        result
            .as_object()
            .or(this.as_object())
            .ok_or_else(|| self.type_error("A derived constructor must return an object"))
    }

    /// `GetPrototypeFromConstructor`
    pub fn prototype_from(&self, new_target: Object, default: &'static Blueprint) -> Completion<Object> {
        match new_target.get(self, self.names.prototype)?.as_object() {
            Some(prototype) => Ok(prototype),
            None => Ok(self.in_realm(new_target.function_realm(self)?, || self.built_in(default))),
        }
    }

    /// `Invoke`
    pub fn invoke(&self, receiver: impl Into<Value>, key: Key, args: &[Value]) -> Completion {
        let receiver = receiver.into();
        self.call(receiver.get(self, key)?, receiver, args)
    }

    /// Throws "… is not a `what`".
    #[cold]
    pub fn not_a(&self, what: &str, value: Value) -> Thrown {
        self.type_error(format_args!("{} is not a {what}", value.describe()))
    }

    /// `BoundFunctionCreate`, with the name of the target and the length that the function is to have.
    #[inline]
    pub fn bind(&self, bound: BoundFunction, name: JsString, length: Value) -> Completion<Object> {
        static CALLABLE: Native = Native { prefix: "bound ", ..Native::new("", 0, BoundFunction::call) };
        static CONSTRUCTOR: Native = CALLABLE.constructor();
        self.check_string_length(CALLABLE.prefix.len() + name.len())?;
        let (prototype, usual) = (bound.target.get_prototype_of(self)?, self.known_shape(KnownShape::Native));
        let shape =
            if usual.prototype == prototype { usual } else { self.root_shape(prototype, Kind::Native, 0) };
        let native = if bound.target.is_constructor() { &CONSTRUCTOR } else { &CALLABLE };
        let captures = Some(self.manage(bound).erase());
        let function =
            NativeFunction { captures, name: Some(name), length, ..NativeFunction::new(self, native) };
        Ok(Data::with_shape(self, shape, function).object())
    }
}

traced! {
    pub struct BoundFunction {
        pub target: Object,
        this: Value,
        /// Most have no more than one argument, and then need no list.
        first: Option<Value>,
        others: Option<List>,
    }
}

impl BoundFunction {
    #[inline]
    pub fn new(vm: &Vm, target: Object, this: Value, leading: &[Value]) -> Self {
        let others = (leading.len() > 1).then(|| List::collect(vm, leading[1..].iter().copied()));
        Self { target, this, first: leading.first().copied(), others }
    }

    fn call(vm: &Vm, _: Value, args: Args) -> Completion {
        let bound = args.captures::<Self>();
        let Some(first) = bound.first else { return bound.call_with(vm, args, args.all()) };
        match (bound.others, args.all()) {
            (None, [] | [_]) => bound.call_with(vm, args, &[first, args.get(0)][..=args.len()]),
            _ => bound.call_with_many(vm, args),
        }
    }

    #[inline]
    fn leading(&self) -> impl Iterator<Item = Value> + use<> {
        self.first.into_iter().chain(self.others.into_iter().flat_map(List::iter))
    }

    #[inline(never)]
    fn call_with_many(&self, vm: &Vm, args: Args) -> Completion {
        let mut room = [Value::UNDEFINED; 8];
        let Some(on_stack) = room.get_mut(..1 + self.others.map_or(0, List::len) + args.len()) else {
            return Self::call_through(vm, args);
        };
        let values = self.leading().chain(args.all().iter().copied());
        values.enumerate().for_each(|(index, value)| on_stack[index] = value);
        self.call_with(vm, args, on_stack)
    }

    /// Passes a whole chain of bound functions at once, since each would otherwise copy all the arguments.
    fn call_through(vm: &Vm, args: Args) -> Completion {
        // The callee keeps them all alive.
        let mut chain = smallvec::SmallVec::<[_; 2]>::new();
        let (mut target, mut this, mut new_target) =
            (args.callee().object(), Value::UNDEFINED, args.new_target());
        while let Some(bound) = target.as_bound_function() {
            new_target = new_target.map(|it| if it == target { bound.target } else { it });
            (target, this) = (bound.target, bound.this);
            chain.push(bound);
        }
        let leading = chain.iter().rev().flat_map(|bound| bound.leading());
        let values = List::collect(vm, leading.chain(args.all().iter().copied()));
        std::hint::black_box(args.callee());
        values.with_slice(|values| match new_target {
            Some(new_target) => vm.construct(target, values, new_target).map(Value::from),
            None => vm.call(target, this, values),
        })
    }

    #[inline(always)]
    fn call_with(&self, vm: &Vm, args: Args, values: &[Value]) -> Completion {
        let Some(new_target) = args.new_target() else { return vm.call(self.target, self.this, values) };
        let new_target = if new_target == args.callee().object() { self.target } else { new_target };
        vm.construct(self.target, values, new_target).map(Value::from)
    }
}

impl Value {
    #[inline]
    pub fn as_constructor(self) -> Option<Object> {
        self.as_object().filter(|object| object.is_constructor())
    }

    /// The function, or a TypeError.
    #[inline]
    pub fn to_callable(self, vm: &Vm) -> Completion<Object> {
        self.as_object().filter(|object| object.is_callable()).ok_or_else(|| vm.not_a("function", self))
    }
}

impl Object {
    /// The slot of a constructor's `prototype`, which follows `length` and `name`.
    const PROTOTYPE_SLOT: u32 = 2;

    #[inline(always)]
    pub fn is_callable(self) -> bool {
        self.kind() >= Kind::CallableExotic
    }

    #[inline]
    pub fn is_constructor(self) -> bool {
        match (self.as_closure(), self.as_native()) {
            (Some(closure), _) => closure.code().is_constructor(),
            (_, Some(function)) => function.native.is_constructor,
            _ => self.is_callable() && self.exotic().is_some_and(Exotic::is_constructor),
        }
    }

    pub fn as_bound_function(self) -> Option<Gc<Managed<BoundFunction>>> {
        self.as_native()?.captures?.downcast()
    }

    /// Whether it is a function whose `length`, `name` and `prototype` have never been touched.
    #[inline]
    pub fn is_untouched_function(self) -> bool {
        self.shape().is_lazy_function()
    }

    /// The `prototype` of a closure, if it is an object in its usual slot.
    #[inline]
    pub fn function_prototype(self) -> Option<Object> {
        self.shape().has_prototype_slot().then(|| self.slot(Self::PROTOTYPE_SLOT))?.as_object()
    }

    /// `GetFunctionRealm`
    pub fn function_realm(mut self, vm: &Vm) -> Completion<Realm> {
        loop {
            self = match (self.as_closure(), self.as_bound_function(), self.as_native()) {
                (Some(closure), ..) => return Ok(closure.code().realm),
                (_, Some(bound), _) => bound.target,
                (.., Some(native)) => return Ok(native.realm),
                _ => match self.proxy_target(vm)? {
                    Some(target) => target,
                    None => return Ok(vm.realm()),
                },
            };
        }
    }

    /// Gives a function the properties that it has had, as far as scripts can tell, since it was made.
    #[inline]
    pub(crate) fn materialize_function(self, vm: &Vm) {
        if self.is_untouched_function() {
            self.add_function_properties(vm);
        }
    }

    #[inline(never)]
    fn add_function_properties(self, vm: &Vm) {
        self.reshape(vm.shape_after(self.shape(), Step::Materialize));
        let add = |key, value: Value, attributes| self.add_named(vm, key, value, attributes, Growth::Named);
        if let Some(native) = self.as_native() {
            add(vm.names.length, native.length, Attributes::CONFIGURABLE);
            add(vm.names.name, native.initial_name(vm).into(), Attributes::CONFIGURABLE);
        }
        let Some(code) = self.as_closure().map(Closure::code) else { return };
        add(vm.names.length, code.length.into(), Attributes::CONFIGURABLE);
        add(vm.names.name, code.name(vm).into(), Attributes::CONFIGURABLE);
        vm.in_realm(code.realm, || {
            if code.flags.contains(FunctionFlags::GENERATOR) {
                let prototype = vm.new_object_with(Some(vm.intrinsic(code.generator_prototype())));
                add(vm.names.prototype, prototype.into(), Attributes::WRITABLE);
            } else if code.kind == FunctionKind::Normal && code.is_constructor() {
                let prototype = vm.new_object();
                prototype.add_named(vm, vm.names.constructor, self.into(), Attributes::HIDDEN, Growth::Named);
                add(vm.names.prototype, prototype.into(), Attributes::WRITABLE);
            }
        });
    }
}
