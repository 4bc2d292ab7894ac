//! The frames that `Error.prepareStackTrace` receives. <https://v8.dev/docs/stack-trace-api>

use std::fmt;

use gbc_core::members::*;
use gbc_core::*;

use crate::support::receiver;

struct Frame(CallSite);
untraced!(Frame);
impl ObjectData for Frame {}

/// A line of a stack, without its "at".
pub struct Described<'a>(pub &'a CallSite);

impl fmt::Display for Described<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let CallSite { function, file, line, column, is_async } = self.0;
        if *is_async {
            f.write_str("async ")?;
        }
        if function.is_empty() {
            write!(f, "{file}:{line}:{column}")
        } else {
            write!(f, "{function} ({file}:{line}:{column})")
        }
    }
}

macro_rules! queries {
    ($($name:literal => |$vm:pat_param, $site:pat_param| $answer:expr,)*) => {
        &[$(method($name, 0, |vm, this, _| {
            let frame = receiver::<Frame>(vm, this, "CallSite")?;
            let ($vm, $site) = (vm, &frame.0);
            let answer = Value::from($answer);
            // The frame owns the text that the answer was made from.
            std::hint::black_box(frame);
            Ok(answer)
        })),*]
    };
}

/// A trace keeps no receivers or function objects, so it answers as V8 does for strict code.
static CALL_SITE_PROTOTYPE: Blueprint = Blueprint::object(&[queries! {
    "getFileName" => |vm, site| vm.string(&site.file),
    "getScriptNameOrSourceURL" => |vm, site| vm.string(&site.file),
    "getLineNumber" => |_, site| site.line,
    "getColumnNumber" => |_, site| site.column,
    "getFunctionName" => |vm, site| if site.function.is_empty() { Value::NULL } else { vm.string(&site.function).into() },
    "toString" => |vm, site| vm.string(&Described(site).to_string()),
    "getThis" => |_, _| Value::UNDEFINED,
    "getFunction" => |_, _| Value::UNDEFINED,
    "getEvalOrigin" => |_, _| Value::UNDEFINED,
    "getTypeName" => |_, _| Value::NULL,
    "getMethodName" => |_, _| Value::NULL,
    "getPromiseIndex" => |_, _| Value::NULL,
    "isToplevel" => |_, _| true,
    "isEval" => |_, _| false,
    "isNative" => |_, _| false,
    "isConstructor" => |_, _| false,
    "isAsync" => |_, site| site.is_async,
    "isPromiseAll" => |_, _| false,
}]);

pub fn new_call_site(vm: &Vm, site: CallSite) -> Object {
    vm.new_data(vm.built_in(&CALL_SITE_PROTOTYPE), Frame(site)).object()
}
