//! A handle to a JavaScript value.

use std::fmt;
use std::rc::{Rc, Weak};

use gbc_core::{self as js, Completion, Vm};
use gbc_host::Root;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::convert::{from_js, to_arguments, to_js};
use crate::engine::Shared;
use crate::{Error, Result};

/// A JavaScript value, which the collector keeps for as long as a clone of this handle exists.
///
/// A handle implements `Serialize` and `Deserialize` within its own engine, so it can be an argument, a result or
/// a field of either. It does not keep its engine alive.
#[derive(Clone)]
pub struct Value {
    pub(crate) engine: Weak<Shared>,
    pub(crate) root: Rc<Root>,
}

impl Value {
    pub(crate) fn engine(&self) -> Result<Rc<Shared>> {
        self.engine.upgrade().ok_or(Error::EngineDropped)
    }

    fn with<T>(&self, body: impl FnOnce(&Rc<Shared>, &Vm, js::Value) -> Completion<T>) -> Result<T> {
        let engine = self.engine()?;
        engine.enter(|vm| body(&engine, vm, self.root.get(vm)))
    }

    /// Converts it to a Rust value.
    pub fn to<T: DeserializeOwned>(&self) -> Result<T> {
        self.with(|engine, vm, value| from_js(engine, vm, value))?
    }

    /// Reads a property, such as an export of a namespace.
    pub fn get(&self, name: &str) -> Result<Self> {
        self.with(|engine, vm, value| Ok(engine.root(vm, value.get(vm, vm.key(name))?)))
    }

    /// Assigns a property, as strict code does.
    pub fn set(&self, name: &str, value: impl Serialize) -> Result<()> {
        self.with(|engine, vm, target| target.set(vm, vm.key(name), to_js(engine, vm, &value)?, true))
    }

    /// Calls it as a function. `arguments` is a tuple, a sequence or `()`.
    pub fn call(&self, arguments: impl Serialize) -> Result<Self> {
        self.apply(arguments, |vm, function, arguments| vm.call(function, js::Value::UNDEFINED, arguments))
    }

    /// Calls its method or export `name`.
    pub fn invoke(&self, name: &str, arguments: impl Serialize) -> Result<Self> {
        self.apply(arguments, |vm, receiver, arguments| match receiver.get(vm, vm.key(name))? {
            method if method.is_callable() => vm.call(method, receiver, arguments),
            _ => Err(vm.type_error(format_args!("{name} is not a function"))),
        })
    }

    /// Calls it with `new`.
    pub fn construct(&self, arguments: impl Serialize) -> Result<Self> {
        self.apply(arguments, |vm, class, arguments| Ok(vm.construct(class, arguments, class)?.into()))
    }

    fn apply(
        &self,
        arguments: impl Serialize,
        call: impl FnOnce(&Vm, js::Value, &[js::Value]) -> Completion,
    ) -> Result<Self> {
        self.with(|engine, vm, callee| {
            let result =
                to_arguments(engine, vm, &arguments)?.with_arguments(vm, |values| call(vm, callee, values));
            let result = engine.root(vm, result?);
            engine.checkpoint(vm).map(|()| result)
        })
    }

    /// Blocks until it has settled, like `await`, while jobs and async host functions run.
    pub fn wait(&self) -> Result<Self> {
        self.engine()?.block_on(self.settled())
    }

    /// [`Self::wait`] for async code, under any executor.
    pub async fn settled(&self) -> Result<Self> {
        self.engine()?.settle(self).await
    }

    /// The result of `typeof`.
    pub fn type_of(&self) -> Result<String> {
        self.with(|_, vm, value| Ok(vm.type_name(value.type_of()).to_string(vm)?.to_string()))
    }

    /// Whether `Object.is` holds for the two. Values of different engines are never the same.
    pub fn is(&self, other: &Self) -> bool {
        self.engine.ptr_eq(&other.engine)
            && self.with(|_, vm, value| Ok(value.same_value(other.root.get(vm)))).unwrap_or(false)
    }
}

/// Shows it as `console.log` would inside an array.
impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.with(|_, vm, value| gbc_host::inspect(vm, value)) {
            Ok(text) => f.write_str(&text),
            Err(error) => write!(f, "<{error}>"),
        }
    }
}
