//! Type conversions.

use gbc_bytecode::TypeName;

use crate::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    Default,
    Number,
    String,
}

/// `ToInt32` of a number.
#[inline]
pub fn to_int32(number: f64) -> i32 {
    if number.abs() < 2f64.powi(63) { number as i64 as i32 } else { (number % 2f64.powi(32)) as i64 as i32 }
}

/// `StringToNumber`
pub fn parse_number(chars: Chars) -> f64 {
    if let Some(index) = chars.to_index() {
        return index.into();
    }
    let owned;
    let text = match chars.trim_start().trim_end() {
        Chars::Latin1(bytes) => str::from_utf8(bytes).unwrap_or("?"),
        wide => {
            owned = wide.to_string();
            &owned
        }
    };
    if let Some((radix, digits)) = crate::bigint::radix_prefix(text) {
        return crate::bigint::parse_digits(digits, radix)
            .map_or(f64::NAN, |limbs| crate::bigint::magnitude_to_f64(&limbs));
    }
    match text {
        "" => 0.0,
        "Infinity" | "+Infinity" => f64::INFINITY,
        "-Infinity" => f64::NEG_INFINITY,
        // Rust would also take "inf" and "nan".
        _ if text.ends_with(|last: char| last.is_ascii_digit() || last == '.') => {
            text.parse().unwrap_or(f64::NAN)
        }
        _ => f64::NAN,
    }
}

impl Vm {
    /// `Number::toString` in radix 10.
    pub fn number_to_string(&self, number: f64) -> JsString {
        match Value::number(number).as_int() {
            Some(int) => self.string_from(Chars::Latin1(itoa::Buffer::new().format(int).as_bytes())),
            None => self.string_from(Chars::Latin1(ryu_js::Buffer::new().format(number).as_bytes())),
        }
    }

    /// The string that `typeof` gives.
    #[inline]
    pub fn type_name(&self, name: TypeName) -> Value {
        let Names { undefined, object, boolean, number, string, symbol, bigint, function, .. } = &self.names;
        [undefined, object, boolean, number, string, symbol, bigint, function][name as usize].to_value(self)
    }
}

impl Value {
    /// The key that a symbol or an interned string is.
    #[inline]
    pub fn as_key(self, vm: &Vm) -> Option<Key> {
        let interned = self.as_string().filter(|string| string.is_interned());
        interned.map(|string| string.to_key(vm)).or_else(|| self.as_symbol().map(Key::from))
    }
    #[inline(always)]
    pub fn type_of(self) -> TypeName {
        match self.as_cell().map(Kind::of) {
            Some(Kind::String) => TypeName::String,
            Some(Kind::Symbol) => TypeName::Symbol,
            Some(Kind::BigInt) => TypeName::BigInt,
            Some(kind) if kind >= Kind::CallableExotic => TypeName::Function,
            Some(_) => TypeName::Object,
            None if self.is_number() => TypeName::Number,
            None if self.as_boolean().is_some() => TypeName::Boolean,
            None if self.is_null() => TypeName::Object,
            None => TypeName::Undefined,
        }
    }

    /// `ToBoolean`
    #[inline(always)]
    pub fn to_boolean(self) -> bool {
        match self.as_cell() {
            Some(cell) if cell.kind >= Kind::FIRST_OBJECT => true,
            Some(_) => {
                !self.as_string().is_some_and(JsString::is_empty)
                    && !self.as_bigint().is_some_and(BigInt::is_zero)
            }
            None if !self.is_number() => self == Self::TRUE,
            None => self.as_number().is_some_and(|number| number.abs() > 0.0),
        }
    }

    /// `ToPrimitive`
    #[inline]
    pub fn to_primitive(self, vm: &Vm, hint: Hint) -> Completion {
        self.as_object().map_or(Ok(self), |object| object.to_primitive(vm, hint))
    }

    /// `ToNumber`
    #[inline(always)]
    pub fn to_number(self, vm: &Vm) -> Completion<f64> {
        self.as_number().map_or_else(|| self.convert_to_number(vm), Ok)
    }

    #[inline(never)]
    fn convert_to_number(self, vm: &Vm) -> Completion<f64> {
        match self.unpack() {
            Unpacked::Undefined => Ok(f64::NAN),
            Unpacked::Null => Ok(0.0),
            Unpacked::Boolean(boolean) => Ok(boolean.into()),
            Unpacked::Number(number) => Ok(number),
            Unpacked::String(string) => Ok(parse_number(string.chars())),
            Unpacked::Symbol(_) => Err(vm.type_error("Cannot convert a Symbol value to a number")),
            Unpacked::BigInt(_) => Err(vm.type_error("Cannot convert a BigInt value to a number")),
            Unpacked::Object(object) => object.to_primitive(vm, Hint::Number)?.to_number(vm),
        }
    }

    /// `ToNumeric`
    #[inline]
    pub fn to_numeric(self, vm: &Vm) -> Completion {
        let primitive = self.to_primitive(vm, Hint::Number)?;
        if primitive.is_number() || primitive.as_bigint().is_some() {
            Ok(primitive)
        } else {
            primitive.to_number(vm).map(Self::number)
        }
    }

    #[inline(always)]
    pub fn to_int32(self, vm: &Vm) -> Completion<i32> {
        self.as_int().map_or_else(|| self.to_number(vm).map(to_int32), Ok)
    }

    #[inline]
    pub fn to_uint32(self, vm: &Vm) -> Completion<u32> {
        self.to_int32(vm).map(|int| int as u32)
    }

    /// `ToIntegerOrInfinity`
    #[inline]
    pub fn to_integer_or_infinity(self, vm: &Vm) -> Completion<f64> {
        match self.as_int() {
            Some(int) => Ok(int.into()),
            None => self.to_number(vm).map(|number| if number.is_nan() { 0.0 } else { number.trunc() + 0.0 }),
        }
    }

    pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

    /// `ToLength`
    #[inline]
    pub fn to_length(self, vm: &Vm) -> Completion<u64> {
        self.to_number(vm).map(|number| (number as u64).min(Self::MAX_SAFE_INTEGER))
    }

    /// `ToIndex`. `what` names the value in the RangeError.
    #[inline]
    pub fn to_index(self, vm: &Vm, what: &str) -> Completion<u64> {
        if let Some(index @ 0..) = self.as_int() {
            return Ok(index as u64);
        }
        let integer = self.to_integer_or_infinity(vm)?;
        if (0.0..=Self::MAX_SAFE_INTEGER as f64).contains(&integer) {
            Ok(integer as u64)
        } else {
            Err(vm.range_error(format_args!("Invalid {what}")))
        }
    }

    /// A position as `slice` takes it: counted from the end if negative, clamped to `0..=length`, and
    /// `default` if undefined.
    #[inline]
    pub fn to_relative_index(self, vm: &Vm, length: u64, default: u64) -> Completion<u64> {
        let relative = match self.as_int() {
            Some(int) => int.into(),
            None if self.is_undefined() => return Ok(default),
            None => self.to_number(vm)? as i64,
        };
        Ok(if relative < 0 { length.saturating_add_signed(relative) } else { length.min(relative as u64) })
    }

    /// `ToString`
    #[inline(always)]
    pub fn to_string(self, vm: &Vm) -> Completion<JsString> {
        self.as_string().map_or_else(|| self.convert_to_string(vm), Ok)
    }

    #[inline(never)]
    fn convert_to_string(self, vm: &Vm) -> Completion<JsString> {
        let name = match self.unpack() {
            Unpacked::Undefined => vm.names.undefined,
            Unpacked::Null => vm.names.null,
            Unpacked::Boolean(true) => vm.names.r#true,
            Unpacked::Boolean(false) => vm.names.r#false,
            Unpacked::Number(number) => return Ok(vm.number_to_string(number)),
            Unpacked::String(string) => return Ok(string),
            Unpacked::Symbol(_) => return Err(vm.type_error("Cannot convert a Symbol value to a string")),
            Unpacked::BigInt(bigint) => return bigint.to_string(vm, 10),
            Unpacked::Object(object) => return object.to_primitive(vm, Hint::String)?.to_string(vm),
        };
        name.to_value(vm).to_string(vm)
    }

    /// `ToPropertyKey`
    #[inline(always)]
    pub fn to_key(self, vm: &Vm) -> Completion<Key> {
        match (self.as_int(), self.as_string()) {
            (Some(index @ 0..), _) => Ok(Key::index(index as u32)),
            (_, Some(string)) => Ok(string.to_key(vm)),
            _ => self.convert_to_key(vm),
        }
    }

    #[inline(never)]
    fn convert_to_key(self, vm: &Vm) -> Completion<Key> {
        let primitive = self.to_primitive(vm, Hint::String)?;
        match primitive.unpack() {
            Unpacked::Symbol(symbol) => Ok(symbol.into()),
            Unpacked::Number(number) if f64::from((number as u32).min(Key::MAX_INDEX)) == number => {
                Ok(Key::index(number as u32))
            }
            _ => Ok(primitive.to_string(vm)?.to_key(vm)),
        }
    }

    /// `ToObject`
    #[inline]
    pub fn to_object(self, vm: &Vm) -> Completion<Object> {
        self.as_object().map_or_else(|| self.convert_to_object(vm), Ok)
    }

    #[inline(never)]
    fn convert_to_object(self, vm: &Vm) -> Completion<Object> {
        let prototype = vm
            .primitive_prototype(self)
            .ok_or_else(|| vm.type_error("Cannot convert undefined or null to object"))?;
        Ok(vm.wrap(self, Some(prototype)))
    }

    /// `ToBigInt`
    pub fn to_bigint(self, vm: &Vm) -> Completion<BigInt> {
        let primitive = self.to_primitive(vm, Hint::Number)?;
        let refusal =
            |kind| vm.error(kind, &format_args!("Cannot convert {} to a BigInt", primitive.describe()));
        match primitive.unpack() {
            Unpacked::BigInt(bigint) => Ok(bigint),
            Unpacked::Boolean(boolean) => Ok(BigInt::from_i64(vm, boolean.into())),
            Unpacked::String(string) => {
                BigInt::parse(vm, string.chars())?.ok_or_else(|| refusal(ErrorKind::Syntax))
            }
            _ => Err(refusal(ErrorKind::Type)),
        }
    }
}

impl Object {
    #[inline(never)]
    fn to_primitive(self, vm: &Vm, hint: Hint) -> Completion {
        let Some(method) = Value::from(self).get_method(vm, vm.symbols.to_primitive)? else {
            return self.ordinary_to_primitive(vm, hint);
        };
        let name = match hint {
            Hint::Default => vm.names.default,
            Hint::Number => vm.names.number,
            Hint::String => vm.names.string,
        };
        Some(vm.call(method, self, &[name.to_value(vm)])?)
            .filter(|result| !result.is_object())
            .ok_or_else(|| no_primitive(vm))
    }

    /// `OrdinaryToPrimitive`
    pub fn ordinary_to_primitive(self, vm: &Vm, hint: Hint) -> Completion {
        let Names { to_string, value_of, .. } = vm.names;
        for key in if hint == Hint::String { [to_string, value_of] } else { [value_of, to_string] } {
            let method = self.get(vm, key)?;
            if method.is_callable() {
                let result = vm.call(method, self, &[])?;
                if !result.is_object() {
                    return Ok(result);
                }
            }
        }
        Err(no_primitive(vm))
    }
}

fn no_primitive(vm: &Vm) -> Thrown {
    vm.type_error("Cannot convert object to primitive value")
}
