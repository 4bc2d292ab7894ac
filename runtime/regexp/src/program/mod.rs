//! The compiled form of a pattern, for the matcher and for any other back end.
//!
//! The machine has a position in the text, a program counter, registers of 32 bits and a backtrack stack.
//! An attempt begins at instruction 0 with an empty stack. Registers `2n` and `2n + 1` hold the bounds of
//! capture `n` and are [`UNSET`] when a search begins; the other registers are written before they are read.
//!
//! An instruction that *fails* pops the stack, undoing register writes, until it finds a choice to resume.
//! If there is none, the attempt has failed and the registers are fit for the next one.
//!
//! One program serves both text widths. In Unicode mode the position is never inside a surrogate pair.

mod sets;

use serde::{Deserialize, Serialize};
pub use sets::{Class, Guard, Needles, Prefix, Window};

use crate::Width;
pub use crate::charset::{CharSet, MAX_CODE_POINT};
use crate::charset::{LINE_TERMINATORS, WORD};
use crate::unicode::close_over_case;

/// The value of a capture register whose group took no part in the match.
pub const UNSET: u32 = u32::MAX;
/// A count or length without a limit.
pub const UNBOUNDED: u32 = u32::MAX;

/// An index into [`Program::code`].
pub type Label = u32;
/// An index into [`Program::classes`].
pub type ClassId = u32;
/// An index into [`Program::guards`].
pub type GuardId = u32;
pub type Register = u32;

#[derive(Debug, Serialize, Deserialize)]
pub struct Program {
    pub code: Vec<Instruction>,
    pub classes: Vec<Class>,
    pub guards: Vec<Guard>,
    /// The text of every [`Instruction::Literal`].
    pub literals: Vec<u16>,
    /// The targets of each [`Instruction::Switch`], by [symbol](Guard::SYMBOLS).
    pub switches: Vec<Label>,
    /// The number of captures, counting the whole match.
    pub capture_count: u32,
    pub register_count: u32,
    /// Whether a surrogate pair is one character.
    pub unicode: bool,
    pub search: Search,
}

impl Program {
    /// The labels that the instruction at `label` names. Some may be given more than once.
    pub fn targets(&self, label: Label) -> impl Iterator<Item = Label> {
        let (named, table) = match self.code[label as usize] {
            Instruction::Jump(target) | Instruction::BeginNegativeLook { exit: target, .. } => {
                ([Some(target), None], &[][..])
            }
            Instruction::Fork { first, second, .. } | Instruction::Loop { body: first, exit: second, .. } => {
                ([Some(first), Some(second)], &[][..])
            }
            Instruction::Switch { table } => ([None; 2], self.switch(table)),
            _ => ([None; 2], &[][..]),
        };
        named.into_iter().flatten().chain(table.iter().copied())
    }

    /// The target of an [`Instruction::Switch`] for each symbol.
    pub fn switch(&self, table: u32) -> &[Label] {
        &self.switches[table as usize..][..Guard::SYMBOLS]
    }
}

/// Where attempts are worth making. All of it may be ignored without changing any result.
#[derive(Debug, Serialize, Deserialize)]
pub struct Search {
    pub anchor: Anchor,
    /// What may come next where a match begins.
    pub first: Guard,
    /// The Latin-1 members of `first`, if a vectorised search for them is the best way to scan.
    pub needles: Needles,
    /// Finds, in Latin-1 text, the literal with which every match begins.
    pub prefix: Option<Prefix>,
    pub window: Window,
    /// The fewest code units in a match.
    pub min_length: u32,
    /// No match begins further than this from the end of the text.
    pub max_distance_from_end: u32,
    /// When an attempt fails, so would any other in the run of this class that begins there, or at its end.
    pub skip_run: Option<ClassId>,
}

/// Where a match can begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Anchor {
    Anywhere,
    LineStart,
    TextStart,
}

/// The rule by which the `i` flag makes characters equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Folding {
    /// Without `u` or `v`: upper-casing that keeps the length and does not lead into ASCII.
    Legacy,
    /// Unicode simple case folding.
    Unicode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Assertion {
    TextStart,
    TextEnd,
    LineStart,
    LineEnd,
    /// `\b`, or `\B` if `negative`. If `folded`, U+017F and U+212A are word characters too.
    WordBoundary {
        negative: bool,
        folded: bool,
    },
}

impl Assertion {
    /// The characters that it looks for beside the position.
    pub fn characters(self) -> CharSet {
        match self {
            Self::TextStart | Self::TextEnd => CharSet::default(),
            Self::LineStart | Self::LineEnd => CharSet::of(LINE_TERMINATORS),
            Self::WordBoundary { folded: false, .. } => CharSet::of(WORD),
            Self::WordBoundary { folded: true, .. } => close_over_case(CharSet::of(WORD), Folding::Unicode),
        }
    }
}

/// For which text a greedy [`Instruction::Span`] can gain by giving characters back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GiveBack {
    Never,
    Utf16Only,
    Always,
}

impl GiveBack {
    #[inline(always)]
    pub fn applies_to(self, width: Width) -> bool {
        self == Self::Always || (self == Self::Utf16Only && width == Width::Utf16)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Instruction {
    /// Consumes this code unit, or fails.
    Unit(u16),
    /// Consumes either code unit, or fails.
    EitherUnit(u16, u16),
    /// Consumes `literals[start..end]`, or fails.
    Literal {
        start: u32,
        end: u32,
    },
    /// Consumes a member of the class, or fails.
    Class(ClassId),
    /// Moves left over a member of the class, or fails.
    ClassBehind(ClassId),
    /// Fails unless the next character (the previous one if `behind`) is a member; the reverse if `negative`.
    Peek {
        class: ClassId,
        behind: bool,
        negative: bool,
    },
    /// Consumes `min..=max` members, most first, stopping only where `follow` admits what comes next.
    Span {
        class: ClassId,
        min: u32,
        max: u32,
        follow: GuardId,
        give_back: GiveBack,
    },
    /// Consumes up to `max` members, fewest first, stopping only where `follow` admits what comes next.
    LazySpan {
        class: ClassId,
        max: u32,
        follow: GuardId,
    },
    /// Fails unless the assertion holds.
    Assert(Assertion),
    /// Consumes the text of capture `group`, leftwards if `behind`, or fails. An unset capture is empty.
    BackReference {
        group: u32,
        folding: Option<Folding>,
        behind: bool,
    },

    Jump(Label),
    /// Continues at `first`, and at `second` if that fails. A way whose guard refuses is not taken.
    Fork {
        first: Label,
        first_guard: GuardId,
        second: Label,
        second_guard: GuardId,
    },
    /// Continues at the label that `switches[table..]` gives for what comes next.
    Switch {
        table: u32,
    },
    /// Continues at `body` if the counter is below `min`, at `exit` if it has reached `max`, or else below.
    Loop {
        counter: Register,
        min: u32,
        max: u32,
        body: Label,
        exit: Label,
    },

    /// Stores the position for good: every path writes this register again before it is read.
    Save(Register),
    /// Stores the position, to be undone on failure.
    SaveUndoably(Register),
    /// Makes the registers `start..end` [`UNSET`], to be undone on failure.
    Unset {
        start: Register,
        end: Register,
    },
    /// Stores zero, to be undone on failure.
    ResetCounter(Register),
    /// Adds one, to be undone on failure.
    Increment(Register),
    /// Fails if the position equals `mark`, unless `min` is not zero and the counter is below it.
    RequireProgress {
        mark: Register,
        counter: Register,
        min: u32,
    },

    /// Stores the stack height in `state` and the position in `state + 1`.
    BeginLook {
        state: Register,
    },
    /// Returns to the stored position and drops the choices made since. Undo entries stay if `has_captures`.
    EndLook {
        state: Register,
        has_captures: bool,
    },
    /// Continues at `exit` if `guard` refuses. Otherwise stores the stack height and pushes `exit` as a choice.
    BeginNegativeLook {
        state: Register,
        guard: GuardId,
        exit: Label,
    },
    /// Pops the stack to the stored height, undoing register writes, and fails.
    EndNegativeLook {
        state: Register,
    },

    Fail,
    /// Ends the search. Capture 0 runs from where the attempt began to the position.
    Match,
}
