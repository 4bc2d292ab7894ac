//! Why an artifact is refused.

use crate::codec::{FORMAT_VERSION, MAX_ARTIFACT_BYTES, MAX_TABLE_LENGTH};
use crate::verify::{MAX_ATTRIBUTE_KEY_LENGTH, MAX_SCOPE_DEPTH};
use crate::{MAX_LIST_LENGTH, MAX_REGISTERS};

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("cannot read the artifact: {0}")]
    Io(#[from] std::io::Error),
    #[error("the artifact is larger than the limit of {} MiB", MAX_ARTIFACT_BYTES >> 20)]
    TooLarge,
    #[error("not a .gbc artifact: it does not start with `GBC\\0`\nhelp: make one with `gbc-jit bundle`")]
    NotAnArtifact,
    #[error("the artifact ends inside its header\nhelp: copy or bundle it again")]
    TruncatedHeader,
    #[error(
        "the artifact has format version {0}, and this gbc-jit reads version {FORMAT_VERSION}\n\
         help: bundle the source again with this gbc-jit"
    )]
    VersionTooOld(u16),
    #[error(
        "the artifact has format version {0}, and this gbc-jit reads up to version {FORMAT_VERSION}\n\
         help: upgrade gbc-jit, or bundle the source again with this one"
    )]
    VersionTooNew(u16),
    #[error(
        "the artifact comes from another producer, \"{0}\", whose instructions differ\n\
         help: bundle the source again with gbc-jit"
    )]
    ForeignProducer(String),
    #[error("the artifact is damaged: its checksum does not match\nhelp: copy or bundle it again")]
    Checksum,
    #[error("the artifact is malformed: {defect} ({place})")]
    Malformed { defect: Defect, place: Place },
}

/// The part of an artifact that has a defect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Place {
    #[error("in the preamble")]
    Preamble,
    #[error("in the string table")]
    Strings,
    #[error("in the scope table")]
    Scopes,
    #[error("in the plan")]
    Plan,
    #[error("in function {0}")]
    Function(u32),
    #[error("in function {function}, at instruction {instruction}")]
    Instruction { function: u32, instruction: u32 },
    #[error("after the last function")]
    End,
}

/// A rule of the format that is broken in spite of a correct checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Defect {
    #[error("the data ends early")]
    Truncated,
    #[error("an integer is padded or exceeds 32 bits")]
    Integer,
    #[error("a length exceeds the remaining bytes")]
    Length,
    #[error("a table has more entries than its bytes can hold")]
    TableExpansion,
    #[error("a table has more than {MAX_TABLE_LENGTH} entries")]
    TableTooLong,
    #[error("a list has more than {MAX_LIST_LENGTH} items")]
    ListTooLong,
    #[error("an enum tag is unknown")]
    Tag,
    #[error("a flag bit is unknown")]
    Flags,
    #[error("an opcode is unknown")]
    Opcode,
    #[error("optional sections are repeated or out of order")]
    SectionOrder,
    #[error("the index of bodies does not match them")]
    BodyIndex,
    #[error("there is trailing data")]
    TrailingData,
    #[error("eval code is not valid in a file")]
    EvalGoal,

    #[error("text is not valid UTF-8")]
    Utf8,
    #[error("a UTF-16 string would fit in Latin-1")]
    WideString,
    #[error("two strings are equal")]
    DuplicateString,
    #[error("a string index is out of range")]
    StringIndex,
    #[error("a name is an array index")]
    NameIsArrayIndex,

    #[error("a BigInt is not canonical signed decimal")]
    BigInt,
    #[error("a double is an int32 or a NaN with a payload")]
    Double,
    #[error("two constants are equal")]
    DuplicateConstant,
    #[error("a constant index is out of range")]
    ConstantIndex,

    #[error("a scope index is out of range")]
    ScopeIndex,
    #[error("a scope does not come after its parent")]
    ScopeParent,
    #[error("scopes are nested more than {MAX_SCOPE_DEPTH} deep")]
    ScopeNesting,
    #[error("a private key has no name")]
    UnnamedPrivateKey,
    #[error("two paths reach an instruction in different scopes")]
    ScopeMismatch,
    #[error("a scope is entered from outside its parent")]
    PushScope,
    #[error("a function leaves or copies a scope that it did not enter")]
    ScopeNotEntered,
    #[error("a scope with private keys is copied")]
    ClonedPrivateKey,
    #[error("a slot's depth leads past the outermost scope")]
    SlotDepth,
    #[error("a slot index is out of range")]
    SlotIndex,
    #[error("a private key is used as a value, or a value as a private key")]
    SlotKind,

    #[error("there is no top-level function, or it does not fit the goal")]
    TopLevel,
    #[error("the register count does not cover `this` and the parameters, or exceeds {MAX_REGISTERS}")]
    RegisterCount,
    #[error("a class constructor is async or a generator")]
    SuspendingConstructor,
    #[error("a source range is not a range of whole characters of the source text")]
    SourceRange,
    #[error("a function index is out of range, or not that of a later function")]
    FunctionIndex,
    #[error("a closure is made outside its function's outer scope")]
    ClosureScope,
    #[error("a class is made from a plain function, or a plain function from a class constructor")]
    ClosureKind,

    #[error("a register is out of range")]
    Register,
    #[error("a jump target is out of range or in the wrong direction")]
    Jump,
    #[error("control runs off the end of the code")]
    FallsOffEnd,
    #[error("an import index is out of range")]
    ImportIndex,
    #[error("a runtime operation has the wrong number of arguments")]
    Arity,
    #[error("an object literal repeats a name")]
    DuplicateField,
    #[error("a template's strings are not pairs of constants")]
    Template,
    #[error("the argument list is read in a function that is not variadic")]
    NotVariadic,
    #[error("a coroutine instruction is in the wrong kind of function")]
    NotCoroutine,

    #[error("a handler's range or target is out of order or out of range")]
    HandlerRange,
    #[error("handlers overlap without nesting, or an outer one comes first")]
    HandlerNesting,
    #[error("a handler's scope does not enclose its range, or lies outside the function")]
    HandlerScope,

    #[error("the plan has entries that its goal cannot have")]
    PlanGoal,
    #[error("a request index is out of range")]
    RequestIndex,
    #[error("a binding is taken from a deferred or source-phase request")]
    RequestPhase,
    #[error("import attributes are not sorted by distinct keys")]
    AttributeOrder,
    #[error("an import attribute's key is longer than {MAX_ATTRIBUTE_KEY_LENGTH} code units")]
    AttributeKeyTooLong,
    #[error("two exports have one name")]
    DuplicateExport,
}

impl Defect {
    pub(crate) fn at(self, place: Place) -> LoadError {
        LoadError::Malformed { defect: self, place }
    }
}

#[inline(always)]
pub(crate) fn require(condition: bool, defect: Defect) -> Result<(), Defect> {
    if condition { Ok(()) } else { Err(defect) }
}
