//! The characters with a Unicode property.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, Script, WhiteSpace};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, PropertyParser};

use crate::charset::CharSet;

/// The members of `\p{name=value}` or `\p{name}`, or `None` if ECMAScript has no such property.
pub fn property(name: &str, value: Option<&str>) -> Option<CharSet> {
    Some(match (name, value) {
        ("General_Category" | "gc", Some(value)) => {
            category(PropertyParser::<GeneralCategoryGroup>::new().get_strict(value)?)
        }
        ("Script" | "sc", Some(value)) => {
            CodePointMapData::<Script>::new().iter_ranges_for_value(script(value)?).collect()
        }
        ("Script_Extensions" | "scx", Some(value)) => {
            ScriptWithExtensions::new().get_script_extensions_ranges(script(value)?).collect()
        }
        (_, Some(_)) => return None,
        ("Any", None) => CharSet::everything(),
        ("ASCII", None) => CharSet::of(&[(0, 0x7F)]),
        ("Assigned", None) => category(GeneralCategoryGroup::Unassigned).complement(),
        ("space", None) => CodePointSetData::new::<WhiteSpace>().iter_ranges().collect(),
        (_, None) => CodePointSetData::new_for_ecma262(name.as_bytes())?.iter_ranges().collect(),
    })
}

fn category(group: GeneralCategoryGroup) -> CharSet {
    // Walking ICU4X's trie is slow, and some libraries name a category in dozens of patterns.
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
