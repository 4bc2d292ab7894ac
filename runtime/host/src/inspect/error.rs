//! Errors, which are shown by their stack.

use gbc_builtins::error::{ERROR_PROTOTYPE, summary};
use gbc_core::*;

use super::Inspector;
use super::name::{Name, quiet_text};

const FRAME: &str = "\n    at ";

pub fn is_error(vm: &Vm, object: Object) -> bool {
    object.kind() == Kind::Error
        || object.chain().skip(1).any(|ancestor| ancestor == vm.built_in(&ERROR_PROTOTYPE))
}

impl Inspector<'_> {
    /// Also gives the keys to show with it: `keys` without what the stack says already, and with the causes.
    pub(super) fn error(
        &self,
        error: Object,
        name: &Name,
        keys: List<Key>,
    ) -> Completion<(String, List<Key>)> {
        let vm = self.vm;
        let stack = vm.outcome(error.get(vm, vm.names.stack))?.ok().and_then(Value::as_string);
        let mut stack = match stack.filter(|stack| !stack.is_empty()) {
            Some(stack) => stack.to_string(),
            None => summary(vm, error)?.to_string(),
        };
        let is_repeated = |key| {
            let is_in_stack = key == vm.names.stack
                || ([vm.names.name, vm.names.message].contains(&key)
                    && quiet_text(vm, error, key).is_some_and(|text| stack.contains(&text)));
            is_in_stack && !self.options.show_hidden
        };
        let shown = List::collect(vm, keys.iter().filter(|&key| !is_repeated(key)));
        for key in [vm.names.cause, vm.key("errors")].into_iter().filter(|_| !self.options.show_hidden) {
            if error.ordinary_get_own(vm, key).is_some_and(|property| !property.is_enumerable()) {
                shown.push(key);
            }
        }

        // A subclass that sets no name of its own is still shown by its class.
        let given = quiet_text(vm, error, vm.names.name).unwrap_or_default();
        if let Some(class) =
            name.class.as_ref().filter(|class| given.ends_with("Error") && !given.contains(*class))
            && let Some(rest) =
                stack.strip_prefix(&given).filter(|rest| rest.is_empty() || rest.starts_with([':', '\n']))
        {
            stack = if class.contains(&given) {
                format!("{class}{rest}")
            } else {
                format!("{class} [{given}]{rest}")
            };
        }
        if !stack.contains(FRAME) {
            stack = format!("[{stack}]");
        }
        Ok((self.indented(&stack), shown))
    }
}
