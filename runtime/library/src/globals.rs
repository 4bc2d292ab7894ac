//! The globals that load their file when they are first read.

use gbc_core::members::*;
use gbc_core::*;

/// `"Name" => "file"` is the export of that name, and `"Name" => "file"."export"` another one. The export `""` is
/// all of `module.exports`.
macro_rules! lazy_globals {
    ($($name:literal => $file:literal $(. $export:literal)?,)*) => {
        &[
            computed("global", |vm| vm.global().into()),
            $(accessor($name, |vm, _, _| load(vm, $name, $file, [$($export,)? $name][0]), assign),)*
        ]
    };
}

static GLOBALS: &[Member] = lazy_globals! {
    "process" => "node:process"."",
    "Buffer" => "node:buffer",
    "atob" => "node:buffer",
    "btoa" => "node:buffer",
    "structuredClone" => "web/clone",
    "MessageChannel" => "web/messages",
    "MessageEvent" => "web/messages",
    "MessagePort" => "web/messages",
    "performance" => "web/performance",
    "Performance" => "web/performance",
    "PerformanceEntry" => "web/performance",
    "PerformanceMark" => "web/performance",
    "PerformanceMeasure" => "web/performance",
    "PerformanceObserver" => "web/performance",
    "crypto" => "web/crypto"."instance",
    "Crypto" => "web/crypto",
    "CryptoKey" => "web/crypto/key",
    "SubtleCrypto" => "web/crypto/subtle",
    "CompressionStream" => "web/compression",
    "DecompressionStream" => "web/compression",
    "DOMException" => "web/dom-exception",
    "Event" => "web/events",
    "CustomEvent" => "web/events",
    "ErrorEvent" => "web/events",
    "PromiseRejectionEvent" => "web/events",
    "EventTarget" => "web/events",
    "reportError" => "web/events",
    "AbortController" => "web/abort",
    "AbortSignal" => "web/abort",
    "URL" => "web/url",
    "URLPattern" => "web/url-pattern",
    "URLSearchParams" => "web/url/search-params",
    "TextEncoder" => "web/encoding",
    "TextDecoder" => "web/encoding",
    "Blob" => "web/blob",
    "File" => "web/blob",
    "FormData" => "web/form-data",
    "ReadableStream" => "web/streams/readable",
    "ReadableStreamDefaultReader" => "web/streams/readable",
    "ReadableStreamBYOBReader" => "web/streams/readable",
    "ReadableStreamDefaultController" => "web/streams/source",
    "ReadableByteStreamController" => "web/streams/bytes",
    "ReadableStreamBYOBRequest" => "web/streams/bytes",
    "WritableStream" => "web/streams/writable",
    "WritableStreamDefaultWriter" => "web/streams/writable",
    "WritableStreamDefaultController" => "web/streams/sink",
    "TransformStream" => "web/streams/transform",
    "TransformStreamDefaultController" => "web/streams/transform",
    "ByteLengthQueuingStrategy" => "web/streams/strategies",
    "CountQueuingStrategy" => "web/streams/strategies",
    "TextEncoderStream" => "web/streams/text",
    "TextDecoderStream" => "web/streams/text",
    "Headers" => "web/http/headers",
    "Request" => "web/http/request",
    "Response" => "web/http/response",
    "fetch" => "web/fetch",
    "Navigator" => "web/navigator",
    "navigator" => "web/navigator",
    "self" => "web/navigator",
    "setTimeout" => "internal/timers",
    "clearTimeout" => "internal/timers",
    "setInterval" => "internal/timers",
    "clearInterval" => "internal/timers",
    "setImmediate" => "internal/timers",
    "clearImmediate" => "internal/timers",
};

pub static EXTENSIONS: &[Extension] = &[
    Extension { target: &gbc_builtins::global::GLOBAL, members: GLOBALS },
    Extension {
        target: &gbc_host::CONSOLE,
        members: &[accessor("Console", console_class, assign)
            .with(Attributes::PLAIN.difference(Attributes::WRITABLE))],
    },
];

fn console_class(vm: &Vm, _: Value, _: Args) -> Completion {
    crate::require(vm, "internal/util/console")?.get(vm, vm.key("Console"))
}

/// Leaves a plain property behind, so that later reads cost what any global does.
fn load(vm: &Vm, name: &str, file: &str, export: &str) -> Completion {
    let exports = crate::require(vm, file)?;
    let value = if export.is_empty() { exports } else { exports.get(vm, vm.key(export))? };
    let (global, key) = (vm.global(), vm.key(name));
    let is_lazy = global.get_own_property(vm, key)?.is_some_and(|property| match property.content {
        Content::Accessor { setter, .. } => setter.is_some_and(|setter| setter.as_native().is_some()),
        _ => false,
    });
    // A file that is still running has not made all of its exports.
    if is_lazy && !value.is_undefined() {
        global.define_own_property(vm, key, &Descriptor::data(value, Attributes::HIDDEN))?;
    }
    Ok(value)
}

fn assign(vm: &Vm, this: Value, args: Args) -> Completion {
    let descriptor = Descriptor::data(args.get(0), Attributes::HIDDEN);
    let target = this.as_object().unwrap_or_else(|| vm.global());
    target.define_own_property(vm, vm.key(args.callee().native.name), &descriptor).map(|_| Value::UNDEFINED)
}
