//! Loops over many elements, compiled for each size or kind of element.

use std::ops::Range;

use gbc_core::*;

use super::View;
use crate::binary::store_bits;
use crate::support::pace::{find_in_pieces, in_pieces};

/// Evaluates `$body` with `$T` as the unsigned integer of `$size` bytes.
macro_rules! with_size {
    ($size:expr, $T:ident => $body:expr) => {
        with_size!($size, $T => $body; 1 u8, 2 u16, 4 u32, _ u64)
    };
    ($size:expr, $T:ident => $body:expr; $($pattern:tt $type:ty),*) => {
        match $size {
            $($pattern => {
                type $T = $type;
                $body
            })*
        }
    };
}

/// Evaluates `$body` with `$KIND` as a constant, if the kind is a usual one that holds numbers.
macro_rules! with_kind {
    ($kind:expr, $KIND:ident => $body:expr) => {
        with_kind!($kind, $KIND => $body; Uint8Array Int16Array Uint16Array Int32Array Uint32Array Float32Array Float64Array)
    };
    ($kind:expr, $KIND:ident => $body:expr; $($name:ident)*) => {
        match $kind {
            $(Kind::$name => {
                let $KIND = Kind::$name;
                $body
            })*
            $KIND => $body,
        }
    };
}

/// How many elements are converted at a time.
const BATCH: usize = 128;

/// Puts the first and the last `count` elements where reversing all of them would.
#[inline]
fn reverse_ends<T>(elements: &mut [T], count: usize) {
    if count == elements.len() / 2 {
        return elements.reverse();
    }
    let (rest, back) = elements.split_at_mut(elements.len() - count);
    rest.iter_mut().zip(back.iter_mut().rev()).for_each(|(left, right)| std::mem::swap(left, right));
}

impl View {
    #[inline]
    pub fn lend<R>(self, range: Range<usize>, body: impl FnOnce(&mut [u8]) -> R + Send) -> R {
        self.bytes.lend(self.offset(range.start)..self.offset(range.end), body)
    }

    pub(super) fn reverse(self, vm: &Vm) -> Completion<()> {
        in_pieces(vm, 0..self.length / 2, |piece| {
            with_size!(self.kind().element_size(), T => {
                self.lend(piece.start..self.length - piece.start, |bytes| {
                    reverse_ends::<T>(bytemuck::cast_slice_mut(bytes), piece.len());
                });
            });
        })
    }

    /// The first or last element in `range`, which may reach past the end, that is strictly equal to `wanted`.
    pub(super) fn find(self, vm: &Vm, range: Range<usize>, wanted: Value, is_forward: bool) -> Option<usize> {
        let (kind, range) = (self.kind(), range.start..range.end.min(self.length));
        let is_comparable =
            if kind.holds_bigints() { wanted.as_bigint().is_some() } else { wanted.is_number() };
        if !is_comparable || range.is_empty() {
            return None;
        }
        let bits = kind.encode_element(vm, wanted).ok()? & u64::MAX >> (64 - 8 * kind.element_size());
        if !kind.decode_element(vm, bits).strictly_equals(wanted) {
            return None;
        }
        // A float has two zeros.
        let ignores_sign =
            (Kind::Float16Array..=Kind::Float64Array).contains(&kind) && wanted.as_number() == Some(0.0);
        let found = with_size!(kind.element_size(), T => {
            let mask = T::MAX >> u8::from(ignores_sign);
            let is_wanted = move |element: &T| (element ^ bits as T) & mask == 0;
            self.lend(range.clone(), |bytes| match bytemuck::cast_slice::<_, T>(bytes) {
                elements if is_forward => position_by_blocks(elements, is_wanted),
                elements => elements.iter().rposition(is_wanted),
            })
        });
        found.map(|index| range.start + index)
    }

    /// Converts the leading numbers among `count` elements of `source` to those from `start` on, which fit.
    /// Says how many there were.
    pub(super) fn convert_numbers(
        self,
        vm: &Vm,
        start: usize,
        source: Elements,
        count: usize,
    ) -> Completion<usize> {
        let stop = find_in_pieces(vm, 0..count, true, |piece| {
            let end = with_kind!(self.kind(), kind => {
                let numbers = piece.clone().map_while(|index| source.get(index as u32)?.as_number());
                let offsets = (self.offset(start + piece.start)..).step_by(kind.element_size());
                let store = |(number, offset)| store_bits(self.bytes, offset, kind.element_size(), kind.encode_number(number));
                numbers.zip(offsets).map(store).fold(piece.start, |end, ()| end + 1)
            });
            (end < piece.end).then_some(end)
        })?;
        Ok(stop.unwrap_or(count))
    }

    /// Converts all of `source` to the elements from `start` on. Both hold numbers, in different buffers.
    pub(super) fn convert_from(self, vm: &Vm, start: usize, source: Self) -> Completion<()> {
        let (mut numbers, mut raw) = ([0.0; BATCH], [0; 8 * BATCH]);
        for first in (0..source.length).step_by(BATCH) {
            vm.poll()?;
            let numbers = &mut numbers[..BATCH.min(source.length - first)];
            source.bytes.copy_to_slice(
                source.offset(first),
                &mut raw[..numbers.len() * source.kind().element_size()],
            );
            with_kind!(source.kind(), kind => {
                for (number, element) in numbers.iter_mut().zip(raw.chunks_exact(kind.element_size())) {
                    let mut wide = [0; 8];
                    wide[..kind.element_size()].copy_from_slice(element);
                    *number = kind.decode_number(u64::from_le_bytes(wide));
                }
            });
            with_kind!(self.kind(), kind => {
                for (&number, element) in numbers.iter().zip(raw.chunks_exact_mut(kind.element_size())) {
                    element.copy_from_slice(&kind.encode_number(number).to_le_bytes()[..kind.element_size()]);
                }
            });
            self.bytes.write(self.offset(start + first), &raw[..numbers.len() * self.kind().element_size()]);
        }
        Ok(())
    }
}
