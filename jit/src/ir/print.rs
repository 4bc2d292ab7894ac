//! The text form of a graph.

use std::fmt::{self, Display, Formatter};

use gbc_core::Value;

use super::*;

impl Display for Type {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let whole = Type::all().iter_defined().find(|&(_, ty)| ty == *self).map(|(name, _)| name.to_owned());
        let parts = || self.iter_names().map(|(name, _)| name).collect::<Vec<_>>().join("|");
        f.write_str(&whole.unwrap_or_else(parts).to_lowercase())
    }
}

impl Type {
    fn iter_defined(self) -> impl Iterator<Item = (&'static str, Type)> {
        <Type as bitflags::Flags>::FLAGS.iter().map(|flag| (flag.name(), *flag.value()))
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let access = |name: &str, access: &Access| format!("{name} {:?}+{}", access.region, access.offset);
        let text = match self {
            Op::Load(at) => access("load", at),
            Op::Store(at) => access("store", at),
            Op::Initialize(at) => access("init", at),
            Op::Is(ty) => format!("is {ty}"),
            Op::IntOp(operator) => format!("int_{operator:?}"),
            Op::Checked(operator) => format!("checked_{operator:?}"),
            Op::FloatOp(operator) => format!("float_{operator:?}"),
            Op::Compare(relation, _) => format!("{relation:?}"),
            Op::Guard(expected) => if *expected { "guard" } else { "guard_not" }.into(),
            Op::Call(_) => "call".into(),
            other => format!("{other:?}"),
        };
        f.write_str(&text.to_lowercase())
    }
}

impl Graph {
    /// Numbers nodes and blocks in order of appearance, so that the text does not change with dead code.
    fn name(&self, node: Node, numbers: &FxHashMap<Node, usize>) -> String {
        let named = [
            (Value::UNDEFINED, "undefined"),
            (Value::NULL, "null"),
            (Value::UNINITIALIZED, "uninitialized"),
            (Value::HOLE, "hole"),
        ];
        match self[node].op {
            Op::Int(value) => value.to_string(),
            Op::Float(bits) => format!("{:?}", f64::from_bits(bits)),
            Op::Bool(value) => value.to_string(),
            Op::Bits(bits) => named
                .iter()
                .find(|(value, _)| value.bits() == bits)
                .map_or_else(|| bits.to_string(), |(_, name)| (*name).into()),
            Op::Link(index) | Op::Id(index, _) => {
                self.link_names.get(index as usize).cloned().unwrap_or_else(|| format!("link{index}"))
            }
            Op::Shared(word) => word.to_string(),
            Op::Parameter(parameter) => format!("{parameter:?}").to_lowercase(),
            _ => format!("v{}", numbers.get(&node).copied().unwrap_or(usize::MAX)),
        }
    }
}

impl Display for Graph {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let nodes = |block: Block| self[block].phis.iter().chain(&self[block].body).copied();
        let numbers = self
            .order
            .iter()
            .flat_map(|&block| nodes(block))
            .filter(|&node| self[node].rep != Rep::None)
            .zip(0..)
            .collect();
        let ranks = self.ranks();
        let name = |node| self.name(node, &numbers);
        let label = |block: &Block| format!("block{}", ranks[block.index()]);
        for block in &self.order {
            writeln!(f, "{}:", label(block))?;
            for node in nodes(*block) {
                let Inst { op, args, rep, .. } = &self[node];
                let result = if *rep == Rep::None {
                    String::new()
                } else {
                    format!("{}: {rep:?} = ", name(node)).to_lowercase()
                };
                let args = args.iter().map(|&arg| name(arg)).collect::<Vec<_>>().join(", ");
                writeln!(f, "  {}", format!("{result}{op} {args}").trim_end())?;
            }
            match &self[*block].end {
                End::Open => writeln!(f, "  open"),
                End::Jump(target) => writeln!(f, "  jump {}", label(target)),
                End::Branch(condition, yes, no) => {
                    writeln!(f, "  branch {}, {}, {}", name(*condition), label(yes), label(no))
                }
                End::Switch(index, targets) => writeln!(
                    f,
                    "  switch {}, {}",
                    name(*index),
                    targets.iter().map(label).collect::<Vec<_>>().join(", ")
                ),
                End::Return(value) => writeln!(f, "  return {}", name(*value)),
                End::Exit(state) => {
                    writeln!(f, "  {}", format!("exit {:?}", self[*state].kind).to_lowercase())
                }
            }?;
        }
        Ok(())
    }
}
