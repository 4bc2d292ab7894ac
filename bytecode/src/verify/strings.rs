//! The string table.

use foldhash::{HashSet, HashSetExt};

use super::Extent;
use crate::codec::{Reader, read_text};
use crate::error::require;
use crate::{Defect, Name, StringIndex, TextRef};

#[derive(Clone)]
pub(super) struct Strings<'a> {
    texts: Vec<TextRef<'a>>,
    is_name: Vec<bool>,
    /// For each string, the last group that it joined. Groups find repeats with nothing to clear.
    groups: Vec<u32>,
    /// Each group takes a byte of the artifact, so this cannot overflow.
    group: u32,
}

impl<'a> Strings<'a> {
    /// Also returns the offset of each string.
    pub fn read(input: &mut Reader<'a>, extent: Extent) -> Result<(Self, Vec<u32>), Defect> {
        let count = input.count(1)? as usize;
        let mut offsets = Vec::with_capacity(count);
        let mut texts = Vec::with_capacity(count);
        let mut is_name = Vec::with_capacity(count);
        for _ in 0..count {
            offsets.push(extent.offset(input));
            let text = read_text(input)?;
            if let TextRef::Utf16(_) = text {
                require(text.code_units().any(|unit| unit > 0xff), Defect::WideString)?;
            }
            is_name.push(!text.is_array_index());
            texts.push(text);
        }
        // The hash is seeded at random, so a file cannot be built to collide.
        let mut seen = HashSet::with_capacity(count);
        require(texts.iter().all(|text| seen.insert(text)), Defect::DuplicateString)?;
        Ok((Self { texts, is_name, groups: vec![0; count], group: 0 }, offsets))
    }

    pub fn text(&self, index: StringIndex) -> Result<TextRef<'a>, Defect> {
        self.texts.get(index.0 as usize).copied().ok_or(Defect::StringIndex)
    }

    #[inline]
    pub fn check_index(&self, index: StringIndex) -> Result<(), Defect> {
        require((index.0 as usize) < self.texts.len(), Defect::StringIndex)
    }

    #[inline]
    pub fn check_optional(&self, index: Option<StringIndex>) -> Result<(), Defect> {
        index.map_or(Ok(()), |index| self.check_index(index))
    }

    #[inline]
    pub fn check_name(&self, name: Name) -> Result<(), Defect> {
        require(*self.is_name.get(name.0 as usize).ok_or(Defect::StringIndex)?, Defect::NameIsArrayIndex)
    }

    /// Starts a group of strings that must be distinct.
    #[inline]
    pub fn start_group(&mut self) {
        self.group += 1;
    }

    /// Fails with `repeated` if the string is in the current group already.
    #[inline]
    pub fn join_group(&mut self, index: StringIndex, repeated: Defect) -> Result<(), Defect> {
        let group = self.groups.get_mut(index.0 as usize).ok_or(Defect::StringIndex)?;
        require(std::mem::replace(group, self.group) != self.group, repeated)
    }
}
