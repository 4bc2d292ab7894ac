//! The properties of strings, all of which are sets of emoji.
//!
//! ICU4X has only `Basic_Emoji`. The other sequences are in `emoji_sequences.txt`, one a line. A test keeps
//! that file equal to the list in the `emojis` crate, whose own tables would need relocating at every start.

use icu_properties::EmojiSetData;
use icu_properties::props::BasicEmoji;

const SEQUENCES: &str = include_str!("emoji_sequences.txt");

/// The members of `\p{name}`, or `None` if there is no such property of strings.
pub fn property_of_strings(name: &str) -> Option<Vec<Vec<u32>>> {
    let code_points = |text: &str| text.chars().map(u32::from).collect();
    let everything = name == "RGI_Emoji";
    let sequences =
        SEQUENCES.lines().filter(|sequence| everything || sequence_property(sequence) == Some(name));
    let mut members: Vec<Vec<u32>> = sequences.map(code_points).collect();
    if everything || name == "Basic_Emoji" {
        let data = EmojiSetData::new::<BasicEmoji>().static_to_owned();
        let basic = data.to_code_point_inversion_list_string_list();
        members.extend(basic.code_points().iter_chars().map(|character| vec![character.into()]));
        members.extend(basic.strings().iter().map(code_points));
    }
    (!members.is_empty()).then_some(members)
}

/// The property that an emoji has by its form, unless it is a basic one.
fn sequence_property(emoji: &str) -> Option<&'static str> {
    if emoji.contains('\u{200D}') {
        return Some("RGI_Emoji_ZWJ_Sequence");
    }
    match emoji.chars().skip(1).last()? {
        '\u{20E3}' => Some("Emoji_Keycap_Sequence"),
        '\u{1F1E6}'..='\u{1F1FF}' => Some("RGI_Emoji_Flag_Sequence"),
        '\u{1F3FB}'..='\u{1F3FF}' => Some("RGI_Emoji_Modifier_Sequence"),
        '\u{E007F}' => Some("RGI_Emoji_Tag_Sequence"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// Run with `UPDATE_EMOJI=1` to rewrite the file after a Unicode upgrade.
    #[test]
    fn the_sequence_file_is_current() {
        let all = emojis::iter().flat_map(|emoji| emoji.skin_tones().into_iter().flatten().chain([emoji]));
        let sequences: BTreeSet<&str> =
            all.map(emojis::Emoji::as_str).filter(|text| sequence_property(text).is_some()).collect();
        if std::env::var_os("UPDATE_EMOJI").is_some() {
            let text: String = sequences.iter().flat_map(|sequence| [sequence, "\n"]).collect();
            std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/unicode/emoji_sequences.txt"), text)
                .unwrap();
        } else {
            assert!(SEQUENCES.lines().eq(sequences), "emoji_sequences.txt is stale");
        }
    }
}
