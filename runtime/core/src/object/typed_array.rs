//! Array buffers, and the elements and internal methods of typed arrays.

use std::cell::Cell;

use half::f16;

use super::ordinary::push_indexes;
use crate::*;

traced! {
    /// The internal slots of an ArrayBuffer or SharedArrayBuffer.
    pub struct ArrayBuffer {
        /// `None` once detached. A resizable buffer may have more bytes than its length.
        bytes: Field<Option<Bytes>>,
        length: Cell<usize>,
        pub max_length: Option<usize>,
        pub is_shared: bool,
    }
}
impl ObjectData for ArrayBuffer {}

impl ArrayBuffer {
    pub const MAX_LENGTH: usize = u32::MAX as usize;

    /// Zeroed. Throws a RangeError if there is no room.
    pub fn new(vm: &Vm, length: usize, max_length: Option<usize>, is_shared: bool) -> Completion<Self> {
        if max_length.is_some_and(|max| max > Self::MAX_LENGTH) {
            return Err(vm.range_error("Invalid array buffer max length"));
        }
        Ok(Self {
            bytes: Field::new(Some(Self::allocate(vm, length)?)),
            length: length.into(),
            max_length,
            is_shared,
        })
    }

    fn allocate(vm: &Vm, length: usize) -> Completion<Bytes> {
        let length = u32::try_from(length).map_err(|_| vm.range_error("Array buffer allocation failed"))?;
        vm.reserve_memory(length as usize)?;
        Ok(Bytes::zeroed(vm, length))
    }

    #[inline(always)]
    pub fn bytes(&self) -> Option<Bytes> {
        self.bytes.get()
    }

    #[inline(always)]
    pub fn byte_length(&self) -> usize {
        self.length.get()
    }

    #[inline(always)]
    pub fn is_detached(&self) -> bool {
        self.bytes().is_none()
    }

    pub fn detach(&self, vm: &Vm) {
        self.bytes.set(None);
        self.length.set(0);
        vm.break_protector(Protector::Buffers);
    }

    /// Panics unless the buffer is resizable to `length` and not detached.
    pub fn resize(&self, vm: &Vm, length: usize) -> Completion<()> {
        let (max, old) =
            self.max_length.filter(|&max| length <= max).zip(self.bytes()).expect("a valid resize");
        if length > old.cells().len() {
            let new = Self::allocate(vm, length.max(old.cells().len() * 2).min(max))?;
            new.copy_from(0, old, 0..self.byte_length());
            self.bytes.set(Some(new));
        } else {
            old.cells()[length.min(self.byte_length())..self.byte_length()]
                .iter()
                .for_each(|byte| byte.set(0));
        }
        self.length.set(length);
        Ok(())
    }
}

impl Kind {
    /// `RawBytesToNumeric`, for the little-endian element of this typed-array kind in the low bits.
    #[inline(always)]
    pub fn decode_element(self, vm: &Vm, bits: u64) -> Value {
        match self {
            Kind::Int8Array => Value::int((bits as i8).into()),
            Kind::Int16Array => Value::int((bits as i16).into()),
            Kind::Int32Array => Value::int(bits as i32),
            Kind::Float16Array | Kind::Float32Array | Kind::Float64Array => {
                Value::number(self.decode_number(bits))
            }
            Kind::BigInt64Array => BigInt::from_i64(vm, bits as i64).into(),
            Kind::BigUint64Array => BigInt::from_limbs(vm, false, &[bits]).into(),
            _ => bits.into(),
        }
    }

    /// Converts any value, which may run script, and gives `NumericToRawBytes` in the low bits.
    #[inline(always)]
    pub fn encode_element(self, vm: &Vm, value: Value) -> Completion<u64> {
        Ok(match self {
            Kind::BigInt64Array | Kind::BigUint64Array => value.to_bigint(vm)?.to_u64_wrapping(),
            Kind::Uint8ClampedArray | Kind::Float16Array | Kind::Float32Array | Kind::Float64Array => {
                self.encode_number(value.to_number(vm)?)
            }
            _ => value.to_int32(vm)? as u64,
        })
    }

    /// [`Self::decode_element`] as a double, for a kind that holds numbers.
    #[inline(always)]
    pub fn decode_number(self, bits: u64) -> f64 {
        match self {
            Kind::Int8Array => (bits as i8).into(),
            Kind::Int16Array => (bits as i16).into(),
            Kind::Int32Array => (bits as i32).into(),
            Kind::Float16Array => f16::from_bits(bits as u16).to_f64(),
            Kind::Float32Array => f32::from_bits(bits as u32).into(),
            Kind::Float64Array => f64::from_bits(bits),
            _ => (bits as u32).into(),
        }
    }

    /// [`Self::encode_element`] of a double, for a kind that holds numbers.
    #[inline(always)]
    pub fn encode_number(self, number: f64) -> u64 {
        match self {
            Kind::Uint8ClampedArray => (number.round_ties_even() as u8).into(),
            Kind::Float16Array => round_to_f16(number).into(),
            Kind::Float32Array => (number as f32).to_bits().into(),
            Kind::Float64Array => number.to_bits(),
            _ => to_int32(number) as u64,
        }
    }
}

/// Rounds once: by way of a float that is rounded to odd, which keeps a tie from appearing.
fn round_to_f16(number: f64) -> u16 {
    let nearest = number as f32;
    let is_inexact = nearest.is_finite() && f64::from(nearest) != number;
    let toward_zero = nearest.to_bits() - u32::from(is_inexact && f64::from(nearest).abs() > number.abs());
    f16::from_f32(f32::from_bits(toward_zero | u32::from(is_inexact))).to_bits()
}

impl Vm {
    /// A typed array of `kind`. The view must fit, unless the buffer is resizable.
    pub fn new_typed_array(
        &self,
        kind: Kind,
        prototype: Object,
        buffer: Data<ArrayBuffer>,
        byte_offset: usize,
        length: Option<usize>,
    ) -> Data<TypedArray> {
        self.new_exotic(
            Some(prototype),
            kind,
            TypedArray::new(buffer, kind.element_size(), byte_offset, length),
        )
    }
}

impl Data<TypedArray> {
    #[inline(always)]
    pub fn kind(self) -> Kind {
        self.object().kind()
    }

    /// `TypedArrayLength`, or `None` when it is detached or out of bounds.
    #[inline]
    pub fn length(self) -> Option<usize> {
        let room =
            self.buffer.byte_length().checked_sub(self.byte_offset).filter(|_| !self.buffer.is_detached())?;
        let room = room >> self.kind().element_size().trailing_zeros();
        Some(self.fixed_length.unwrap_or(room)).filter(|&length| length <= room)
    }

    /// The bytes that hold element `index`, and its offset in them.
    fn locate(self, index: usize) -> Option<(Bytes, usize)> {
        self.buffer
            .bytes()
            .zip((index < self.length()?).then(|| self.byte_offset + index * self.kind().element_size()))
    }

    /// An element of an array of small integers, if it can be reached directly.
    #[inline(always)]
    pub fn get_integer(self, vm: &Vm, index: u32) -> Option<Value> {
        macro_rules! read {
            ($($kind:ident: $bits:ty),*) => {
                match self.kind() {
                    $(Kind::$kind => Kind::$kind.decode_element(vm, <$bits>::from_le_bytes(self.direct_element(index)?.get()).into()),)*
                    _ => return None,
                }
            };
        }
        Some(
            read!(Int8Array: u8, Uint8Array: u8, Int16Array: u16, Uint16Array: u16, Int32Array: u32, Uint32Array: u32),
        )
    }

    #[inline(always)]
    pub fn set_integer(self, index: u32, int: i32) -> Option<()> {
        match self.kind() {
            Kind::Int8Array | Kind::Uint8Array => self.direct_element(index)?.set([int as u8]),
            Kind::Int16Array | Kind::Uint16Array => {
                self.direct_element(index)?.set((int as u16).to_le_bytes())
            }
            Kind::Int32Array | Kind::Uint32Array => self.direct_element(index)?.set(int.to_le_bytes()),
            _ => return None,
        }
        Some(())
    }

    /// `TypedArrayGetElement`, or `None` for an invalid index.
    #[inline(always)]
    pub fn get_element(self, vm: &Vm, index: usize) -> Option<Value> {
        let bits = match self.kind().element_size() {
            1 => self.load::<1>(index),
            2 => self.load::<2>(index),
            4 => self.load::<4>(index),
            _ => self.load::<8>(index),
        };
        bits.map(|bits| self.kind().decode_element(vm, bits))
    }

    #[inline(always)]
    fn load<const N: usize>(self, index: usize) -> Option<u64> {
        let bytes: [u8; N] = match self.direct_element(u32::try_from(index).ok()?) {
            Some(element) => element.get(),
            None => self.locate(index).map(|(bytes, offset)| bytes.read(offset))?,
        };
        let mut wide = [0; 8];
        wide[..N].copy_from_slice(&bytes);
        Some(u64::from_le_bytes(wide))
    }

    /// `TypedArraySetElement`: converts `value`, then stores it if the index is valid.
    #[inline(always)]
    pub fn set_element(self, vm: &Vm, index: usize, value: Value) -> Completion<()> {
        let bits = self.kind().encode_element(vm, value)?;
        match self.kind().element_size() {
            1 => self.store::<1>(index, bits),
            2 => self.store::<2>(index, bits),
            4 => self.store::<4>(index, bits),
            _ => self.store::<8>(index, bits),
        }
        Ok(())
    }

    #[inline(always)]
    fn store<const N: usize>(self, index: usize, bits: u64) {
        let low: [u8; N] = std::array::from_fn(|byte| bits.to_le_bytes()[byte]);
        match u32::try_from(index).ok().and_then(|index| self.direct_element(index)) {
            Some(element) => element.set(low),
            None => self.locate(index).into_iter().for_each(|(bytes, offset)| bytes.write(offset, &low)),
        }
    }
}

/// `CanonicalNumericIndexString` gives a number.
pub(super) fn is_numeric_key(vm: &Vm, key: Key) -> bool {
    let Some(name) = key.as_string() else { return key.as_index().is_some() };
    let may_be_number =
        name.chars().get(0).is_some_and(|first| matches!(first as u8, b'0'..=b'9' | b'-' | b'I' | b'N'));
    may_be_number && (name.chars() == "-0" || vm.number_to_string(parse_number(name.chars())).equals(name))
}

impl ObjectData for TypedArray {
    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

/// The array and the index that `key` names. A numeric key that is no index gives one that is never valid.
fn element(object: Object, key: Key) -> (Data<TypedArray>, usize) {
    (
        object.as_typed_array().expect("these are a typed array's methods"),
        key.as_index().map_or(usize::MAX, |index| index as usize),
    )
}

fn is_valid(object: Object, key: Key) -> bool {
    let (array, index) = element(object, key);
    array.locate(index).is_some()
}

impl Exotic for TypedArray {
    fn prevent_extensions(&self, vm: &Vm, object: Object) -> Completion<bool> {
        let is_fixed =
            self.fixed_length.is_some() && (self.buffer.max_length.is_none() || self.buffer.is_shared);
        if is_fixed {
            object.ordinary_restrict(vm, Integrity::NotExtensible);
        }
        Ok(is_fixed)
    }

    fn get_own_property(&self, vm: &Vm, object: Object, key: Key) -> Completion<Option<Property>> {
        let (array, index) = element(object, key);
        Ok(array.get_element(vm, index).map(|value| Property::data(value, Attributes::PLAIN)))
    }

    fn define_own_property(
        &self,
        vm: &Vm,
        object: Object,
        key: Key,
        descriptor: &Descriptor,
    ) -> Completion<bool> {
        let restricts =
            [descriptor.configurable, descriptor.enumerable, descriptor.writable].contains(&Some(false));
        if !is_valid(object, key) || restricts || descriptor.is_accessor() {
            return Ok(false);
        }
        let (array, index) = element(object, key);
        descriptor.value.map_or(Ok(()), |value| array.set_element(vm, index, value)).map(|()| true)
    }

    fn has_property(&self, _: &Vm, object: Object, key: Key) -> Completion<bool> {
        Ok(is_valid(object, key))
    }

    fn get(&self, vm: &Vm, object: Object, key: Key, _: Value) -> Completion {
        let (array, index) = element(object, key);
        Ok(array.get_element(vm, index).unwrap_or_default())
    }

    fn set(&self, vm: &Vm, object: Object, key: Key, value: Value, receiver: Value) -> Completion<bool> {
        if receiver == object.into() {
            let (array, index) = element(object, key);
            return array.set_element(vm, index, value).map(|()| true);
        }
        self.get_own_property(vm, object, key)?
            .map_or(Ok(true), |own| set_found(vm, Some(own), key, value, receiver))
    }

    fn delete(&self, _: &Vm, object: Object, key: Key) -> Completion<bool> {
        Ok(!is_valid(object, key))
    }

    fn own_keys(&self, vm: &Vm, object: Object, keys: List<Key>) -> Completion<()> {
        let length = object.as_typed_array().and_then(Data::length).unwrap_or(0);
        vm.reserve_elements(length as u64)?;
        push_indexes(vm, keys, 0..length as u32)?;
        object.ordinary_own_keys(vm, keys)
    }
}
