//! The operations of the `Runtime` instruction.

use crate::operand::wire_enum;

macro_rules! runtime_ops {
    ($($(#[$doc:meta])* $number:literal $name:ident($($argument:ident),* $(; $rest:ident)?);)*) => {
        wire_enum! {
            /// Each operation checks the types of its arguments. One with no stated result gives undefined.
            RuntimeOp { $($(#[$doc])* $name = $number,)* }
        }

        impl RuntimeOp {
            /// Whether the operation takes this many arguments.
            pub const fn accepts(self, count: usize) -> bool {
                match self {
                    $(Self::$name => {
                        let fixed = <[&str]>::len(&[$(stringify!($argument)),*]);
                        let variadic = !<[&str]>::is_empty(&[$(stringify!($rest))?]);
                        count == fixed || (variadic && count > fixed)
                    })*
                }
            }
        }
    };
}

runtime_ops! {
    /// Throws a TypeError.
    0x00 ThrowTypeError(message);
    /// Throws a ReferenceError.
    0x01 ThrowReferenceError(message);
    /// `ToObject(value)`
    0x02 ToObject(value);
    /// `ToPropertyKey(value)`. A number is returned as it is, because converting it cannot be observed.
    0x03 ToPropertyKey(value);
    /// Throws the TypeError for destructuring undefined or null.
    0x04 RequireObjectCoercible(value);
    /// Throws the TypeError for an iterator result that is not an object.
    0x05 RequireIteratorResult(value);
    /// Throws a TypeError that names `name` unless `typeof value` is the string `expected`.
    0x06 CheckType(value, expected, name);
    /// `ToPropertyKey(key)` for a compound assignment: first throws if `object` is undefined or null.
    0x07 ToElementKey(object, key);

    /// `CreateDataPropertyOrThrow(object, key, value)`
    0x10 DefineField(object, key, value);
    /// Defines a class method: writable, configurable and not enumerable.
    0x11 DefineMethod(object, key, function);
    /// Defines the getter of a configurable accessor.
    0x12 DefineGetter(object, key, function, enumerable);
    /// Defines the setter of a configurable accessor.
    0x13 DefineSetter(object, key, function, enumerable);
    /// Names an anonymous function or class after a computed `key`. `prefix` is "", "get " or "set ".
    /// A class that has defined its own `name` keeps it.
    0x14 SetFunctionName(function, key, prefix);
    /// `__proto__: value` in an object literal.
    0x15 SetLiteralPrototype(object, value);
    /// `CopyDataProperties(object, source, excluded)`
    0x16 CopyDataProperties(object, source; excluded);
    /// Appends to an array literal.
    0x17 ArrayAppend(array; values);
    /// Appends a hole to an array literal.
    0x18 ArrayAppendHole(array);
    /// Appends the values of `iterable` to an array literal.
    0x19 ArraySpread(array, iterable);
    /// `delete object[key]`
    0x1a Delete(object, key, strict);

    /// `object.[[GetPrototypeOf]]()`: the base of `super.x`, or the constructor that `super()` calls.
    0x20 GetPrototype(object);
    /// `base.[[Get]](key, receiver)`
    0x21 GetWithReceiver(base, key, receiver);
    /// `base.[[Set]](key, value, receiver)`. A refusal throws when `strict`.
    0x22 SetWithReceiver(base, key, value, receiver, strict);
    /// The result of a derived constructor that returned `value` while its `this` binding held `this`.
    0x23 DerivedResult(value, this);
    /// Throws the ReferenceError for a second `super()` unless `this` is the uninitialised marker.
    0x24 RequireUnboundThis(this);

    /// `HasBinding` of a `with` object, which honours `Symbol.unscopables`.
    0x30 HasBinding(object, name);
    /// `GetBindingValue` of a `with` object or a variable object.
    0x31 GetBinding(object, name, strict);
    /// `SetMutableBinding` of a `with` object or a variable object.
    0x32 SetBinding(object, name, value, strict);
    /// A new object with no prototype, to hold the variables that sloppy direct eval declares.
    0x33 NewVariableObject();
    /// `delete name`, for a global name.
    0x34 DeleteGlobal(name);
    /// Initialises a top-level `let`, `const` or `class` of a script.
    0x35 InitializeGlobalLexical(name, value);
    /// `CreateGlobalFunctionBinding`. The binding is deletable in eval code.
    0x36 InitializeGlobalFunction(name, function);
    /// Assigns a block-level function to its Annex B global variable, unless a global lexical hides it.
    0x37 SetHoistedGlobal(name, function);
    /// Whether the global `name` is resolvable.
    0x38 HasGlobal(name);

    /// The iterator object of `GetIterator(iterable, sync)`, for `yield*`.
    0x40 GetIterator(iterable);
    /// The iterator object of `GetIterator(iterable, async)`.
    0x41 GetAsyncIterator(iterable);
    /// Resolves the promise of an async function or module, and gives that promise.
    0x42 AsyncResolve(coroutine, value);
    /// Rejects the promise of an async function or module, and gives that promise.
    0x43 AsyncReject(coroutine, reason);

    /// `import(specifier, options)`. `phase` is the number of a `Phase`.
    0x50 Import(specifier, options, phase);
    /// `import.meta`
    0x51 ImportMeta();
    /// Records the completion value of a module body.
    0x52 SetCompletion(value);

    /// `GetDisposeMethod` for a `using` declaration; undefined when `value` is undefined or null.
    0x60 GetDisposeMethod(value, is_async);
    /// A new SuppressedError.
    0x61 NewSuppressedError(error, suppressed);
}
