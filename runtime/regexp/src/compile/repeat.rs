//! Emits quantifiers.

use super::{Compiler, Context};
use crate::analysis;
use crate::charset::CharSet;
use crate::node::Repeat;
use crate::program::{GiveBack, Guard, Instruction, Label, Register, UNBOUNDED};

impl Compiler {
    pub(super) fn repeat(&mut self, repeat: &Repeat, outer: Context) {
        let &Repeat { ref body, min, max, .. } = repeat;
        if !outer.behind
            && let Some(set) = body.as_set()
        {
            return self.character_loop(&set, repeat, outer.follow);
        }
        let follow = if max == 1 { outer.follow } else { outer.follow | body.facts.first };
        let inner = Context { follow, runs_once: false, ..outer };
        let (start, decision) = match (min, max) {
            (0, 1) => {
                let fork = self.reserve();
                self.iteration(repeat, None, inner);
                (fork + 1, fork)
            }
            (0, UNBOUNDED) => {
                let entry = self.reserve();
                self.iteration(repeat, None, inner);
                self.patch(entry, Instruction::Jump(self.here()));
                (entry + 1, self.loop_test(repeat, outer))
            }
            (1, UNBOUNDED) if body.facts.min_length > 0 => {
                let start = self.here();
                self.iteration(repeat, None, inner);
                (start, self.loop_test(repeat, outer))
            }
            _ => {
                let counter = self.registers(1);
                self.emit(Instruction::ResetCounter(counter));
                let (head, fork) = (self.reserve(), self.reserve());
                self.iteration(repeat, Some(counter), inner);
                self.emit(Instruction::Increment(counter));
                self.emit(Instruction::Jump(head));
                self.patch(head, Instruction::Loop { counter, min, max, body: fork + 1, exit: self.here() });
                (fork + 1, fork)
            }
        };
        let (again, leave) = ((start, inner.start_of(body)), (self.here(), outer.follow));
        let fork = if repeat.greedy { self.fork(again, leave) } else { self.fork(leave, again) };
        self.patch(decision, fork);
    }

    /// Reserves the fork of an unbounded loop, after a scan that stands in for iterations with no choice in
    /// them, such as the ordinary characters of `"(?:[^"\\]|\\.)*"`.
    fn loop_test(&mut self, repeat: &Repeat, outer: Context) -> Label {
        let steps = analysis::plain_steps(&repeat.body) - outer.follow;
        if steps != Guard::NOTHING && !repeat.body.facts.has_captures {
            self.span(&steps.members(), 0, UNBOUNDED, Guard::ANYTHING, GiveBack::Never);
        }
        self.reserve()
    }

    /// Emits the body once, with the bookkeeping that it needs.
    fn iteration(&mut self, repeat: &Repeat, counter: Option<Register>, context: Context) {
        let facts = &repeat.body.facts;
        let mark = (facts.min_length == 0 && repeat.min < repeat.max).then(|| self.registers(1));
        if let Some(mark) = mark {
            self.emit(Instruction::SaveUndoably(mark));
        }
        // A group that takes part in every iteration overwrites itself.
        if facts.has_optional_captures && repeat.max > 1 {
            self.emit(Instruction::Unset { start: 2 * repeat.groups.start, end: 2 * repeat.groups.end });
        }
        self.node(&repeat.body, context);
        if let Some(mark) = mark {
            self.emit(Instruction::RequireProgress {
                mark,
                counter: counter.unwrap_or(mark),
                min: repeat.min,
            });
        }
    }

    fn character_loop(&mut self, set: &CharSet, repeat: &Repeat, follow: Guard) {
        let &Repeat { min, max, greedy, .. } = repeat;
        let contested = repeat.body.facts.first & follow;
        let give_back = match contested {
            _ if min == max => GiveBack::Never,
            Guard::NOTHING => GiveBack::Never,
            Guard::WIDE => GiveBack::Utf16Only,
            _ => GiveBack::Always,
        };
        // With a single place to stop, a lazy loop and a greedy one are the same.
        if greedy || give_back == GiveBack::Never {
            return self.span(set, min, max, follow, give_back);
        }
        if min > 0 {
            self.span(set, min, min, Guard::ANYTHING, GiveBack::Never);
        }
        let (class, follow) = (self.class(set), self.guard(follow));
        self.emit(Instruction::LazySpan {
            class,
            max: if max == UNBOUNDED { max } else { max - min },
            follow,
        });
    }

    fn span(&mut self, set: &CharSet, min: u32, max: u32, follow: Guard, give_back: GiveBack) {
        let (class, follow) = (self.class(set), self.guard(follow));
        self.emit(Instruction::Span { class, min, max, follow, give_back });
    }
}
