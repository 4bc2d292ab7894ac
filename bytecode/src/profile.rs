//! The language options that change what source text means.

bitflags::bitflags! {
    /// Legacy forms that are turned on. The bit numbers are part of the file format.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Compat: u16 {
        const ASI = 1 << 0;
        const VAR = 1 << 1;
        const FUNCTION = 1 << 2;
        const TRADITIONAL_FOR_LOOP = 1 << 3;
        const WHILE_LOOPS = 1 << 4;
        const LOOSE_EQUALITY = 1 << 5;
        const NON_STRICT_MODE = 1 << 6;
        const ARGUMENTS_OBJECT = 1 << 7;
        const LABEL = 1 << 8;
        const FOR_IN_LOOP = 1 << 9;
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Preprocessors: u8 {
        const JSX = 1 << 0;
    }
}

/// An artifact runs only on a host whose profile equals the one that it records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Profile {
    pub compat: Compat,
    pub preprocessors: Preprocessors,
    pub strict_types: bool,
    pub warn_unsupported: bool,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            compat: Compat::all(),
            preprocessors: Preprocessors::JSX,
            strict_types: false,
            warn_unsupported: false,
        }
    }
}
