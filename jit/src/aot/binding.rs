//! Binds the numbered cells of a [contract](super::contract) to those of this process.

use gbc_core::code::{Compiled, LinkTable};
use gbc_core::*;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::description::{Description, signature};
use crate::build::{Fact, Form, Outcome};
use crate::log;
use crate::machine::{Installed, Origin};
use crate::question::Question;
use crate::records::{Record, Records};

/// Why cells cannot be bound.
#[derive(Debug)]
#[expect(dead_code, reason = "the log shows the fields")]
pub enum Difference {
    Answer(Question),
    Cell(Description),
    /// The builder took two cells to be different, or the same.
    Identity,
}

/// The ids of the cells that are bound.
pub type Taken = FxHashSet<u32>;

/// Binds some cells and all that follow from them, or none.
pub struct Binding<'a> {
    vm: &'a Vm,
    contract: Records<'static>,
    cells: FixedArray,
    taken: &'a mut Taken,
    /// The cells that it has bound, each with what is left of its record.
    bound: Vec<(u32, Record<'static>)>,
    pub assumptions: Vec<Assumption>,
    /// An object whose shape is being bound.
    witness: Option<Object>,
    /// Whether watching an object has changed its shape, which running code may have checked before.
    has_reshaped: bool,
}

impl<'a> Binding<'a> {
    /// Nothing may be collected while it exists.
    pub fn new(vm: &'a Vm, contract: Records<'static>, cells: FixedArray, taken: &'a mut Taken) -> Self {
        Self {
            vm,
            contract,
            cells,
            taken,
            bound: Vec::with_capacity(16),
            assumptions: Vec::new(),
            witness: None,
            has_reshaped: false,
        }
    }

    fn cell(&self, number: u32) -> Option<Value> {
        Some(self.cells.get(number as usize)).filter(|cell| !cell.is_undefined())
    }

    fn bind(&mut self, number: u32, value: Value) -> Result<(), Difference> {
        if let Some(known) = self.cell(number) {
            return if known == value { Ok(()) } else { Err(Difference::Identity) };
        }
        let mut record = self.contract.get(number);
        let description: Description = record.read();
        if (number > 0 && value.as_cell().is_none()) || !description.fits(self.vm, value) {
            return Err(Difference::Cell(description));
        }
        if !self.taken.insert(id_of(value)) {
            return Err(Difference::Identity);
        }
        self.cells.set(number as usize, value);
        self.bound.push((number, record));
        Ok(())
    }

    fn check(&mut self, fact: Fact) -> Result<(), Difference> {
        let [Some(subject), Some(key)] = fact.inputs.map(|number| self.cell(number)) else { return Ok(()) };
        let shape = subject.shape_id();
        let answer = fact.question.answer(self.vm, subject, key, self.witness);
        self.has_reshaped |= subject.shape_id() != shape;
        let answer = answer
            .filter(|answer| (answer.action as u8, answer.offset) == (fact.action, fact.offset))
            .ok_or(Difference::Answer(fact.question))?;
        self.assumptions.extend(answer.assumption);
        match fact.value {
            Outcome::Cell(number) => self.bind(number, answer.value),
            Outcome::Bits(bits) if bits == answer.value.bits() => Ok(()),
            Outcome::Bits(_) => Err(Difference::Answer(fact.question)),
        }
    }

    fn bind_and_check(&mut self, cells: impl Iterator<Item = (u32, Value)>) -> Result<(), Difference> {
        cells.into_iter().try_for_each(|(number, value)| self.bind(number, value))?;
        let mut next = 0;
        while let Some(&(_, mut record)) = self.bound.get(next) {
            record.items().try_for_each(|fact| self.check(fact))?;
            self.bound[next].1 = record;
            next += 1;
        }
        // One answer may have undone another.
        let all_hold = self.assumptions.iter().all(|assumption| assumption.holds(self.vm));
        if all_hold { Ok(()) } else { Err(Difference::Identity) }
    }

    /// On success, the links of the cells are yet to be written.
    pub fn attempt(&mut self, cells: impl Iterator<Item = (u32, Value)>) -> Result<(), Difference> {
        self.bind_and_check(cells).inspect_err(|_| {
            for (number, _) in self.bound.drain(..) {
                self.taken.remove(&id_of(self.cells.get(number as usize)));
                self.cells.set(number as usize, Value::UNDEFINED);
            }
            self.assumptions.clear();
        })
    }

    pub fn write_links(&mut self, table: &LinkTable) {
        for (number, mut record) in self.bound.drain(..) {
            for (place, form) in record.items::<(u32, Form)>() {
                self.vm
                    .link(table, LinkTable::FIRST_LINK + place)
                    .set(form.word(self.cells.get(number as usize)));
            }
        }
    }
}

fn id_of(cell: Value) -> u32 {
    cell.as_cell().map_or(0, Gc::id)
}

/// For a guard of running code that `value` has failed. Gives true if the code may go on as if it had passed.
pub fn bind_choice(vm: &Vm, compiled: Compiled, choice: u32, value: Value) -> bool {
    let Origin::Image { contract, ref taken, .. } = Installed::of(&compiled).origin else { return false };
    let taken = &mut taken.borrow_mut();
    // The code holds values that only its exits describe.
    vm.without_collecting(|| {
        let mut binding = Binding::new(vm, contract, compiled.cells, taken);
        let mut record = contract.get(contract.len() - 1 - choice);
        let mut free: SmallVec<[(u32, Option<u32>); 6]> =
            record.items().filter(|&(number, _)| binding.cell(number).is_none()).collect();
        let mut cell = value;
        if let Some(object) = value.as_object().filter(|_| free.iter().any(|it| it.1.is_some())) {
            (cell, binding.witness) = (object.shape().pack(), Some(object));
            let own = (free.len() > 1).then(|| signature(vm, object.shape()));
            free.sort_by_key(|it| it.1 != own);
        }
        let mut attempt = |&(number, _): &(u32, _)| {
            binding
                .attempt([(number, cell)].into_iter())
                .inspect_err(|why| log::refused(vm, compiled.code, why))
                .is_ok()
        };
        if !free.iter().any(&mut attempt) {
            return false;
        }
        binding.write_links(&compiled.table);
        binding.assumptions.iter().for_each(|&assumption| vm.add_assumption(compiled, assumption));
        vm.is_valid(compiled) && !binding.has_reshaped
    })
}
