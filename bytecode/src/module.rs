//! A compiled module as plain data: what the compiler builds and the encoder writes.

use crate::operand::wire_enum;
use crate::{Instruction, Out, Plan, Profile, ScopeIndex, StringIndex};

#[derive(Clone, Debug, PartialEq)]
pub struct Module {
    pub profile: Profile,
    pub goal: Goal,
    /// Relative to the input root, with `/` as the separator.
    pub source_path: String,
    pub source_text: Option<String>,
    /// No two entries are equal.
    pub strings: Vec<Text>,
    /// A parent comes before its children.
    pub scopes: Vec<Scope>,
    /// Entry 0 is the top-level code. A function comes before those that it creates.
    pub functions: Vec<Function>,
    pub plan: Plan,
}

wire_enum! {
    /// The kind of top-level code, which settles how function 0 is run.
    Goal {
        /// Function 0 has no outer scope, takes the global `this` and returns the completion value.
        Script = 0,
        /// Scope 0 is the module scope and the outer scope of function 0. The linker creates it. Function 0
        /// is async if, and only if, the module has a top-level `await`.
        Module = 1,
        /// Function 0 has no outer scope and takes `exports, require, module, __filename, __dirname`.
        CommonJs = 2,
        /// Like `Script`, but the first scopes are those of the [`EvalSite`](crate::EvalSite), and the last
        /// of those is the outer scope of function 0. Never valid in a file.
        Eval = 3,
    }
}

/// A JavaScript string. `Utf16` is used only when some code unit is above 0xFF.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Text {
    Latin1(Box<[u8]>),
    Utf16(Box<[u16]>),
}

/// The layout of a heap-allocated scope. Variables that no closure captures live in registers instead.
#[derive(Clone, Debug, PartialEq)]
pub struct Scope {
    pub parent: Option<ScopeIndex>,
    /// Bits that the compiler defines and reads back when it compiles a direct eval.
    pub role: u8,
    pub slots: Vec<Slot>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub kind: SlotKind,
    /// Present for a private key (`#x`, as error messages show it), and where direct eval can see the slot.
    pub name: Option<StringIndex>,
    /// Bits that the compiler defines and reads back when it compiles a direct eval.
    pub role: u8,
}

wire_enum! {
    SlotKind {
        /// A value that starts as undefined.
        Var = 0,
        /// A value that starts as the uninitialised marker.
        Lexical = 1,
        /// A private key, made afresh for each instance of the scope, which it keeps alive.
        PrivateKey = 2,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub header: FunctionHeader,
    /// No two entries are equal.
    pub constants: Vec<Constant>,
    pub code: Vec<Instruction>,
    /// The first handler that covers an instruction catches its exceptions, so inner handlers come first.
    pub handlers: Vec<Handler>,
    /// Ascending by instruction. An entry holds until the next one.
    pub positions: Vec<Position>,
    /// Ascending by instruction. Only error messages use it.
    pub variable_names: Vec<VariableName>,
}

/// What a closure needs to know about its function before the first call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FunctionHeader {
    pub name: StringIndex,
    pub kind: FunctionKind,
    pub flags: FunctionFlags,
    /// The value of the `length` property.
    pub length: u32,
    /// Register 0 receives `this` and registers `1..=parameters` the arguments. The rest start as undefined.
    pub parameters: u32,
    pub registers: u32,
    pub outer_scope: Option<ScopeIndex>,
    /// The byte range of the function in `Module::source_text`; empty when that is absent.
    pub source_range: (u32, u32),
}

wire_enum! {
    FunctionKind {
        /// A `function`. It is a constructor unless it is async or a generator.
        Normal = 0,
        /// An arrow function. It reaches `this` and `new.target` through its scope.
        Arrow = 1,
        /// A method, accessor, field initialiser or top-level code: never a constructor.
        Method = 2,
        /// The caller of `new` creates its `this`.
        BaseConstructor = 3,
        /// It receives undefined as `this`, and must return an object.
        DerivedConstructor = 4,
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FunctionFlags: u8 {
        /// Refused assignments throw.
        const STRICT_CODE = 1 << 0;
        /// `this` is not coerced.
        const STRICT_THIS = 1 << 1;
        const ASYNC = 1 << 2;
        const GENERATOR = 1 << 3;
        /// It reads the whole argument list, which is empty once the function has been suspended.
        const VARIADIC = 1 << 4;
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Undefined,
    Null,
    False,
    True,
    /// The marker of a binding in its temporal dead zone.
    Uninitialized,
    Int(i32),
    /// The bits of a double that is not an `Int`. Negative zero is not an `Int`.
    Double(u64),
    String(StringIndex),
    /// Canonical signed decimal.
    BigInt(Box<str>),
}

/// Sends exceptions from the instructions `start..end` to `target`, which is at or after `end`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handler {
    pub start: u32,
    pub end: u32,
    pub target: u32,
    pub exception: Out,
    /// The current scope at `target`: the scope, or an ancestor of the scope, of every reachable
    /// instruction that is covered, and no further out than the function's outer scope.
    pub scope: Option<ScopeIndex>,
}

/// A one-based place in the source. Columns count UTF-16 code units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub instruction: u32,
    pub line: u32,
    pub column: u32,
}

/// The variable that a `GetScoped` reads, or whose register is another instruction's
/// [subject](Instruction::subject).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VariableName {
    pub instruction: u32,
    pub name: StringIndex,
}
