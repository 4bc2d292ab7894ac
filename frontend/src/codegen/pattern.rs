//! Destructuring, for declarations and assignments alike.

use super::literal::Key;
use super::place::StaticKey;
use super::*;

#[derive(Clone, Copy)]
pub(super) enum Target<'t, 'a> {
    Binding(&'t BindingPattern<'a>),
    Assignment(&'t AssignmentTarget<'a>),
    Shorthand(&'t IdentifierReference<'a>),
}

/// A target with its default value.
#[derive(Clone, Copy)]
pub(super) struct Item<'t, 'a> {
    pub target: Target<'t, 'a>,
    pub default: Option<&'t Expression<'a>>,
    pub span: Span,
}

enum PatternKey<'t, 'a> {
    Shorthand(&'a str),
    Written(&'t PropertyKey<'a>),
}

impl<'t, 'a> Target<'t, 'a> {
    pub(super) fn item(self) -> Item<'t, 'a> {
        let span = match self {
            Self::Binding(BindingPattern::AssignmentPattern(it)) => {
                return Item { target: Self::Binding(&it.left), default: Some(&it.right), span: it.span };
            }
            Self::Binding(it) => it.span(),
            Self::Assignment(it) => it.span(),
            Self::Shorthand(it) => it.span,
        };
        Item { target: self, default: None, span }
    }

    fn variable(self) -> Option<ReferenceId> {
        match self {
            Self::Binding(BindingPattern::BindingIdentifier(it)) => Some(ReferenceId::of_binding(it)),
            Self::Assignment(AssignmentTarget::AssignmentTargetIdentifier(it)) => Some(ReferenceId::of(it)),
            Self::Shorthand(it) => Some(ReferenceId::of(it)),
            _ => None,
        }
    }
}

fn assignment_item<'t, 'a>(element: &'t AssignmentTargetMaybeDefault<'a>) -> Item<'t, 'a> {
    match element {
        AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
            Item { target: Target::Assignment(&it.binding), default: Some(&it.init), span: it.span }
        }
        other => Target::Assignment(other.to_assignment_target()).item(),
    }
}

fn assignment_property<'t, 'a>(
    property: &'t AssignmentTargetProperty<'a>,
) -> (PatternKey<'t, 'a>, Item<'t, 'a>) {
    match property {
        AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
            let item =
                Item { target: Target::Shorthand(&it.binding), default: it.init.as_ref(), span: it.span };
            (PatternKey::Shorthand(it.binding.name.as_str()), item)
        }
        AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
            (PatternKey::Written(&it.name), assignment_item(&it.binding))
        }
    }
}

impl<'a> Generator<'_, 'a> {
    /// Stores `value` in any target. The register must keep its value meanwhile.
    pub(super) fn destructure(&mut self, target: Target<'_, 'a>, value: Reg) {
        let mark = self.mark();
        self.at(target.item().span);
        match target {
            Target::Binding(BindingPattern::ArrayPattern(it)) => {
                let items = it.elements.iter().map(|it| it.as_ref().map(|it| Target::Binding(it).item()));
                let rest = it.rest.as_ref().map(|it| Target::Binding(&it.argument).item());
                self.destructure_array(&items.collect::<Vec<_>>(), rest, value);
            }
            Target::Assignment(AssignmentTarget::ArrayAssignmentTarget(it)) => {
                let items = it.elements.iter().map(|it| it.as_ref().map(assignment_item));
                let rest = it.rest.as_ref().map(|it| Target::Assignment(&it.target).item());
                self.destructure_array(&items.collect::<Vec<_>>(), rest, value);
            }
            Target::Binding(BindingPattern::ObjectPattern(it)) => {
                let items = it
                    .properties
                    .iter()
                    .map(|it| (PatternKey::Written(&it.key), Target::Binding(&it.value).item()));
                let rest = it.rest.as_ref().map(|it| Target::Binding(&it.argument).item());
                self.destructure_object(&items.collect::<Vec<_>>(), rest, value);
            }
            Target::Assignment(AssignmentTarget::ObjectAssignmentTarget(it)) => {
                let items = it.properties.iter().map(assignment_property);
                let rest = it.rest.as_ref().map(|it| Target::Assignment(&it.target).item());
                self.destructure_object(&items.collect::<Vec<_>>(), rest, value);
            }
            leaf => {
                if let Some(place) = self.leaf_place(leaf) {
                    self.store(place, Register(value));
                }
            }
        }
        self.release(mark);
    }

    fn leaf_place(&mut self, target: Target<'_, 'a>) -> Option<Place> {
        match target {
            Target::Assignment(it) => it.as_simple_assignment_target().map(|it| self.target_place(it, true)),
            other => other.variable().map(|reference| self.variable_place(reference)),
        }
    }

    /// Evaluates the target, has `fetch` put a value in a register, applies the default and stores the result.
    pub(super) fn bind_item(&mut self, item: Item<'_, 'a>, fetch: impl FnOnce(&mut Self, Reg)) {
        let mark = self.mark();
        let place = self.leaf_place(item.target);
        let own = place.and_then(|place| {
            self.own_register(place).filter(|_| item.default.is_none() || self.is_unobserved(place))
        });
        let value = own.unwrap_or_else(|| self.temporary());
        fetch(self, value);
        self.apply_default(item, value);
        self.at(item.span);
        match place {
            Some(place) => self.store(place, Register(value)),
            None => self.destructure(item.target, value),
        }
        self.release(mark);
    }

    pub(super) fn apply_default(&mut self, item: Item<'_, 'a>, value: Reg) {
        let Some(default) = item.default else { return };
        let name = match item.target {
            Target::Assignment(target) => self.name_from_target(target, item.span),
            other => other
                .variable()
                .map_or(FunctionName::Anonymous, |it| FunctionName::Variable(self.analysis[it].name)),
        };
        let target = self.label();
        self.emit(I::JumpUndefined { value: In(value), when: false, target });
        self.evaluate_named(default, name, value);
        self.bind(target);
    }

    /// Whether evaluating the target and storing to it can neither throw nor run code.
    fn is_quiet(&self, item: Item) -> bool {
        item.target.variable().is_some_and(|reference| self.stores_quietly(reference))
    }

    fn destructure_object(
        &mut self,
        items: &[(PatternKey<'_, 'a>, Item<'_, 'a>)],
        rest: Option<Item<'_, 'a>>,
        object: Reg,
    ) {
        let starts_with_a_read = items.first().is_some_and(|(key, item)| {
            !matches!(key, PatternKey::Written(key) if key.is_expression()) && self.is_quiet(*item)
        });
        if !starts_with_a_read {
            self.perform(RuntimeOp::RequireObjectCoercible, &[Register(object)]);
        }
        let (mark, mut excluded) = (self.mark(), Vec::new());
        for (key, item) in items {
            let key = match key {
                PatternKey::Shorthand(name) => Key::Static(StaticKey::Name(self.name(name))),
                PatternKey::Written(key) => self.key(key),
            };
            let source = match key {
                Key::Static(key) => self.static_place(object, key, item.span),
                Key::Computed(key) => Place::Element { object, key, key_is_settled: true, span: item.span },
            };
            self.bind_item(*item, |this, dst| this.load(source, dst));
            match rest {
                Some(_) => excluded.push(self.key_operand(key)),
                None => self.release(mark),
            }
        }
        if let Some(rest) = rest {
            self.bind_item(rest, |this, dst| {
                let copy = this.scratch(dst);
                this.emit(I::NewObject { dst: Out(copy), spare: Count(0), fields: Default::default() });
                this.perform(
                    RuntimeOp::CopyDataProperties,
                    &[&[Register(copy), Register(object)], &*excluded].concat(),
                );
                this.copy(dst, Register(copy));
            });
        }
    }

    fn destructure_array(
        &mut self,
        items: &[Option<Item<'_, 'a>>],
        rest: Option<Item<'_, 'a>>,
        iterable: Reg,
    ) {
        let iteration = self.open_iteration(iterable);
        let bind_items = |this: &mut Self| {
            let step = |this: &mut Self, dst| {
                let done = this.label();
                this.step_iteration(iteration, dst, done);
                this.bind(done);
            };
            for &item in items {
                match item {
                    Some(item) => this.bind_item(item, step),
                    None => {
                        let skipped = this.temporary();
                        step(this, skipped);
                        this.release(skipped as usize);
                    }
                }
            }
            if let Some(rest) = rest {
                this.bind_item(rest, |this, dst| this.drain_iteration(iteration, dst));
            }
        };

        if items.iter().flatten().chain(&rest).all(|&item| item.default.is_none() && self.is_quiet(item)) {
            bind_items(self);
            return self.close_iteration(iteration, false);
        }
        let (value, end) = (self.temporary(), self.label());
        let protection = self.begin_cleanup(value);
        bind_items(self);
        let escapes = self.end_protection(protection);
        self.close_iteration(iteration, false);
        self.jump(end);
        self.close_on_escapes(iteration, escapes);
        self.bind(end);
    }
}
