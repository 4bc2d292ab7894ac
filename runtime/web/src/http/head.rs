//! The head of a message, for `node:http`, which reads from a socket that its script can reach.

use gbc_core::*;
use gbc_host::bytes::ByteView;
use gbc_host::errors::coded;
use httparse::{EMPTY_HEADER, Header, Status};
use hyper::StatusCode;

pub const MAX_HEADERS: usize = 256;

/// `(bytes, isResponse)`. It gives undefined until the head is complete, and then its length, the minor
/// version, the method and target or the status and reason, and each header's name and value.
pub fn parse(vm: &Vm, _: Value, args: Args) -> Completion {
    let (bytes, mut headers) = (ByteView::of(vm, args.get(0))?.to_vec(), [EMPTY_HEADER; MAX_HEADERS]);
    let text = |text: Option<&str>| latin1(vm, text.unwrap_or_default().as_bytes());
    if args.get(1).to_boolean() {
        let mut head = httparse::Response::new(&mut headers);
        let status = head.parse(&bytes);
        let code = Value::int(head.code.unwrap_or_default().into());
        describe(vm, status, head.version, [code, text(head.reason)], head.headers)
    } else {
        let mut head = httparse::Request::new(&mut headers);
        let status = head.parse(&bytes);
        describe(vm, status, head.version, [text(head.method), text(head.path)], head.headers)
    }
}

fn latin1(vm: &Vm, bytes: &[u8]) -> Value {
    vm.string_from(Chars::Latin1(bytes)).into()
}

fn describe(
    vm: &Vm,
    status: httparse::Result<usize>,
    version: Option<u8>,
    line: [Value; 2],
    headers: &[Header],
) -> Completion {
    let length = match status {
        Ok(Status::Complete(length)) => length,
        Ok(Status::Partial) => return Ok(Value::UNDEFINED),
        Err(error) => {
            let is_overflow = error == httparse::Error::TooManyHeaders;
            let code = if is_overflow { "HPE_HEADER_OVERFLOW" } else { "HPE_INVALID_CONSTANT" };
            return Err(coded(vm, ErrorKind::Error, code, format_args!("Parse Error: {error}")));
        }
    };
    let version = Value::int(version.unwrap_or_default().into());
    let parts = List::collect(vm, [Value::number(length as f64), version, line[0], line[1]]);
    let fields = headers.iter().flat_map(|header| [header.name.as_bytes(), header.value]);
    fields.for_each(|field| parts.push(latin1(vm, field)));
    Ok(vm.array_from(parts).into())
}

/// The usual reason for each status.
pub fn reasons(vm: &Vm, _: Value, _: Args) -> Completion {
    let reasons = vm.new_object();
    for code in 100..600 {
        if let Some(reason) = StatusCode::from_u16(code).ok().and_then(|status| status.canonical_reason()) {
            reasons.define_field(vm, Key::index(code.into()), vm.string(reason))?;
        }
    }
    Ok(reasons.into())
}
