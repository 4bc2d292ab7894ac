//! Integers, blobs and tables as bytes.

use super::MAX_TABLE_LENGTH;
use crate::Defect;
use crate::error::require;

#[derive(Default)]
pub(crate) struct Writer {
    pub bytes: Vec<u8>,
}

impl Writer {
    #[inline]
    pub fn byte(&mut self, byte: u8) {
        self.bytes.push(byte);
    }

    pub fn raw(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    #[inline]
    pub fn varint(&mut self, mut value: u32) {
        while value >= 0x80 {
            self.byte(value as u8 | 0x80);
            value >>= 7;
        }
        self.byte(value as u8);
    }

    #[inline]
    pub fn signed(&mut self, value: i32) {
        self.varint(((value << 1) ^ (value >> 31)) as u32);
    }

    /// A number with one bit below it. Like every writer, it saturates to a value that the verifier refuses.
    #[inline]
    pub fn tagged(&mut self, value: u32, bit: bool) {
        self.varint(value.min(u32::MAX >> 1) << 1 | u32::from(bit));
    }

    #[inline]
    pub fn length(&mut self, length: usize) {
        self.varint(u32::try_from(length).unwrap_or(u32::MAX));
    }

    pub fn blob(&mut self, bytes: &[u8]) {
        self.length(bytes.len());
        self.raw(bytes);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub rest: &'a [u8],
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn read<T: Wire>(&mut self) -> Result<T, Defect> {
        T::read(self)
    }

    #[inline(always)]
    pub fn byte(&mut self) -> Result<u8, Defect> {
        self.rest.split_off_first().copied().ok_or(Defect::Truncated)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Defect> {
        let (array, rest) = self.rest.split_first_chunk().ok_or(Defect::Truncated)?;
        self.rest = rest;
        Ok(*array)
    }

    #[inline]
    pub fn take(&mut self, length: u32) -> Result<&'a [u8], Defect> {
        self.rest.split_off(..length as usize).ok_or(Defect::Length)
    }

    /// Only the shortest encoding is accepted, so equal values have equal bytes.
    #[inline(always)]
    pub fn varint(&mut self) -> Result<u32, Defect> {
        let (value, length) = match *self.rest {
            [low @ ..0x80, ..] => (u32::from(low), 1),
            [low, high @ 1..0x80, ..] => (u32::from(low & 0x7f) | u32::from(high) << 7, 2),
            _ => long_varint(self.rest)?,
        };
        self.rest = &self.rest[usize::from(length)..];
        Ok(value)
    }

    #[inline]
    pub fn signed(&mut self) -> Result<i32, Defect> {
        self.varint().map(|zigzag| (zigzag >> 1) as i32 ^ -((zigzag & 1) as i32))
    }

    #[inline(always)]
    pub fn tagged(&mut self) -> Result<(u32, bool), Defect> {
        self.varint().map(|value| (value >> 1, value & 1 == 1))
    }

    #[inline]
    pub fn blob(&mut self) -> Result<&'a [u8], Defect> {
        let length = self.varint()?;
        self.take(length)
    }

    /// The length of a table whose entries take at least `entry_bytes` each, so it is safe to allocate for.
    #[inline]
    pub fn count(&mut self, entry_bytes: usize) -> Result<u32, Defect> {
        let count = self.varint()?;
        require(count as usize <= self.rest.len() / entry_bytes, Defect::TableExpansion)?;
        require(count <= MAX_TABLE_LENGTH, Defect::TableTooLong)?;
        Ok(count)
    }
}

/// Returns the value and its length in bytes.
#[inline(never)]
fn long_varint(bytes: &[u8]) -> Result<(u32, u8), Defect> {
    let mut value = 0u64;
    for index in 0..5u8 {
        let byte = *bytes.get(usize::from(index)).ok_or(Defect::Truncated)?;
        value |= u64::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            require(byte != 0, Defect::Integer)?;
            return Ok((u32::try_from(value).map_err(|_| Defect::Integer)?, index + 1));
        }
    }
    Err(Defect::Integer)
}

/// A value whose encoding does not depend on where it is.
pub(crate) trait Wire: Sized {
    /// The length of the shortest encoding.
    const MIN_BYTES: usize = 1;

    fn write(&self, out: &mut Writer);
    fn read(input: &mut Reader) -> Result<Self, Defect>;
}

impl Wire for u8 {
    fn write(&self, out: &mut Writer) {
        out.byte(*self);
    }

    #[inline]
    fn read(input: &mut Reader) -> Result<Self, Defect> {
        input.byte()
    }
}

impl Wire for u32 {
    fn write(&self, out: &mut Writer) {
        out.varint(*self);
    }

    #[inline]
    fn read(input: &mut Reader) -> Result<Self, Defect> {
        input.varint()
    }
}

impl Wire for bool {
    fn write(&self, out: &mut Writer) {
        out.byte(u8::from(*self));
    }

    #[inline]
    fn read(input: &mut Reader) -> Result<Self, Defect> {
        let byte = input.byte()?;
        require(byte <= 1, Defect::Tag).map(|()| byte == 1)
    }
}

impl Wire for Option<u32> {
    fn write(&self, out: &mut Writer) {
        out.varint(self.map_or(0, |index| index.saturating_add(1)));
    }

    #[inline]
    fn read(input: &mut Reader) -> Result<Self, Defect> {
        Ok(input.varint()?.checked_sub(1))
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    const MIN_BYTES: usize = A::MIN_BYTES + B::MIN_BYTES;

    fn write(&self, out: &mut Writer) {
        self.0.write(out);
        self.1.write(out);
    }

    #[inline]
    fn read(input: &mut Reader) -> Result<Self, Defect> {
        Ok((input.read()?, input.read()?))
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn write(&self, out: &mut Writer) {
        out.length(self.len());
        self.iter().for_each(|entry| entry.write(out));
    }

    fn read(input: &mut Reader) -> Result<Self, Defect> {
        let count = input.count(T::MIN_BYTES)?;
        let mut table = Vec::with_capacity(count as usize);
        for _ in 0..count {
            table.push(input.read()?);
        }
        Ok(table)
    }
}
