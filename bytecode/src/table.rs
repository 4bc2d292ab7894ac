//! The one definition of every instruction.

/// Calls `$callback!` with the instruction table.
///
/// A row is `number Name { operands } [flow, site]`. Numbers are part of the file format. A list operand
/// comes last. Every operand is read before any is written, and an instruction that throws writes nothing.
///
/// `flow` is `next` (continues, or branches forward to one of its labels) or `ends` (never continues with
/// the following instruction). `site` names the kind of inline cache that the runtime gives the instruction.
#[macro_export]
macro_rules! for_each_instruction {
    ($callback:ident) => {
        $callback! {
            /// `dst = src`
            0x00 Move { dst: Out, src: Src } [next, none];
            /// Throws a ReferenceError that names `name` when `value` is the uninitialised marker.
            0x01 CheckInitialized { value: In, name: Name } [next, none];
            /// `dst =` the running function.
            0x02 GetCallee { dst: Out } [next, none];
            /// `dst = new.target`. Undefined once the function has been suspended.
            0x03 GetNewTarget { dst: Out } [next, none];
            /// `dst =` the sloppy-mode `this` for `value`: the global object, or `value` as an object.
            0x04 CoerceThis { dst: Out, value: In } [next, none];
            /// Throws the TypeError for a class constructor that is called without `new`.
            0x05 RequireNew {} [next, none];
            /// `dst = op(args)`, for the operations that are too rare to have an opcode.
            0x06 Runtime { dst: Out, op: RuntimeOp, args: Sources } [next, none];

            /// Enters a new instance of `scope`, whose parent must be the current scope.
            0x10 PushScope { scope: ScopeIndex } [next, none];
            /// Leaves a scope that this function entered.
            0x11 PopScope {} [next, none];
            /// Replaces a scope that this function entered with a copy, for the next loop iteration.
            0x12 CloneScope {} [next, none];
            /// `dst = variable`
            0x13 GetScoped { dst: Out, variable: Variable } [next, none];
            /// `GetScoped`, then `CheckInitialized`.
            0x14 GetScopedChecked { dst: Out, variable: Variable, name: Name } [next, none];
            /// `variable = value`, with no check.
            0x15 SetScoped { variable: Variable, value: Src } [next, none];
            /// `dst =` the current value of an import. Throws while that is uninitialised.
            0x16 GetImport { dst: Out, import: ImportIndex } [next, none];
            /// `dst =` the global `name`. An unresolvable name throws, or is undefined if `or_undefined`.
            0x17 GetGlobal { dst: Out, name: Name, or_undefined: Flag } [next, property];
            /// Assigns to the global `name`.
            0x18 SetGlobal { name: Name, value: Src } [next, property];

            /// `dst = lhs + rhs`
            0x20 Add { dst: Out, lhs: Src, rhs: Src } [next, none];
            /// `dst = lhs - rhs`
            0x21 Sub { dst: Out, lhs: Src, rhs: Src } [next, none];
            /// `dst = lhs * rhs`
            0x22 Mul { dst: Out, lhs: Src, rhs: Src } [next, none];
            /// `dst = lhs / rhs`
            0x23 Div { dst: Out, lhs: Src, rhs: Src } [next, none];
            /// `dst = lhs % rhs`
            0x24 Rem { dst: Out, lhs: Src, rhs: Src } [next, none];
            /// `dst = lhs ** rhs`
            0x25 Pow { dst: Out, lhs: Src, rhs: Src } [next, none];
            /// `dst = lhs & rhs`
            0x26 BitAnd { dst: Out, lhs: Src, rhs: Src } [next, none];
            /// `dst = lhs | rhs`
            0x27 BitOr { dst: Out, lhs: Src, rhs: Src } [next, none];
            /// `dst = lhs ^ rhs`
            0x28 BitXor { dst: Out, lhs: Src, rhs: Src } [next, none];
            /// `dst = lhs << rhs`
            0x29 Shl { dst: Out, lhs: Src, rhs: Src } [next, none];
            /// `dst = lhs >> rhs`
            0x2a Shr { dst: Out, lhs: Src, rhs: Src } [next, none];
            /// `dst = lhs >>> rhs`
            0x2b UShr { dst: Out, lhs: Src, rhs: Src } [next, none];
            /// `dst = -value`
            0x2c Negate { dst: Out, value: In } [next, none];
            /// `dst = ~value`
            0x2d BitNot { dst: Out, value: In } [next, none];
            /// `dst = ToNumeric(value) + 1`
            0x2e Increment { dst: Out, value: In } [next, none];
            /// `dst = ToNumeric(value) - 1`
            0x2f Decrement { dst: Out, value: In } [next, none];
            /// `dst = +value`
            0x30 ToNumber { dst: Out, value: In } [next, none];
            /// `dst = ToNumeric(value)`
            0x31 ToNumeric { dst: Out, value: In } [next, none];
            /// `dst = ToString(value)`
            0x32 ToString { dst: Out, value: In } [next, none];
            /// `dst =` the concatenation of `ToString` of each part, converted from left to right.
            0x33 Concat { dst: Out, parts: Sources } [next, none];
            /// `dst = !value`
            0x34 Not { dst: Out, value: In } [next, none];
            /// `dst = typeof value`
            0x35 Typeof { dst: Out, value: In } [next, none];
            /// `dst = (typeof value === kind) === when`
            0x36 TypeofIs { dst: Out, value: In, kind: TypeName, when: Flag } [next, none];
            /// `dst = (lhs <comparison> rhs) === when`
            0x37 Compare { dst: Out, lhs: In, rhs: Src, comparison: Comparison, when: Flag } [next, none];
            /// `dst = value instanceof target`
            0x38 InstanceOf { dst: Out, value: In, target: In } [next, call];
            /// `dst = key in object`
            0x39 HasProperty { dst: Out, object: In, key: Src } [next, none];

            /// `dst = object.name`. `name` is never an array index.
            0x40 GetProp { dst: Out, object: In, name: Name } [next, property];
            /// `object.name = value`
            0x41 SetProp { object: In, name: Name, value: Src } [next, property];
            /// `CreateDataPropertyOrThrow(object, name, value)`
            0x42 DefineProp { object: In, name: Name, value: Src } [next, property];
            /// `dst = object[key]`
            0x43 GetElem { dst: Out, object: In, key: Src } [next, element];
            /// `object[key] = value`
            0x44 SetElem { object: In, key: Src, value: Src } [next, element];
            /// `dst = object.#key`. Also the brand check for private methods and accessors.
            0x45 GetPrivate { dst: Out, object: In, key: PrivateKey } [next, property];
            /// `object.#key = value`
            0x46 SetPrivate { object: In, key: PrivateKey, value: Src } [next, property];
            /// Adds the field or brand `key` to `object`. Throws if it is there already.
            0x47 DefinePrivate { object: In, key: PrivateKey, value: Src } [next, property];
            /// `dst = #key in object`
            0x48 HasPrivate { dst: Out, object: In, key: PrivateKey } [next, none];

            /// `dst = { name: value, ... }`. Names are distinct and none is an array index. `spare` is a
            /// hint of how many more properties will follow.
            0x50 NewObject { dst: Out, spare: Count, fields: Fields } [next, cell];
            /// `dst = [items]`
            0x51 NewArray { dst: Out, items: Sources } [next, none];
            /// `dst =` a closure of `function` over the current scope, which must be its outer scope.
            0x52 NewFunction { dst: Out, function: FunctionIndex } [next, cell];
            /// `dst =` a class whose constructor is a closure of `function`, with its `prototype` object.
            /// `parent` is the `extends` value; it is ignored unless `function` is a derived constructor.
            0x53 NewClass { dst: Out, function: FunctionIndex, parent: Src } [next, none];
            /// `dst = /pattern/flags`
            0x54 NewRegExp { dst: Out, pattern: StringIndex, flags: StringIndex } [next, cell];
            /// `dst =` this site's template object. `strings` holds a cooked and a raw value for each part.
            0x55 GetTemplate { dst: Out, strings: Sources } [next, cell];
            /// `dst =` an array of the arguments after the first `skip`. Needs a variadic function.
            0x56 NewRest { dst: Out, skip: Count } [next, none];
            /// `dst =` an `arguments` object that aliases no parameter. Its `callee` is the function if
            /// `sloppy`, and throws otherwise. Needs a variadic function.
            0x57 NewArguments { dst: Out, sloppy: Flag } [next, none];
            /// `dst =` an `arguments` object whose element `i` aliases slot `slots[i]` of the current scope.
            /// Needs a variadic function.
            0x58 NewMappedArguments { dst: Out, slots: SlotMap } [next, none];

            /// Continues at `target`.
            0x60 Jump { target: Label } [ends, none];
            /// The only backward jump. Polls for interrupts.
            0x61 Loop { target: LoopLabel } [ends, none];
            /// Jumps when `ToBoolean(value) === when`.
            0x62 JumpTruthy { value: In, when: Flag, target: Label } [next, none];
            /// Jumps when `(value === undefined || value === null) === when`.
            0x63 JumpNullish { value: In, when: Flag, target: Label } [next, none];
            /// Jumps when `(value === undefined) === when`.
            0x64 JumpUndefined { value: In, when: Flag, target: Label } [next, none];
            /// Jumps when `(typeof value === kind) === when`.
            0x65 JumpTypeof { value: In, kind: TypeName, when: Flag, target: Label } [next, none];
            /// Jumps when `(lhs <comparison> rhs) === when`.
            0x66 JumpCompare { lhs: In, rhs: Src, comparison: Comparison, when: Flag, target: Label } [next, none];
            /// Jumps to `targets[value - low]` when `value` is a number that selects a target.
            0x67 Switch { value: In, low: Int, targets: Labels } [next, none];
            /// Returns `value`. Under `new`, a base constructor's non-object result becomes its `this`.
            0x68 Return { value: Src } [ends, none];
            /// Throws `value`.
            0x69 Throw { value: Src } [ends, none];

            /// `dst = callee.call(this, args)`
            0x70 Call { dst: Out, callee: In, this: Src, args: Sources } [next, call];
            /// `dst = Reflect.construct(callee, args, new_target)`
            0x71 Construct { dst: Out, callee: In, new_target: In, args: Sources } [next, call];
            /// `Call` with the elements of the array `args`.
            0x72 CallSpread { dst: Out, callee: In, this: Src, args: In } [next, none];
            /// `Construct` with the elements of the array `args`.
            0x73 ConstructSpread { dst: Out, callee: In, new_target: In, args: In } [next, none];
            /// A direct eval in the current scope if `callee` is this realm's `eval`, else `CallSpread`.
            /// `context` is handed to the compiler unchanged.
            0x74 CallEval { dst: Out, callee: In, this: Src, args: In, context: Count } [next, none];

            /// Starts iterating `iterable`. `iterator` and `next` receive the iteration's state, which only
            /// `IterNext` and `IterClose` understand. `iterator` is undefined once the iteration is done.
            0x80 IterOpen { iterator: Out, next: Out, iterable: In } [next, none];
            /// `dst =` the next value. When there is none, makes `dst` undefined, marks the iteration done
            /// and jumps. The iteration is also marked done when this throws.
            0x81 IterNext { dst: Out, iterator: InOut, next: InOut, done: Label } [next, none];
            /// `IteratorClose`, unless the iteration is done. With `quiet`, for a throw completion, the
            /// outcome of `return` is ignored.
            0x82 IterClose { iterator: In, next: In, quiet: Flag } [next, none];
            /// `dst =` an enumerator of the keys of `object`. Undefined and null have none.
            0x83 ForInOpen { dst: Out, object: In } [next, none];
            /// `dst =` the next key. When there is none, makes `dst` undefined and jumps.
            0x84 ForInNext { dst: Out, enumerator: In, done: Label } [next, none];

            /// `dst =` the coroutine of this activation: the generator object of a generator or async
            /// generator, or the hidden state and promise of an async function or module.
            0x90 NewCoroutine { dst: Out } [next, none];
            /// Suspends a new generator before its body, and returns the generator object to the caller.
            0x91 Start { coroutine: In } [next, none];
            /// Suspends and yields `value`; with `raw`, `value` is already an iterator result (a sync
            /// `yield*`). Resumes with the sent value in `dst` and, in `mode`, 0 for `next`, 1 for `throw`
            /// or 2 for `return`. It never awaits or throws by itself.
            0x92 Yield { dst: Out, mode: Out, coroutine: In, value: Src, raw: Flag } [next, none];
            /// `dst = await value`. Throws the reason of a rejection.
            0x93 Await { dst: Out, coroutine: In, value: Src } [next, none];
        }
    };
}
