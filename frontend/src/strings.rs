//! Interned names, and the module's string table.

use gbc_bytecode::{StringIndex, Text};
use oxc_allocator::Allocator;
use rustc_hash::{FxHashMap, FxHashSet};

/// An interned name. It enters the string table only when something in the module refers to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atom(pub u32);

macro_rules! known_atoms {
    ($($name:ident = $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Known { $($name,)* }

        impl Atom {
            $(pub const $name: Self = Self(Known::$name as u32);)*
            const KNOWN: &[&str] = &[$($text,)*];
        }
    };
}

// No identifier starts with `%`, so the compiler's own variables cannot collide with the program's.
known_atoms! {
    ARGUMENTS = "arguments",
    UNDEFINED = "undefined",
    NAN = "NaN",
    INFINITY = "Infinity",
    DEFAULT_EXPORT = "%default",
    THIS = "%this",
    NEW_TARGET = "%new.target",
    CALLEE = "%callee",
    HOME = "%home",
    INITIALIZER = "%initializer",
    WITH_OBJECT = "%with",
    VARIABLE_OBJECT = "%variables",
    OBJECT = "%object",
    CLASS = "%class",
    FIELDS = "%fields",
    FIELD_KEY = "%key",
    INSTANCE_BRAND = "%brand",
    STATIC_BRAND = "%static-brand",
}

const SURROGATES: std::ops::Range<u32> = 0xD800..0xE000;

/// A block of private-use characters that stand for lone surrogates, which the parser cannot read.
#[derive(Clone, Copy)]
pub struct StandIns(u32);

impl StandIns {
    const BLOCK: u32 = SURROGATES.end - SURROGATES.start;

    /// Converts `units` to UTF-8, through a block that the text does not use if there is need.
    pub fn encode(units: &[u16]) -> (String, Option<Self>) {
        if let Ok(text) = String::from_utf16(units) {
            return (text, None);
        }
        let decoded = || char::decode_utf16(units.iter().copied());
        let taken: FxHashSet<u32> =
            decoded().flatten().map(|character| character as u32 / Self::BLOCK).collect();
        let mut blocks = 0xF_0000 / Self::BLOCK..0x11_0000 / Self::BLOCK;
        let Some(base) = blocks.rfind(|block| !taken.contains(block)).map(|block| block * Self::BLOCK) else {
            return (String::from_utf16_lossy(units), None);
        };
        let stand_in = |unit: u16| char::from_u32(base + u32::from(unit) - SURROGATES.start);
        let characters =
            decoded().filter_map(|item| item.map_or_else(|lone| stand_in(lone.unpaired_surrogate()), Some));
        (characters.collect(), Some(Self(base)))
    }

    fn decode(self, character: char) -> Option<u16> {
        let offset = (character as u32).checked_sub(self.0).filter(|&offset| offset < Self::BLOCK)?;
        Some((SURROGATES.start + offset) as u16)
    }
}

pub struct Strings<'a> {
    allocator: &'a Allocator,
    atoms: FxHashMap<&'a str, Atom>,
    entries: Vec<(&'a str, Option<StringIndex>)>,
    ill_formed: FxHashMap<Vec<u16>, StringIndex>,
    stand_ins: Option<StandIns>,
    pub table: Vec<Text>,
}

impl<'a> Strings<'a> {
    pub fn new(allocator: &'a Allocator, stand_ins: Option<StandIns>) -> Self {
        let mut strings = Self {
            allocator,
            atoms: FxHashMap::with_capacity_and_hasher(64, Default::default()),
            entries: Vec::with_capacity(64),
            ill_formed: FxHashMap::default(),
            stand_ins,
            table: Vec::new(),
        };
        for text in Atom::KNOWN {
            strings.atom(text);
        }
        strings
    }

    pub fn atom(&mut self, text: &'a str) -> Atom {
        *self.atoms.entry(text).or_insert_with(|| {
            self.entries.push((text, None));
            Atom(self.entries.len() as u32 - 1)
        })
    }

    pub fn copied_atom(&mut self, text: &str) -> Atom {
        self.atoms.get(text).copied().unwrap_or_else(|| self.atom(self.allocator.alloc_str(text)))
    }

    pub fn text_atom(&mut self, text: &Text) -> Atom {
        self.copied_atom(&String::from_utf16_lossy(&code_units(text)))
    }

    /// The name of the binding of `#name`.
    pub fn private_atom(&mut self, name: &str) -> Atom {
        self.copied_atom(&["#", name].concat())
    }

    /// The name of the binding that holds the setter of a private accessor.
    pub fn setter_atom(&mut self, private: Atom) -> Atom {
        self.copied_atom(&["%set", self.text(private)].concat())
    }

    pub fn text(&self, atom: Atom) -> &'a str {
        self.entries[atom.0 as usize].0
    }

    pub fn index_of(&mut self, atom: Atom) -> StringIndex {
        let (text, index) = &mut self.entries[atom.0 as usize];
        *index.get_or_insert_with(|| {
            self.table.push(if text.is_ascii() {
                Text::Latin1(text.as_bytes().into())
            } else if text.chars().all(|character| character <= '\u{ff}') {
                Text::Latin1(text.chars().map(|character| character as u8).collect())
            } else {
                Text::Utf16(text.encode_utf16().collect())
            });
            StringIndex(self.table.len() as u32 - 1)
        })
    }

    pub fn index(&mut self, text: &'a str) -> StringIndex {
        let atom = self.atom(text);
        self.index_of(atom)
    }

    pub fn copied_index(&mut self, text: &str) -> StringIndex {
        let atom = self.copied_atom(text);
        self.index_of(atom)
    }

    /// Interns text from a literal. With `escaped`, the parser has written each lone surrogate, and U+FFFD
    /// itself, as U+FFFD and four hex digits.
    pub fn literal(&mut self, text: &'a str, escaped: bool) -> StringIndex {
        if !escaped && self.stand_ins.is_none() {
            return self.index(text);
        }
        let mut units = Vec::with_capacity(text.len());
        let mut characters = text.chars();
        while let Some(character) = characters.next() {
            if escaped && character == char::REPLACEMENT_CHARACTER {
                let digits = characters.by_ref().take(4).filter_map(|digit| digit.to_digit(16));
                units.push(digits.fold(0, |unit, digit| unit << 4 | digit as u16));
            } else if let Some(unit) = self.stand_ins.and_then(|block| block.decode(character)) {
                units.push(unit);
            } else {
                units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
            }
        }
        self.units(units)
    }

    pub fn prefixed(&mut self, prefix: &str, index: StringIndex) -> StringIndex {
        if prefix.is_empty() {
            return index;
        }
        self.units(prefix.encode_utf16().chain(self.code_units(index)).collect())
    }

    pub fn code_units(&self, index: StringIndex) -> Vec<u16> {
        code_units(&self.table[index.0 as usize])
    }

    /// The array index that the string spells, if it spells one.
    pub fn array_index(&self, index: StringIndex) -> Option<u32> {
        let Text::Latin1(bytes) = &self.table[index.0 as usize] else { return None };
        match **bytes {
            [b'0'] => Some(0),
            [b'1'..=b'9', ..] => str::from_utf8(bytes).ok()?.parse().ok().filter(|&value| value != u32::MAX),
            _ => None,
        }
    }

    fn units(&mut self, units: Vec<u16>) -> StringIndex {
        if let Ok(text) = String::from_utf16(&units) {
            return self.copied_index(&text);
        }
        *self.ill_formed.entry(units).or_insert_with_key(|units| {
            self.table.push(Text::Utf16(units.as_slice().into()));
            StringIndex(self.table.len() as u32 - 1)
        })
    }
}

fn code_units(text: &Text) -> Vec<u16> {
    match text {
        Text::Latin1(bytes) => bytes.iter().map(|&byte| byte.into()).collect(),
        Text::Utf16(units) => units.to_vec(),
    }
}
