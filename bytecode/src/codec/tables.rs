//! The encoding of everything in a module but its instructions and line tables.

use super::{Reader, Wire, Writer};
use crate::error::require;
use crate::*;

/// The only NaN in an artifact: processors disagree on the sign of a computed one.
pub(crate) const CANONICAL_NAN: u64 = 0x7ff8_0000_0000_0000;

macro_rules! indexes {
    ($($name:ident),*) => {$(
        impl Wire for $name {
            #[inline]
            fn write(&self, out: &mut Writer) {
                out.varint(self.0);
            }

            #[inline(always)]
            fn read(input: &mut Reader) -> Result<Self, Defect> {
                input.varint().map(Self)
            }
        }

        impl Wire for Option<$name> {
            fn write(&self, out: &mut Writer) {
                self.map(|index| index.0).write(out);
            }

            #[inline]
            fn read(input: &mut Reader) -> Result<Self, Defect> {
                Ok(input.read::<Option<u32>>()?.map($name))
            }
        }
    )*};
}
indexes!(In, Out, InOut, StringIndex, Name, ScopeIndex, FunctionIndex, ImportIndex, Count);

macro_rules! single_bytes {
    ($defect:ident, $from_byte:ident, $to_byte:expr; $($name:ident),*) => {$(
        impl Wire for $name {
            #[inline]
            fn write(&self, out: &mut Writer) {
                out.byte($to_byte(*self));
            }

            #[inline(always)]
            fn read(input: &mut Reader) -> Result<Self, Defect> {
                Self::$from_byte(input.byte()?).ok_or(Defect::$defect)
            }
        }
    )*};
}
single_bytes!(Opcode, from_number, |opcode| opcode as u8; Opcode);
single_bytes!(Tag, from_number, |tag| tag as u8; Goal, SlotKind, FunctionKind, BindingKind, Phase);
single_bytes!(Tag, from_number, |tag| tag as u8; TypeName, Comparison, RuntimeOp);
single_bytes!(Flags, from_bits, |flags: Self| flags.bits(); FunctionFlags, Preprocessors);

/// A record is its fields in the listed order, each of at least one byte.
macro_rules! records {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl Wire for $name {
            const MIN_BYTES: usize = [$(stringify!($field)),*].len();

            fn write(&self, out: &mut Writer) {
                $(self.$field.write(out);)*
            }

            #[inline(always)]
            fn read(input: &mut Reader) -> Result<Self, Defect> {
                Ok(Self { $($field: input.read()?),* })
            }
        }
    )*};
}
records! {
    Profile { compat, preprocessors, strict_types, warn_unsupported }
    Scope { parent, role, slots }
    Slot { kind, name, role }
    FunctionHeader { name, kind, flags, length, parameters, registers, outer_scope, source_range }
    Handler { start, end, target, exception, scope }
    Plan { globals, requests, imports, exports, hoisted }
    GlobalDeclaration { name, kind }
    Request { specifier, phase, attributes }
    Import { request, name, local_name }
    HoistedFunction { slot, function }
    Variable { depth, slot }
    PrivateKey { depth, slot }
}

impl Wire for Compat {
    fn write(&self, out: &mut Writer) {
        out.raw(&self.bits().to_le_bytes());
    }

    fn read(input: &mut Reader) -> Result<Self, Defect> {
        Self::from_bits(u16::from_le_bytes(input.array()?)).ok_or(Defect::Flags)
    }
}

impl Wire for Int {
    fn write(&self, out: &mut Writer) {
        out.signed(self.0);
    }

    #[inline]
    fn read(input: &mut Reader) -> Result<Self, Defect> {
        input.signed().map(Self)
    }
}

impl Wire for Src {
    #[inline]
    fn write(&self, out: &mut Writer) {
        let (Self::Register(index) | Self::Constant(index)) = *self;
        out.tagged(index, matches!(self, Self::Constant(_)));
    }

    #[inline(always)]
    fn read(input: &mut Reader) -> Result<Self, Defect> {
        let (index, is_constant) = input.tagged()?;
        Ok(if is_constant { Self::Constant(index) } else { Self::Register(index) })
    }
}

#[inline]
pub(crate) fn read_text<'a>(input: &mut Reader<'a>) -> Result<TextRef<'a>, Defect> {
    Ok(match input.tagged()? {
        (units, false) => TextRef::Latin1(input.take(units)?),
        // `units` has 31 bits, so the product fits.
        (units, true) => TextRef::Utf16(input.take(units * 2)?),
    })
}

impl Wire for Text {
    fn write(&self, out: &mut Writer) {
        let saturated = |length| u32::try_from(length).unwrap_or(u32::MAX);
        match self {
            Self::Latin1(bytes) => {
                out.tagged(saturated(bytes.len()), false);
                out.raw(bytes);
            }
            Self::Utf16(units) => {
                out.tagged(saturated(units.len()), true);
                units.iter().for_each(|unit| out.raw(&unit.to_le_bytes()));
            }
        }
    }

    fn read(input: &mut Reader) -> Result<Self, Defect> {
        read_text(input).map(TextRef::to_text)
    }
}

impl Wire for Constant {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::Undefined => out.byte(0),
            Self::Null => out.byte(1),
            Self::False => out.byte(2),
            Self::True => out.byte(3),
            Self::Uninitialized => out.byte(4),
            Self::Int(value) => {
                out.byte(5);
                out.signed(*value);
            }
            Self::Double(bits) => {
                out.byte(6);
                out.raw(&if f64::from_bits(*bits).is_nan() { CANONICAL_NAN } else { *bits }.to_le_bytes());
            }
            Self::String(index) => (7u8, *index).write(out),
            Self::BigInt(decimal) => {
                out.byte(8);
                out.blob(decimal.as_bytes());
            }
        }
    }

    #[inline]
    fn read(input: &mut Reader) -> Result<Self, Defect> {
        Ok(match input.byte()? {
            0 => Self::Undefined,
            1 => Self::Null,
            2 => Self::False,
            3 => Self::True,
            4 => Self::Uninitialized,
            5 => Self::Int(input.signed()?),
            6 => Self::Double(u64::from_le_bytes(input.array()?)),
            7 => Self::String(input.read()?),
            8 => Self::BigInt(canonical_decimal(input.blob()?)?.into()),
            _ => return Err(Defect::Tag),
        })
    }
}

fn canonical_decimal(bytes: &[u8]) -> Result<&str, Defect> {
    let canonical = match bytes {
        b"0" => true,
        [b'1'..=b'9', rest @ ..] | [b'-', b'1'..=b'9', rest @ ..] => rest.iter().all(u8::is_ascii_digit),
        _ => false,
    };
    require(canonical, Defect::BigInt)?;
    str::from_utf8(bytes).map_err(|_| Defect::BigInt)
}

impl Wire for Export {
    const MIN_BYTES: usize = 2;

    fn write(&self, out: &mut Writer) {
        match *self {
            Self::Local { name, slot } => (0u8, (name, slot)).write(out),
            Self::Indirect { name, request, import } => (1u8, (name, (request, import))).write(out),
            Self::Star { request } => (2u8, request).write(out),
        }
    }

    fn read(input: &mut Reader) -> Result<Self, Defect> {
        Ok(match input.byte()? {
            0 => Self::Local { name: input.read()?, slot: input.read()? },
            1 => Self::Indirect { name: input.read()?, request: input.read()?, import: input.read()? },
            2 => Self::Star { request: input.read()? },
            _ => return Err(Defect::Tag),
        })
    }
}
