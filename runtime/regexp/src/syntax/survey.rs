//! A flat pass over a pattern that finds its groups and bounds its nesting before anything recurses.

use std::collections::BTreeMap;

use smallvec::{SmallVec, smallvec};

use super::Cursor;
use crate::{Flags, GroupName, MAX_GROUPS, MAX_NESTING, SyntaxError};

#[derive(Default)]
pub struct Groups {
    /// The number of capturing groups.
    pub count: u32,
    pub names: Vec<GroupName>,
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
    let mut groups = Groups::default();
    let mut levels: SmallVec<[Level; 16]> = smallvec![Level { at_start: 0, at_last_bar: 0 }];
    let mut class_depth = 0;
    let mut cursor = Cursor(pattern);
    while let Some(unit) = cursor.next() {
        match u8::try_from(unit).unwrap_or(0) {
            b'\\' => _ = cursor.next(),
            b'[' if class_depth == 0 || flags.contains(Flags::UNICODE_SETS) => class_depth += 1,
            b']' if class_depth > 0 => class_depth -= 1,
            _ if class_depth > 0 => {}
            b'(' => {
                if cursor.eat_name_opening() {
                    groups.count += 1;
                    groups.add_name(cursor.group_name()?, &levels)?;
                } else if !cursor.eat("?") {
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
    Ok(groups)
}
