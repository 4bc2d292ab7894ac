//! Headers as scripts hold them: a list of names and values in turn, whose characters are bytes.

use std::borrow::Cow;

use gbc_core::*;
use hyper::HeaderMap;
use hyper::header::{CONTENT_LENGTH, HeaderName, HeaderValue, TRANSFER_ENCODING};

pub fn latin1(text: &JsString) -> Option<Cow<'_, [u8]>> {
    match text.chars() {
        Chars::Latin1(units) => Some(units.into()),
        Chars::Utf16(units) => units.iter().map(|&unit| u8::try_from(unit).ok()).collect(),
    }
}

fn is_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || b"!#$%&'*+.^_`|~".contains(&byte)
}

/// The name in lower case, or undefined if it is invalid.
pub fn check_name(vm: &Vm, _: Value, args: Args) -> Completion {
    let text = args.get(0).to_string(vm)?;
    let name = latin1(&text).filter(|name| !name.is_empty() && name.iter().copied().all(is_token));
    Ok(match name {
        None => Value::UNDEFINED,
        Some(name) if !name.iter().any(u8::is_ascii_uppercase) => text.into(),
        Some(name) => JsString::build::<u8>(vm, name.len(), |lower| {
            lower.copy_from_slice(&name);
            lower.make_ascii_lowercase();
        })
        .into(),
    })
}

/// The value without the white space around it, or undefined if it is invalid.
pub fn check_value(vm: &Vm, _: Value, args: Args) -> Completion {
    let text = args.get(0).to_string(vm)?;
    let Some(value) = latin1(&text) else { return Ok(Value::UNDEFINED) };
    let is_content = |byte: &u8| !matches!(byte, b' ' | b'\t' | b'\r' | b'\n');
    let start = value.iter().position(is_content).unwrap_or(value.len());
    let end = value.iter().rposition(is_content).map_or(start, |last| last + 1);
    let is_valid = !value[start..end].iter().any(|byte| matches!(byte, 0 | b'\r' | b'\n'));
    Ok(if is_valid { text.substring(vm, start, end).into() } else { Value::UNDEFINED })
}

fn parse<T, E>(vm: &Vm, text: Value, from_bytes: fn(&[u8]) -> Result<T, E>) -> Completion<T> {
    let parsed = text.as_string().and_then(|text| from_bytes(&latin1(&text)?).ok());
    parsed.ok_or_else(|| vm.type_error("A header has a character that HTTP does not allow"))
}

pub fn value(vm: &Vm, text: Value) -> Completion<HeaderValue> {
    const PLAIN_TEXT: &str = "text/plain;charset=UTF-8";
    parse(vm, text, |bytes| match bytes == PLAIN_TEXT.as_bytes() {
        true => Ok(const { HeaderValue::from_static(PLAIN_TEXT) }),
        false => HeaderValue::from_bytes(bytes),
    })
}

/// Adds a list to `map`. Framing is not the script's to choose, so the length that it claims is only given
/// back, and only if it is a number.
pub fn read_list(vm: &Vm, list: Value, map: &mut HeaderMap) -> Completion<Option<u64>> {
    list.with_arguments(vm, |items| {
        let mut length = None;
        for pair in items.chunks_exact(2) {
            let (name, value) = (parse(vm, pair[0], HeaderName::from_bytes)?, value(vm, pair[1])?);
            if name == CONTENT_LENGTH {
                length = value.to_str().ok().and_then(|digits| digits.parse().ok());
            } else if name != TRANSFER_ENCODING {
                map.try_append(name, value).map_err(|_| vm.range_error("There are too many headers"))?;
            }
        }
        Ok(length)
    })
}

/// Writes a line break before each name and each value. One string costs far less than a list of them.
pub fn write_lines(map: &HeaderMap, text: &mut Vec<u8>) {
    for (name, value) in map {
        for line in [name.as_ref(), value.as_bytes()] {
            text.push(b'\n');
            text.extend_from_slice(line);
        }
    }
}
