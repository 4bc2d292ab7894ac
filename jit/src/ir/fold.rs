//! Simplifications that need to look only at an operation and its operands.

use gbc_core::ops::Binary;

use super::*;

impl Graph {
    /// A node that already has the operation's value, if there is one.
    pub fn fold(&mut self, op: Op, args: &[Node]) -> Option<Node> {
        let first = self[*args.first()?].clone();
        match op {
            Op::ToInt | Op::AsInt | Op::Truncate if first.rep == Rep::Int => Some(args[0]),
            Op::ToInt | Op::Truncate => match (first.op, &first.args[..]) {
                (Op::ToFloat, &[int]) if self[int].rep == Rep::Int => Some(int),
                (Op::UnsignedToFloat, &[int]) if op == Op::Truncate => Some(int),
                (Op::Float(bits), _) if op == Op::Truncate => {
                    Some(self.int(gbc_core::to_int32(f64::from_bits(bits))))
                }
                _ => None,
            },
            Op::ToFloat if first.rep == Rep::Float => Some(args[0]),
            Op::ToFloat => self.as_int(args[0]).map(|int| self.float(int.into())),
            Op::IntOp(operator) | Op::Checked(operator) => self.fold_int(operator, args),
            Op::Select => self.as_bool(args[0]).map(|condition| args[if condition { 1 } else { 2 }]),
            Op::Truthy if first.rep == Rep::Bool => Some(args[0]),
            Op::Not if first.op == Op::Not => Some(first.args[0]),
            _ => self.decide(op, args).map(|answer| self.boolean(answer)),
        }
    }

    fn fold_int(&mut self, operator: IntOp, args: &[Node]) -> Option<Node> {
        let right = self.as_int(*args.get(1)?)?;
        let binary = match operator {
            IntOp::Add => Binary::Add,
            IntOp::Sub => Binary::Sub,
            IntOp::Mul => Binary::Mul,
            IntOp::And => Binary::BitAnd,
            IntOp::Or => Binary::BitOr,
            IntOp::Xor => Binary::BitXor,
            IntOp::Shl => Binary::Shl,
            IntOp::Shr => Binary::Shr,
            IntOp::UShr => Binary::UShr,
            _ => return None,
        };
        if right == 0 && !matches!(operator, IntOp::Mul | IntOp::And) {
            return Some(args[0]);
        }
        binary.on_ints(self.as_int(args[0])?, right).map(|result| self.int(result))
    }

    fn decide(&self, op: Op, args: &[Node]) -> Option<bool> {
        let (first, last) = (&self[args[0]], &self[*args.last()?]);
        let ints = self.as_int(args[0]).zip(self.as_int(*args.last()?));
        match op {
            Op::Is(ty) if ty.contains(first.ty) => Some(true),
            Op::Is(ty) => (!ty.intersects(first.ty)).then_some(false),
            Op::HasKind(kind) => (!first.ty.intersects(Type::of_kind(kind))).then_some(false),
            Op::Not => self.as_bool(args[0]).map(|value| !value),
            Op::Truthy if (Type::OBJECT | Type::SYMBOL).contains(first.ty) => Some(true),
            Op::Truthy if (Type::NULLISH | Type::UNINITIALIZED).contains(first.ty) => Some(false),
            Op::Truthy => self.as_int(args[0]).map(|int| int != 0),
            Op::Intersects => ints.map(|(left, right)| left & right != 0),
            Op::IsOneOf => first.op.is_constant().then(|| args[1..].contains(&args[0])),
            Op::Compare(_, Rep::Float) => None,
            Op::Compare(Relation::Equal, _) if args[0] == args[1] => Some(true),
            // Equal constants are one node.
            Op::Compare(Relation::Equal, _) if first.op.is_constant() && last.op.is_constant() => Some(false),
            Op::Compare(Relation::Equal, Rep::Tagged) => (!first.ty.intersects(last.ty)).then_some(false),
            Op::Compare(Relation::Less, _) => ints.map(|(left, right)| left < right),
            Op::Compare(Relation::LessEqual, _) => ints.map(|(left, right)| left <= right),
            Op::Compare(Relation::Below, _) => ints.map(|(left, right)| (left as u32) < right as u32),
            _ => None,
        }
    }
}
