//! The array methods that take a callback, as loops around the inlined callback.

use gbc_core::ops::WalkKind;
use gbc_core::{Protector, layout};

use super::Builder;
use crate::ir::*;
use crate::machine::Helper;

/// A guess, since the library keeps no count.
const USUAL_LENGTH: f32 = 4.0;

impl Builder<'_> {
    /// Declines unless the callback can be inlined. Anything but a dense array with no holes exits.
    pub(super) fn walk(
        &mut self,
        kind: WalkKind,
        array: Node,
        args: &[Node],
        frequency: f32,
    ) -> Option<Node> {
        let (&callback, rest) = args.split_first()?;
        let makes_array = matches!(kind, WalkKind::Map | WalkKind::Filter);
        if self.frame.walk.is_some()
            || !self.is_worth_a_loop(callback, frequency)
            || (makes_array && !self.protected_by(Protector::ArraySpecies))
        {
            return None;
        }
        self.guard_ordinary_array(array);
        let (length, undefined, zero) = (self.array_length(array), self.undefined(), self.int(0));
        let this = rest.first().copied().filter(|_| kind != WalkKind::Reduce).unwrap_or(undefined);
        let (first, initial) = match (kind, rest.first()) {
            (WalkKind::Map, _) => (zero, self.array_of_holes(length)),
            (WalkKind::Filter, _) => (zero, self.new_array(&[])),
            (WalkKind::Reduce, Some(&total)) => (zero, total),
            (WalkKind::Reduce, None) => (self.int(1), self.present_element(array, zero)),
            _ => (zero, self.constant(kind.default_outcome())),
        };

        let (mut entry, mut done) = (self.new_join(), self.new_join());
        self.goto(&mut entry, ());
        self.start(entry.block);
        let index = self.out.graph.add(Op::Phi, &[first], Rep::Int, Type::INT);
        let total = (kind == WalkKind::Reduce)
            .then(|| self.out.graph.add(Op::Phi, &[initial], Rep::Tagged, Type::ANY));
        self.out.graph[entry.block].phis.extend([index].into_iter().chain(total));
        let (outcome, kind_number) = (total.unwrap_or(initial), self.int(kind as i32));
        let reach = |builder: &mut Self, element| {
            builder.frame.walk = Some([kind_number, array, length, callback, this, index, element, outcome]);
            builder.frame.checkpoint = None;
        };
        let has_more = self.compare_ints(Relation::Below, index, length);
        let is_done = self.test(Op::Not, &[has_more]);
        self.case(&mut done, is_done, |_| outcome);
        self.conditionally(|builder| {
            reach(builder, undefined);
            let element = builder.present_element(array, index);
            reach(builder, element);
            let args: Args = total.into_iter().chain([element, index, array]).collect();
            let result = builder.call(callback, this, &args, frequency * USUAL_LENGTH);
            // From here on nothing may exit to repeat the step.
            let is_truthy = builder.test(Op::Truthy, &[result]);
            match kind {
                WalkKind::Map => builder.write_element(outcome, index, result),
                WalkKind::Filter => builder.append_if(is_truthy, outcome, element),
                _ => {}
            }
            if let Some(truth) = kind.stops_at() {
                let stops = builder.expect(is_truthy, truth);
                builder.case(&mut done, stops, |builder| match kind {
                    WalkKind::Find => element,
                    WalkKind::FindIndex => index,
                    _ => builder.constant(truth),
                });
            }
            let one = builder.int(1);
            let next = builder.int_op(IntOp::Add, index, one);
            builder.close_loop(entry.block, [(index, next)].into_iter().chain(total.zip(Some(result))));
            result
        });
        (self.frame.walk, self.frame.checkpoint) = (None, None);
        Some(self.merge(done))
    }

    fn array_of_holes(&mut self, length: Node) -> Node {
        let array = self.call_helper(Helper::array_of_holes, CallKind::THROWING, &[length], Type::ARRAY);
        let capacity = self.load(Region::Array, Width::I32, array, layout::ELEMENTS_CAPACITY);
        let is_short = self.compare_ints(Relation::Below, capacity, length);
        self.guard_that(is_short, false);
        array
    }

    /// `array` holds fewer elements than some dense array does, so it can grow.
    fn append_if(&mut self, condition: Node, array: Node, value: Node) {
        let append = |this: &mut Self| {
            let length = this.array_length(array);
            this.make_room(array, length, |_| {});
            this.write_at_end(array, length, &[value]);
            array
        };
        self.choose(condition, append, |_| array);
    }
}
