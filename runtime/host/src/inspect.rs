//! Values as a person wants to read them.

use gbc_core::*;

pub fn inspect(vm: &Vm, value: Value) -> Completion<String> {
    match value.unpack() {
        Unpacked::Object(error) if error.kind() == Kind::Error => {
            Ok(error.get(vm, vm.names.stack)?.to_string(vm)?.to_string())
        }
        Unpacked::Number(number) if number == 0.0 && number.is_sign_negative() => Ok("-0".into()),
        Unpacked::BigInt(bigint) => Ok(format!("{}n", bigint.to_string(vm, 10)?)),
        _ => Ok(value.describe()),
    }
}
