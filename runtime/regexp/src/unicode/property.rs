//! The characters with a Unicode property.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, Script, WhiteSpace};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, CodePointSetDataBorrowed, PropertyParser};

use crate::charset::CharSet;

/// How many expanded properties a thread keeps. Some libraries name the same few in dozens of patterns.
const RECENT_PROPERTIES: usize = 16;

pub enum Property {
    UpTo(u32),
    Category(GeneralCategoryGroup),
    Script(Script),
    ScriptExtensions(Script),
    Binary(CodePointSetDataBorrowed<'static>),
}

impl Property {
    /// `\p{name=value}` or `\p{name}`, or `None` if ECMAScript has no such property.
    pub fn named(name: &str, value: Option<&str>) -> Option<Self> {
        Some(match (name, value) {
            ("General_Category" | "gc", Some(value)) => {
                Self::Category(PropertyParser::<GeneralCategoryGroup>::new().get_strict(value)?)
            }
            ("Script" | "sc", Some(value)) => Self::Script(script(value)?),
            ("Script_Extensions" | "scx", Some(value)) => Self::ScriptExtensions(script(value)?),
            (_, Some(_)) => return None,
            ("Any", None) => Self::UpTo(char::MAX.into()),
            ("ASCII", None) => Self::UpTo(0x7F),
            ("Assigned", None) => Self::Category(GeneralCategoryGroup::Unassigned.complement()),
            ("space", None) => Self::Binary(CodePointSetData::new::<WhiteSpace>()),
            (_, None) => Self::Binary(CodePointSetData::new_for_ecma262(name.as_bytes())?),
        })
    }

    fn members(self) -> CharSet {
        match self {
            Self::UpTo(last) => CharSet::of(&[(0, last)]),
            Self::Category(group) => category(group),
            Self::Script(script) => CodePointMapData::<Script>::new().iter_ranges_for_value(script).collect(),
            Self::ScriptExtensions(script) => {
                ScriptWithExtensions::new().get_script_extensions_ranges(script).collect()
            }
            Self::Binary(set) => set.iter_ranges().collect(),
        }
    }
}

/// The members of the [`Property`] that is so named.
pub fn property(name: &str, value: Option<&str>) -> Option<CharSet> {
    thread_local! {
        static RECENT: RefCell<VecDeque<(String, Option<String>, CharSet)>> = RefCell::default();
    }
    RECENT.with_borrow_mut(|recent| {
        if let Some(known) = recent.iter().find(|known| known.0 == name && known.1.as_deref() == value) {
            return Some(CharSet::of_ordered(known.2.ranges()));
        }
        let members = Property::named(name, value)?.members();
        recent.truncate(RECENT_PROPERTIES - 1);
        recent.push_front((name.into(), value.map(String::from), members.clone()));
        Some(members)
    })
}

fn category(group: GeneralCategoryGroup) -> CharSet {
    // Walking ICU4X's trie is slow.
    static RANGES: LazyLock<Vec<(RangeInclusive<u32>, GeneralCategory)>> = LazyLock::new(|| {
        CodePointMapData::<GeneralCategory>::new().iter_ranges().map(|run| (run.range, run.value)).collect()
    });
    RANGES.iter().filter(|(_, category)| group.contains(*category)).map(|(range, _)| range.clone()).collect()
}

fn script(name: &str) -> Option<Script> {
    // No character has this script, and ECMAScript leaves it out.
    PropertyParser::<Script>::new()
        .get_strict(name)
        .filter(|_| !matches!(name, "Hrkt" | "Katakana_Or_Hiragana"))
}
