//! A flat pass over a pattern that finds its groups and bounds its nesting before anything recurses.

use std::collections::BTreeMap;

use smallvec::{SmallVec, smallvec};

use super::Cursor;
use crate::{Flags, GroupName, MAX_GROUPS, MAX_NESTING, MAX_PATTERN_LENGTH, SyntaxError};

#[derive(Default)]
pub struct Groups {
    /// The number of capturing groups.
    pub count: u32,
    pub names: Vec<GroupName>,
    /// Whether it has only plain characters, anchors, alternatives and balanced groups, as a list of words does.
    pub is_plain: bool,
    name_indices: BTreeMap<String, usize>,
}

/// A disjunction that is still open, described by how many capturing groups came before two points in it.
struct Level {
    at_start: u32,
    at_last_bar: u32,
}

impl Groups {
    pub fn named(&self, name: &str) -> &[u32] {
        self.name_indices.get(name).map_or(&[], |&index| &self.names[index].groups)
    }

    /// Names the newest group.
    fn add_name(&mut self, name: String, levels: &[Level]) -> Result<(), SyntaxError> {
        if let Some(&previous) = self.named(&name).last()
            && !levels.iter().any(|level| level.at_start < previous && previous <= level.at_last_bar)
        {
            return Err(SyntaxError::malformed(format!("Two groups named `{name}` could both match")));
        }
        let index = *self.name_indices.entry(name.clone()).or_insert(self.names.len());
        if index == self.names.len() {
            self.names.push(GroupName { name, groups: Vec::new() });
        }
        self.names[index].groups.push(self.count);
        Ok(())
    }
}

pub fn survey(pattern: &[u16], flags: Flags) -> Result<Groups, SyntaxError> {
    if pattern.len() > MAX_PATTERN_LENGTH {
        return Err(SyntaxError::TooLarge);
    }
    let mut groups = Groups { is_plain: true, ..Groups::default() };
    let mut levels: SmallVec<[Level; 16]> = smallvec![Level { at_start: 0, at_last_bar: 0 }];
    let mut class_depth = 0;
    let mut cursor = Cursor(pattern);
    while let Some(byte) = cursor.next_special() {
        groups.is_plain &= matches!(byte, b'(' | b'|') || (byte == b')' && levels.len() > 1);
        match byte {
            b'\\' => _ = cursor.next(),
            b'[' if class_depth == 0 || flags.contains(Flags::UNICODE_SETS) => class_depth += 1,
            b']' if class_depth > 0 => class_depth -= 1,
            _ if class_depth > 0 => {}
            b'(' => {
                if cursor.eat_name_opening() {
                    (groups.count, groups.is_plain) = (groups.count + 1, false);
                    groups.add_name(cursor.group_name()?, &levels)?;
                } else if !cursor.eat("?:") && cursor.peek_ascii() != Some(b'?') {
                    groups.count += 1;
                }
                if groups.count as usize > MAX_GROUPS {
                    return Err(SyntaxError::TooManyGroups);
                }
                levels.push(Level { at_start: groups.count, at_last_bar: groups.count });
            }
            b')' if levels.len() > 1 => _ = levels.pop(),
            b'|' => {
                if let Some(level) = levels.last_mut() {
                    level.at_last_bar = groups.count;
                }
            }
            _ => {}
        }
        if levels.len() - 1 + class_depth > MAX_NESTING {
            return Err(SyntaxError::TooDeep);
        }
    }
    groups.is_plain &= levels.len() == 1;
    Ok(groups)
}
