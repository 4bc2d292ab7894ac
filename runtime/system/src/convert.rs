//! Arguments in, and results and failures out. Results hold no cell until they are converted.

use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use gbc_builtins::binary::new_uint8_array;
use gbc_core::*;
use gbc_host::bytes::bytes_or_utf8;
use gbc_host::errors::{SystemError, coded};
use gbc_host::permissions::Denied;

pub enum Failure {
    System(SystemError),
    Denied(Denied),
    Coded(&'static str, String),
}

pub type Outcome<T> = Result<T, Failure>;

impl From<SystemError> for Failure {
    fn from(error: SystemError) -> Self {
        Self::System(error)
    }
}

impl From<Denied> for Failure {
    fn from(denied: Denied) -> Self {
        Self::Denied(denied)
    }
}

impl Failure {
    pub fn throw(self, vm: &Vm) -> Thrown {
        match self {
            Self::System(error) => error.throw(vm),
            Self::Denied(denied) => denied.throw(vm),
            Self::Coded(code, message) => coded(vm, ErrorKind::Error, code, message),
        }
    }
}

pub trait During<T> {
    /// Names the system call that failed.
    fn during(self, syscall: &'static str) -> Result<T, SystemError>;
}

impl<T, E: Into<io::Error>> During<T> for Result<T, E> {
    fn during(self, syscall: &'static str) -> Result<T, SystemError> {
        self.map_err(|error| SystemError::new(error, syscall))
    }
}

pub trait Output {
    fn into_value(self, vm: &Vm) -> Completion;
}

/// Becomes a `Uint8Array`.
pub struct Octets(pub Vec<u8>);

macro_rules! outputs {
    ($($type:ty: |$it:pat_param, $vm:pat_param| $value:expr;)*) => {$(
        impl Output for $type {
            fn into_value(self, $vm: &Vm) -> Completion {
                let $it = self;
                Ok($value)
            }
        }
    )*};
}

outputs! {
    (): |(), _| Value::UNDEFINED;
    bool: |it, _| it.into();
    i32: |it, _| Value::int(it);
    u32: |it, _| Value::number(it.into());
    f64: |it, _| Value::number(it);
    usize: |it, _| Value::number(it as f64);
    &str: |it, vm| vm.check_string_length(it.len()).map(|()| vm.string(it).into())?;
    String: |it, vm| it.as_str().into_value(vm)?;
    OsString: |it, vm| it.to_string_lossy().as_ref().into_value(vm)?;
    PathBuf: |it, vm| it.into_os_string().into_value(vm)?;
    Octets: |it, vm| new_uint8_array(vm, &it.0)?.into();
}

impl<T: Output> Output for Option<T> {
    fn into_value(self, vm: &Vm) -> Completion {
        self.map_or(Ok(Value::NULL), |it| it.into_value(vm))
    }
}

impl<T: Output, E: Into<Failure>> Output for Result<T, E> {
    fn into_value(self, vm: &Vm) -> Completion {
        self.map_err(|error| error.into().throw(vm))?.into_value(vm)
    }
}

impl<T: Output> Output for Vec<T> {
    fn into_value(self, vm: &Vm) -> Completion {
        let list = List::with_capacity(vm, self.len());
        self.into_iter().try_for_each(|item| item.into_value(vm).map(|value| list.push(value)))?;
        Ok(vm.array_from(list).into())
    }
}

macro_rules! tuple_outputs {
    ($(($($name:ident $index:tt)*))*) => {$(
        impl<$($name: Output),*> Output for ($($name,)*) {
            fn into_value(self, vm: &Vm) -> Completion {
                Ok(vm.new_array(&[$(self.$index.into_value(vm)?),*]).into())
            }
        }
    )*};
}

tuple_outputs! { (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4) (A 0 B 1 C 2 D 3 E 4 F 5) }

/// From a string or from bytes.
pub fn path(vm: &Vm, value: Value) -> Completion<PathBuf> {
    Ok(OsString::from_vec(bytes_or_utf8(vm, value)?).into())
}

pub fn field(vm: &Vm, object: Value, name: &str) -> Completion {
    object.get(vm, vm.key(name))
}

pub fn optional<T>(vm: &Vm, value: Value, convert: fn(&Vm, Value) -> Completion<T>) -> Completion<Option<T>> {
    (!value.is_nullish()).then(|| convert(vm, value)).transpose()
}

/// Empty for `undefined`.
pub fn list<T>(vm: &Vm, value: Value, convert: fn(&Vm, Value) -> Completion<T>) -> Completion<Vec<T>> {
    if value.is_nullish() {
        return Ok(Vec::new());
    }
    value.with_arguments(vm, |items| items.iter().map(|&item| convert(vm, item)).collect())
}
