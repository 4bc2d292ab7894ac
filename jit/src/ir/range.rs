//! The bounds of int32 nodes, as far as a short look at their operands shows them.

use super::*;

/// The least and the greatest value.
type Bounds = (i64, i64);

const ANY: Bounds = (i32::MIN as i64, i32::MAX as i64);
const DEPTH: u32 = 4;

fn fits(bounds: &Bounds) -> bool {
    ANY.0 <= bounds.0 && bounds.1 <= ANY.1
}

impl Graph {
    /// Whether an int32 node is known not to be negative.
    pub fn is_natural(&self, node: Node) -> bool {
        self.bounds(node, DEPTH).0 >= 0
    }

    /// Whether the exact result is known to be within the range of an int32.
    pub fn cannot_overflow(&self, operator: IntOp, left: Node, right: Node) -> bool {
        self.exact_bounds(operator, left, right, DEPTH).is_some_and(|bounds| fits(&bounds))
    }

    fn bounds(&self, node: Node, depth: u32) -> Bounds {
        let Inst { op, args, .. } = &self[node];
        match (*op, &args[..]) {
            (Op::Int(value), _) => (value.into(), value.into()),
            (Op::Load(access), _) => match access.width {
                Width::U8 | Width::U16 => (0, (1 << (access.width.bytes() * 8)) - 1),
                Width::I8 | Width::I16 => (i16::MIN.into(), i16::MAX.into()),
                _ => ANY,
            },
            (Op::IntOp(operator) | Op::Checked(operator), &[left, right]) if depth > 0 => {
                self.exact_bounds(operator, left, right, depth - 1).filter(fits).unwrap_or(ANY)
            }
            _ => ANY,
        }
    }

    fn exact_bounds(&self, operator: IntOp, left: Node, right: Node, depth: u32) -> Option<Bounds> {
        let count = self.as_int(right).map(|count| count & 31);
        let (left, right) = (self.bounds(left, depth), self.bounds(right, depth));
        Some(match operator {
            IntOp::Add => (left.0 + right.0, left.1 + right.1),
            IntOp::Sub => (left.0 - right.1, left.1 - right.0),
            IntOp::Mul => {
                let corners = [left.0 * right.0, left.0 * right.1, left.1 * right.0, left.1 * right.1];
                (corners.into_iter().min()?, corners.into_iter().max()?)
            }
            IntOp::And => (0, [left, right].into_iter().filter(|side| side.0 >= 0).map(|side| side.1).min()?),
            IntOp::Shl => (left.0 << count?, left.1 << count?),
            IntOp::Shr => (left.0 >> count?, left.1 >> count?),
            IntOp::UShr => (0, i64::from(u32::MAX) >> count?),
            _ => return None,
        })
    }
}
