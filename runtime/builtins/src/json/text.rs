//! The characters of JSON strings.

use gbc_core::*;

/// For each byte that cannot stand for itself in a string, the letter that follows its backslash.
const ESCAPES: [u8; 256] = {
    let (mut table, mut control) = ([0; 256], 0);
    while control < 0x20 {
        table[control] = b'u';
        control += 1;
    }
    (table[8], table[9], table[10], table[12], table[13]) = (b'b', b't', b'n', b'f', b'r');
    (table[b'"' as usize], table[b'\\' as usize]) = (b'"', b'\\');
    table
};

#[inline(always)]
fn escape_letter(unit: u16) -> u8 {
    match ESCAPES.get(usize::from(unit)) {
        Some(&letter) => letter,
        None if (0xd800..=0xdfff).contains(&unit) => b'u',
        None => 0,
    }
}

/// Zero unless a byte is a quote, a backslash or a control character. The lowest bit set is in the first such byte.
#[inline(always)]
fn special_bytes(word: u64) -> u64 {
    const ONES: u64 = u64::MAX / 0xff;
    // Each subtraction borrows into the top bit of the first byte that it is looking for.
    let equal = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
    (word.wrapping_sub(ONES * 0x20) | equal(b'"') | equal(b'\\')) & !word & (ONES * 0x80)
}

/// How many units come before the first quote, backslash, control character or surrogate.
#[inline(always)]
pub(super) fn plain_length(chars: Chars) -> usize {
    let mut length = 0;
    if let Chars::Latin1(bytes) = chars {
        for chunk in bytes.as_chunks::<8>().0 {
            let special = special_bytes(u64::from_le_bytes(*chunk));
            if special != 0 {
                return length + special.trailing_zeros() as usize / 8;
            }
            length += 8;
        }
    }
    fn count<U: Unit>(units: &[U]) -> usize {
        units.iter().position(|&unit| escape_letter(unit.into()) != 0).unwrap_or(units.len())
    }
    length + with_units!(chars, |units| count(&units[length..]))
}

/// <https://tc39.es/ecma262/#sec-quotejsonstring>
#[inline(always)]
pub(super) fn push_quoted(vm: &Vm, out: &mut StringBuilder, chars: Chars) -> Completion<()> {
    if let (Chars::Latin1(bytes), Some(out)) = (chars, out.as_narrow())
        && slices::words(bytes).is_some_and(|[first, last]| special_bytes(first) | special_bytes(last) == 0)
    {
        let start = out.len() + 1;
        out.extend_from_slice(&[b'"'; slices::SHORT + 2]);
        slices::copy(bytes, &mut out[start..start + bytes.len()]);
        out.truncate(start + bytes.len() + 1);
        return Ok(());
    }
    push_escaped(vm, out, chars)
}

#[inline(never)]
fn push_escaped(vm: &Vm, out: &mut StringBuilder, mut rest: Chars) -> Completion<()> {
    out.push_unit(b'"'.into());
    loop {
        let plain = plain_length(rest);
        out.push_chars(rest.slice(0..plain));
        if plain == rest.len() {
            out.push_unit(b'"'.into());
            return Ok(());
        }
        vm.poll()?;
        let (code_point, length) = rest.code_point_at(plain);
        match escape_letter(rest.at(plain)) {
            _ if length == 2 => out.push_code_point(code_point),
            b'u' => out.push_str(&format!("\\u{code_point:04x}")),
            letter => out.push_chars(Chars::Latin1(&[b'\\', letter])),
        }
        rest = rest.slice(plain + length..rest.len());
    }
}
