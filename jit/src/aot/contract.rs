//! Writes down what a graph needs of the heap.
//!
//! A contract has a record for each cell: its [`Description`], the facts to check once it is bound, and its links.
//! Then come the choices, last first, each a list of cells with the signatures of those that are shapes. The facts of
//! cell 0 are those that can be checked before the code runs, in an order in which they can.

use gbc_core::{ShapeData, Vm};

use super::description::{Description, signature};
use crate::build::{Fact, Form, Links, Outcome};
use crate::question::managed;
use crate::records::RecordWriter;

fn result(fact: &Fact) -> Option<usize> {
    if let Outcome::Cell(cell) = fact.value { Some(cell as usize) } else { None }
}

/// Drops the facts that only lead to a cell which nothing uses.
fn needed_facts(links: &Links, is_used: &mut [bool]) -> Vec<Fact> {
    let mut is_needed = vec![false; links.facts.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (fact, is_needed) in
            links.facts.iter().zip(&mut is_needed).rev().filter(|(_, is_needed)| !**is_needed)
        {
            if !fact.question.is_navigation() || result(fact).is_none_or(|cell| is_used[cell]) {
                fact.inputs
                    .iter()
                    .map(|&cell| cell as usize)
                    .chain(result(fact))
                    .for_each(|cell| is_used[cell] = true);
                (*is_needed, changed) = (true, true);
            }
        }
    }
    links.facts.iter().zip(is_needed).filter_map(|(&fact, is_needed)| is_needed.then_some(fact)).collect()
}

/// Takes the facts that follow from the cells that are bound, in an order in which they do, and binds their results.
fn take_following(facts: &mut Vec<Fact>, is_bound: &mut [bool]) -> Vec<Fact> {
    let mut taken = Vec::new();
    loop {
        let before = taken.len();
        taken.extend(facts.extract_if(.., |fact| {
            let follows = fact.inputs.iter().all(|&cell| is_bound[cell as usize]);
            result(fact).filter(|_| follows).into_iter().for_each(|cell| is_bound[cell] = true);
            follows
        }));
        if taken.len() == before {
            return taken;
        }
    }
}

/// `given` is the number of cells that are bound at first.
pub fn write(vm: &Vm, links: &Links, given: usize) -> Result<Vec<u8>, &'static str> {
    let count = links.cells.len();
    let guessed = || links.choices.iter().flatten().map(|&cell| cell as usize);
    let (mut is_used, mut forms) = (vec![false; count], vec![Vec::<(u32, Form)>::new(); count]);
    (0..).zip(&links.links).for_each(|(place, &(cell, form))| forms[cell as usize].push((place, form)));
    let linked =
        || links.links.iter().map(|link| link.0).chain(links.built.iter().copied()).map(|cell| cell as usize);
    linked().chain(guessed()).for_each(|cell| is_used[cell] = true);
    let mut facts = needed_facts(links, &mut is_used);

    let mut is_bound: Vec<_> = (0..count).map(|cell| cell < given).collect();
    let mut checks = vec![Vec::new(); count];
    checks[0] = take_following(&mut facts, &mut is_bound);
    let is_bound_at_first = is_bound.clone();
    guessed().for_each(|cell| is_bound[cell] = true);
    for fact in take_following(&mut facts, &mut is_bound) {
        let late = fact.inputs.into_iter().filter(|&cell| !is_bound_at_first[cell as usize]);
        late.for_each(|cell| checks[cell as usize].push(fact));
    }
    assert!(linked().all(|cell| is_bound[cell]), "the builder used a cell that it did not ask for");

    let mut records = RecordWriter::default();
    for (number, cell) in links.cells.iter().enumerate() {
        let is_built = links.built.contains(&(number as u32));
        let description = Description::of(vm, cell, is_built).ok_or("it belongs to another realm")?;
        records.push(&(description, &checks[number], &forms[number]));
    }
    for choice in links.choices.iter().rev() {
        let shape = |cell: u32| managed::<ShapeData>(links.cells.at(cell as usize));
        let cells: Vec<_> =
            choice.iter().map(|&cell| (cell, shape(cell).map(|it| signature(vm, it)))).collect();
        records.push(&cells);
    }
    Ok(records.finish())
}
