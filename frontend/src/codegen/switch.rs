//! The `switch` statement.

use gbc_bytecode::{Int, MAX_LIST_LENGTH};

use super::*;

const MIN_TABLE_CASES: usize = 4;
/// A jump table may have this many entries for each case, and some to spare.
const MAX_ENTRIES_PER_CASE: usize = 4;
const SPARE_ENTRIES: usize = 32;

impl<'a> Generator<'_, 'a> {
    pub(super) fn switch(&mut self, it: &SwitchStatement<'a>) {
        let subject = self.operand_register(&it.discriminant, None, true);
        let open = self.enter_scope(ScopeId::of(&it.scope_id));
        it.cases.iter().for_each(|case| self.hoist_functions(&case.consequent));
        let disposal = self.begin_disposal();
        self.with_target(false, true, Vec::new(), |this, end| {
            let labels: Vec<Label> = it.cases.iter().map(|_| this.label()).collect();
            let cases = || it.cases.iter().zip(labels.iter().copied());
            let default = cases().find(|(case, _)| case.test.is_none()).map_or(end, |(_, label)| label);
            let tests: Vec<_> =
                cases().filter_map(|(case, label)| Some((case.test.as_ref()?, label))).collect();
            match this.jump_table(&tests, default) {
                Some((low, targets)) => {
                    this.emit(I::Switch { value: In(subject), low, targets: targets.into() })
                }
                None => tests.iter().for_each(|&(test, target)| this.jump_if_same(subject, test, target)),
            }
            this.jump(default);
            for (case, label) in cases() {
                this.bind(label);
                case.consequent.iter().for_each(|it| this.statement(it));
            }
        });
        self.end_disposal(disposal);
        self.leave_scope(open);
    }

    fn jump_if_same(&mut self, subject: Reg, test: &Expression<'a>, target: Label) {
        let mark = self.mark();
        let rhs = self.value(test, None);
        self.emit(I::JumpCompare {
            lhs: In(subject),
            rhs,
            comparison: Comparison::StrictEqual,
            when: true,
            target,
        });
        self.release(mark);
    }

    fn jump_table(
        &mut self,
        tests: &[(&Expression<'a>, Label)],
        default: Label,
    ) -> Option<(Int, Vec<Label>)> {
        if tests.len() < MIN_TABLE_CASES || !self.input.options.optimize {
            return None;
        }
        let cases = tests.iter().map(|&(test, label)| match self.constant_value(test)? {
            Constant::Int(value) => Some((value, label)),
            _ => None,
        });
        let cases: Vec<_> = cases.collect::<Option<_>>()?;
        let (low, high) = (cases.iter().map(|it| it.0).min()?, cases.iter().map(|it| it.0).max()?);
        let last = high.abs_diff(low) as usize;
        if last >= MAX_LIST_LENGTH.min(cases.len() * MAX_ENTRIES_PER_CASE + SPARE_ENTRIES) {
            return None;
        }
        let mut targets = vec![default; last + 1];
        // The first of equal cases wins.
        for &(value, label) in cases.iter().rev() {
            targets[value.abs_diff(low) as usize] = label;
        }
        Some((Int(low), targets))
    }
}
