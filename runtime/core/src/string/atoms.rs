//! The table of interned strings, and the conversions between strings and keys.

use std::cell::RefCell;
use std::fmt;
use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;
use gbc_heap::{Collection, Heap, Reference, Tracer};
use hashbrown::HashTable;

use crate::{Chars, JsString, Key, Value, Vm};

/// Holds its strings weakly.
pub(crate) struct Atoms {
    table: RefCell<HashTable<(u32, JsString)>>,
    /// The entries that a minor collection may have to remove.
    young: RefCell<Vec<(u32, JsString)>>,
    /// Seeded, so that a client cannot choose keys that collide.
    hasher: RandomState,
}

/// The table takes its buckets from the low bits and its tags from the high ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash) * 0x1_0000_0001
}

impl Atoms {
    pub fn new() -> Self {
        Self {
            table: HashTable::with_capacity(800).into(),
            young: RefCell::default(),
            hasher: RandomState::default(),
        }
    }

    /// Never zero, and the same for both widths.
    #[inline]
    pub fn hash(&self, chars: Chars) -> u32 {
        let mut hasher = self.hasher.build_hasher();
        match chars {
            Chars::Latin1(units) => hasher.write(units),
            Chars::Utf16(units) if chars.fits_latin1() => {
                hasher.write(&units.iter().map(|&unit| unit as u8).collect::<smallvec::SmallVec<[u8; 64]>>());
            }
            Chars::Utf16(units) => std::hash::Hash::hash_slice(units, &mut hasher),
        }
        (hasher.finish() as u32).max(1)
    }

    #[inline]
    fn find(&self, hash: u32, chars: Chars) -> Option<JsString> {
        self.table
            .borrow()
            .find(spread(hash), |&(known, atom)| known == hash && atom.chars() == chars)
            .map(|entry| entry.1)
    }

    fn insert(&self, hash: u32, string: JsString) -> JsString {
        string.mark_interned(hash, string.chars().to_index().is_some());
        self.table.borrow_mut().insert_unique(spread(hash), (hash, string), |entry| spread(entry.0));
        self.young.borrow_mut().push((hash, string));
        string
    }

    #[inline]
    pub fn intern(&self, heap: &Heap, chars: Chars) -> JsString {
        let hash = self.hash(chars);
        self.find(hash, chars).unwrap_or_else(|| self.insert(hash, chars.to_cell(heap)))
    }

    pub fn count(&self, tracer: &mut Tracer) {
        tracer.count_entries::<(u32, JsString)>(self.table.borrow().len());
    }

    pub fn forget_dead(&self, tracer: &Tracer) {
        let (mut table, mut young) = (self.table.borrow_mut(), self.young.borrow_mut());
        if tracer.collection() == Collection::Full {
            table.retain(|(_, atom)| tracer.is_marked(atom.0));
        } else {
            for &(hash, dead) in young.iter().filter(|(_, atom)| !tracer.is_marked(atom.0)) {
                table
                    .find_entry(spread(hash), |entry| entry.1 == dead)
                    .into_iter()
                    .for_each(|entry| _ = entry.remove());
            }
        }
        young.clear();
    }
}

impl Vm {
    #[inline]
    pub fn intern(&self, chars: Chars) -> JsString {
        self.atoms.intern(self, chars)
    }

    /// The key with this name. [`Vm::names`] has the common ones ready.
    pub fn key(&self, name: &str) -> Key {
        if name.is_ascii() {
            self.key_from(Chars::Latin1(name.as_bytes()))
        } else {
            self.string(name).to_key(self)
        }
    }

    #[inline]
    pub fn key_from(&self, chars: Chars) -> Key {
        chars.to_index().map_or_else(|| Key::from_cell(self.intern(chars).0.erase()), Key::index)
    }

    /// The key of any integer index, including those beyond the last array index.
    #[inline]
    pub fn integer_key(&self, index: u64) -> Key {
        if index <= Key::MAX_INDEX.into() {
            Key::index(index as u32)
        } else {
            self.key(itoa::Buffer::new().format(index))
        }
    }
}

impl JsString {
    #[inline]
    pub fn interned(self, vm: &Vm) -> Self {
        self.known_atom().unwrap_or_else(|| self.intern_slowly(vm))
    }

    #[inline(never)]
    fn intern_slowly(self, vm: &Vm) -> Self {
        let hash = self.hash_code(vm);
        let atom = vm.atoms.find(hash, self.chars()).unwrap_or_else(|| {
            let usable = self.owns_its_chars() && !self.is_wide();
            vm.atoms.insert(hash, if usable { self } else { self.chars().to_cell(vm) })
        });
        if atom != self {
            self.forward_to(atom);
        }
        atom
    }

    /// Its key, if that has been found before and is not an index.
    #[inline(always)]
    pub(crate) fn known_name(self) -> Option<Key> {
        self.known_atom().filter(|atom| atom.is_name()).map(|atom| Key::from_cell(atom.0.erase()))
    }

    #[inline]
    pub fn to_key(self, vm: &Vm) -> Key {
        self.known_name().unwrap_or_else(|| {
            self.chars().to_index().map_or_else(|| Key::from_cell(self.interned(vm).0.erase()), Key::index)
        })
    }
}

impl Key {
    /// A string or a symbol.
    #[inline]
    pub fn to_value(self, vm: &Vm) -> Value {
        match self.cell() {
            Some(cell) => Value::from_cell(cell),
            None => vm.number_to_string(self.as_index().unwrap_or_default().into()).into(),
        }
    }

    #[inline]
    pub fn is_symbol(self) -> bool {
        self.as_symbol().is_some()
    }

    #[inline]
    pub fn is_private(self) -> bool {
        self.as_symbol().is_some_and(crate::Symbol::is_private)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.as_string(), self.as_symbol()) {
            (Some(name), _) => name.fmt(f),
            (_, Some(symbol)) => {
                let description = symbol.description().map(|text| text.to_string()).unwrap_or_default();
                if symbol.is_private() {
                    f.write_str(&description)
                } else {
                    write!(f, "Symbol({description})")
                }
            }
            _ => self.as_index().unwrap_or_default().fmt(f),
        }
    }
}
