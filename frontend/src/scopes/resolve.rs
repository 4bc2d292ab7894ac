//! Connects references to bindings, and learns what that says about each binding.

use super::*;

impl Analysis {
    pub(super) fn resolve(&mut self) {
        for id in (0..self.references.len() as u32).map(ReferenceId) {
            self.resolve_reference(id);
        }
        for id in (0..self.bindings.len() as u32).map(BindingId) {
            let scope = &self[self[id].scope];
            let (visible_to_eval, function) = (scope.visible_to_eval, &self[scope.function]);
            // Such a variable starts with the value of the parameter.
            let repeats_parameter = function.body != function.parameters
                && function.body == self[id].scope
                && self.find(function.parameters, self[id].name).is_some();
            let binding = &mut self[id];
            if visible_to_eval {
                (binding.used, binding.captured) = (true, true);
                binding.assigned |= binding.kind != Kind::Hidden;
                binding.checked |= binding.ready.start > 0;
            }
            binding.plain_primitive &=
                !visible_to_eval && !repeats_parameter && binding.storage != Storage::Global;
        }
        for id in (0..self.functions.len() as u32).map(FunctionId) {
            self.decide_mapping(id);
        }
    }

    fn resolve_reference(&mut self, id: ReferenceId) {
        let Reference { name, scope: start, mut usage, time, .. } = self[id];
        let user = self[start].function;
        let mut next = Some(start);
        let found = loop {
            let Some(scope) = next else { break None };
            if let Some(binding) = self.find(scope, name) {
                break Some(binding);
            }
            if let Some(object) = self[scope].object {
                usage |= Usage::DYNAMIC;
                self.touch(object, user);
            }
            next = self[scope].parent;
        };

        if let Some(found) = found {
            let is_declaration = usage.contains(Usage::INITIALIZES);
            let stores = is_declaration || usage.contains(Usage::WRITES);
            if !is_declaration && !self.is_initialized(found, user, time) {
                usage |= Usage::CHECKED;
            }
            self.touch(found, user);
            let binding = &mut self[found];
            binding.checked |= usage.contains(Usage::CHECKED);
            binding.assigned |= usage.contains(Usage::WRITES);
            binding.plain_primitive &= !stores || usage.contains(Usage::STORES_PRIMITIVE);
            if name == Atom::ARGUMENTS && !usage.contains(Usage::INSPECTS) {
                let owner = self[self[found].scope].function;
                self[owner].maps_arguments = true;
            }
        }
        (self[id].binding, self[id].usage) = (found, usage);
    }

    /// Whether `binding` certainly has a value when code of `user` that was met at `time` runs.
    fn is_initialized(&self, binding: BindingId, user: FunctionId, mut time: Time) -> bool {
        let binding = &self[binding];
        if binding.ready.start == 0 {
            return true;
        }
        let owner = self[binding.scope].function;
        let mut closure = user;
        while let Some(parent) = self[closure].parent.filter(|_| closure != owner) {
            // Nothing can reach the members of a class before its name is bound.
            let home = self[closure].home.map(|(scope, _)| &self[scope]).filter(|it| it.is_class_body);
            if binding.kind == Kind::ClassName && home.is_some_and(|it| it.parent == Some(binding.scope)) {
                return true;
            }
            time = self[closure].created_at;
            closure = parent;
        }
        binding.ready.contains(&time)
    }

    fn decide_mapping(&mut self, id: FunctionId) {
        let function = &self[id];
        if function.arguments.is_none() || !function.has_sloppy_arguments {
            self[id].maps_arguments = false;
            return;
        }
        let bindings = self[function.parameters].bindings.iter().copied();
        let parameters: Vec<_> = bindings.filter(|&it| self[it].kind == Kind::Parameter).collect();
        let is_observable = function.maps_arguments || parameters.iter().any(|&it| self[it].assigned);
        self[id].maps_arguments = is_observable && !parameters.is_empty();
        for parameter in parameters.into_iter().filter(|_| is_observable) {
            let parameter = &mut self[parameter];
            (parameter.used, parameter.captured, parameter.assigned) = (true, true, true);
        }
    }
}
