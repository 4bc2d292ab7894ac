//! Annex B lets sloppy code assign to a call, which fails only when it runs. The parser refuses that, so
//! such a target is given a property access and the text is parsed again.

use oxc_ast::ast::{Expression, SimpleAssignmentTarget};
use oxc_span::Span;

use crate::diagnostic::Fault;

pub const INVALID_TARGET: &str = "Cannot assign to this expression";
const PADDING: &str = ".$ ";
/// Each target costs a parse.
const MAX_TARGETS: usize = 32;

/// Where padding starts in the padded text, in ascending order.
#[derive(Default)]
pub struct CallTargets(Vec<u32>);

impl CallTargets {
    /// `text` with padding after the refused `target`, if that may be a call.
    pub fn pad(&mut self, text: &str, target: Span) -> Option<String> {
        let (before, after) = text.split_at_checked(target.end as usize)?;
        if !before.ends_with(')') || self.0.len() == MAX_TARGETS || self.0.contains(&target.end) {
            return None;
        }
        let place = self.0.partition_point(|&start| start < target.end);
        self.0[place..].iter_mut().for_each(|start| *start += PADDING.len() as u32);
        self.0.insert(place, target.end);
        Some([before, PADDING, after].concat())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The call that `target` was written as.
    pub fn call<'t, 'a>(&self, target: &'t SimpleAssignmentTarget<'a>) -> Option<&'t Expression<'a>> {
        let SimpleAssignmentTarget::StaticMemberExpression(member) = target else { return None };
        let is_padding = self.0.contains(&member.property.span.start.wrapping_sub(1));
        (is_padding && matches!(member.object, Expression::CallExpression(_))).then_some(&member.object)
    }

    pub fn first_offset(&self) -> u32 {
        self.0.first().copied().unwrap_or_default()
    }

    pub fn original_offset(&self, offset: u32) -> u32 {
        let padding_before = |&start: &u32| offset.saturating_sub(start).min(PADDING.len() as u32);
        offset - self.0.iter().map(padding_before).sum::<u32>()
    }

    pub fn restore(&self, fault: Fault) -> Fault {
        Fault { offset: self.original_offset(fault.offset), ..fault }
    }
}
