//! Finite numbers in a radix other than ten.

use gbc_core::*;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

pub(super) fn format(vm: &Vm, number: f64, radix: u32) -> Completion<JsString> {
    if number.abs() >= u64::MAX as f64 {
        return BigInt::from_f64(vm, number).expect("so large a number is whole").to_string(vm, radix);
    }
    let mut whole = number.abs() as u64;
    let (fraction, carries) = fraction_digits(number.abs(), number.abs() - whole as f64, radix as u8);
    whole += u64::from(carries);
    let (mut buffer, radix) = ([b'-'; 65], u64::from(radix));
    let mut start = buffer.len();
    while whole != 0 || start == buffer.len() {
        start -= 1;
        buffer[start] = DIGITS[(whole % radix) as usize];
        whole /= radix;
    }
    let text = &buffer[start - usize::from(number < 0.0)..];
    if fraction.is_empty() {
        return Ok(vm.string_from(Chars::Latin1(text)));
    }
    let digits = fraction.into_iter().map(|digit| DIGITS[usize::from(digit)]);
    Ok(vm.string_from(Chars::Latin1(&text.iter().copied().chain([b'.']).chain(digits).collect::<Vec<_>>())))
}

/// Enough digits of `rest` to tell `magnitude` from its neighbours, and whether rounding them carries.
fn fraction_digits(magnitude: f64, mut rest: f64, radix: u8) -> (Vec<u8>, bool) {
    let mut tolerance = ((magnitude.next_up() - magnitude) / 2.0).max(f64::from_bits(1));
    let mut digits = Vec::new();
    while rest >= tolerance {
        rest *= f64::from(radix);
        tolerance *= f64::from(radix);
        let digit = rest as u8;
        digits.push(digit);
        rest -= f64::from(digit);
        if (rest > 0.5 || (rest == 0.5 && digit % 2 == 1)) && rest + tolerance > 1.0 {
            while digits.pop_if(|last| *last + 1 == radix).is_some() {}
            let carries = digits.last_mut().map(|last| *last += 1).is_none();
            return (digits, carries);
        }
    }
    (digits, false)
}
