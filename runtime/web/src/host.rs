//! `native:url`: domains and IP addresses.

use gbc_core::members::*;
use gbc_core::*;

pub static BINDING: Blueprint =
    Blueprint::object(&[&[method("parseHost", 1, parse_host), method("toUnicode", 1, to_unicode)]]);

/// The usual spelling of the host of a special URL, or undefined if it is invalid.
fn parse_host(vm: &Vm, _: Value, args: Args) -> Completion {
    let host = url::Host::parse(&args.get(0).to_string(vm)?.to_string());
    host.map_or(Ok(Value::UNDEFINED), |host| crate::encoding::new_string(vm, &host.to_string()))
}

fn to_unicode(vm: &Vm, _: Value, args: Args) -> Completion {
    crate::encoding::new_string(vm, &idna::domain_to_unicode(&args.get(0).to_string(vm)?.to_string()).0)
}
