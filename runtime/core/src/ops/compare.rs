//! Equality, ordering and `instanceof`.

use std::cmp::Ordering;

use gbc_bytecode::Comparison;

use crate::*;

impl Value {
    /// `IsStrictlyEqual`
    #[inline(always)]
    pub fn strictly_equals(self, other: Self) -> bool {
        match (self.as_cell(), other.as_cell()) {
            (Some(left), Some(right)) => {
                left == right
                    || (left.kind == right.kind
                        && left.kind < Kind::FIRST_OBJECT
                        && self.has_same_content(other))
            }
            _ => match self.as_number().zip(other.as_number()) {
                Some((left, right)) => left == right,
                None => self == other,
            },
        }
    }

    #[inline]
    fn has_same_content(self, other: Self) -> bool {
        match self.as_string().zip(other.as_string()) {
            Some((left, right)) => left.equals(right),
            None => self
                .as_bigint()
                .zip(other.as_bigint())
                .is_some_and(|(left, right)| left.compare(right).is_eq()),
        }
    }

    /// `SameValueZero`
    #[inline]
    pub fn same_value_zero(self, other: Self) -> bool {
        self.strictly_equals(other)
            || [self, other].iter().all(|value| value.as_number().is_some_and(f64::is_nan))
    }

    /// `SameValue`
    pub fn same_value(self, other: Self) -> bool {
        let zero_sign =
            |value: Self| value.as_number().filter(|&number| number == 0.0).map(f64::is_sign_negative);
        self.same_value_zero(other) && zero_sign(self) == zero_sign(other)
    }

    /// `IsLooselyEqual`
    pub fn loosely_equals(self, vm: &Vm, other: Self) -> Completion<bool> {
        use Unpacked::*;
        Ok(match (self.unpack(), other.unpack()) {
            (Undefined | Null, right) => matches!(right, Undefined | Null),
            (_, Undefined | Null) => false,
            (Object(_), Object(_)) | (String(_), String(_)) | (Symbol(_), Symbol(_)) => {
                self.strictly_equals(other)
            }
            (Object(_), _) => self.to_primitive(vm, Hint::Default)?.loosely_equals(vm, other)?,
            (_, Object(_)) => self.loosely_equals(vm, other.to_primitive(vm, Hint::Default)?)?,
            (Symbol(_), _) | (_, Symbol(_)) => false,
            _ => order_primitives(vm, self, other)? == Some(Ordering::Equal),
        })
    }

    /// `InstanceofOperator`
    pub fn instance_of(self, vm: &Vm, target: Self) -> Completion<bool> {
        if !target.is_object() {
            return Err(vm.type_error("Right-hand side of 'instanceof' is not an object"));
        }
        match target.get_method(vm, vm.symbols.has_instance)? {
            Some(method) if !method.is_default_has_instance() => {
                Ok(vm.call(method, target, &[self])?.to_boolean())
            }
            None if !target.is_callable() => {
                Err(vm.type_error("Right-hand side of 'instanceof' is not callable"))
            }
            _ => ordinary_has_instance(vm, target, self),
        }
    }

    /// Whether `prototype` is on the prototype chain of this value.
    pub fn inherits_from(self, vm: &Vm, prototype: Object) -> Completion<bool> {
        let mut next = self.as_object();
        while let Some(object) = next {
            next = object.get_prototype_of(vm)?;
            if next == Some(prototype) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Object {
    /// Whether it is `Function.prototype[Symbol.hasInstance]`.
    #[inline]
    pub fn is_default_has_instance(self) -> bool {
        self.as_native().is_some_and(|function| {
            function.owner.get() == Some(Intrinsic::FunctionPrototype)
                && function.native.name == "@@hasInstance"
        })
    }
}

/// `OrdinaryHasInstance`
pub fn ordinary_has_instance(vm: &Vm, constructor: Value, value: Value) -> Completion<bool> {
    let Some(constructor) = constructor.as_object().filter(|object| object.is_callable()) else {
        return Ok(false);
    };
    if let Some(bound) = constructor.as_bound_function() {
        vm.poll()?;
        return value.instance_of(vm, bound.target.into());
    }
    if !value.is_object() {
        return Ok(false);
    }
    let prototype = constructor.get(vm, vm.names.prototype)?;
    let prototype = prototype.as_object().ok_or_else(|| {
        vm.type_error(format_args!(
            "Function has non-object prototype '{}' in instanceof check",
            prototype.describe()
        ))
    })?;
    value.inherits_from(vm, prototype)
}

/// `IsLessThan` on primitives, as an ordering.
fn order_primitives(vm: &Vm, left: Value, right: Value) -> Completion<Option<Ordering>> {
    use Unpacked as U;
    Ok(match (left.unpack(), right.unpack()) {
        (U::String(left), U::String(right)) => Some(left.compare(right)),
        (U::BigInt(left), U::BigInt(right)) => Some(left.compare(right)),
        (U::BigInt(left), U::String(right)) => {
            BigInt::parse(vm, right.chars())?.map(|right| left.compare(right))
        }
        (U::BigInt(left), _) => left.compare_number(right.to_number(vm)?),
        (_, U::BigInt(_)) => order_primitives(vm, right, left)?.map(Ordering::reverse),
        _ => left.to_number(vm)?.partial_cmp(&right.to_number(vm)?),
    })
}

#[inline(never)]
pub fn compare(vm: &Vm, comparison: Comparison, left: Value, right: Value) -> Completion<bool> {
    let accepted = match comparison {
        Comparison::StrictEqual => return Ok(left.strictly_equals(right)),
        Comparison::LooseEqual => return left.loosely_equals(vm, right),
        Comparison::Less => Ordering::Less..=Ordering::Less,
        Comparison::LessEqual => Ordering::Less..=Ordering::Equal,
        Comparison::Greater => Ordering::Greater..=Ordering::Greater,
        Comparison::GreaterEqual => Ordering::Equal..=Ordering::Greater,
    };
    let order = match (left.as_bigint().zip(right.as_bigint()), left.as_string().zip(right.as_string())) {
        (Some((left, right)), _) => Some(left.compare(right)),
        (_, Some((left, right))) => Some(left.compare(right)),
        _ => {
            order_primitives(vm, left.to_primitive(vm, Hint::Number)?, right.to_primitive(vm, Hint::Number)?)?
        }
    };
    Ok(order.is_some_and(|order| accepted.contains(&order)))
}

/// Which entry of a `Switch` table that starts at `low` the value would select.
#[inline(always)]
pub fn switch_index(value: Value, low: i32) -> Option<usize> {
    let int = value.as_int().or_else(|| Value::number(value.as_number()? + 0.0).as_int())?;
    usize::try_from(i64::from(int) - i64::from(low)).ok()
}
