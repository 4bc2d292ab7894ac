//! Finds the code for a function in the executable, and installs it.

use std::cell::OnceCell;

use gbc_core::code::{Compiled, CompiledData, LinkTable, Temperature};
use gbc_core::*;
use rustc_hash::FxHashMap;

use super::binding::{Binding, Taken};
use super::description::digest;
use super::image::{Image, outline};

use crate::build::{Start, given_cells};
use crate::machine::{Installed, Origin, Shared};
use crate::question::NOTHING;
use crate::{driver, log};

/// How often an entry may be installed, if assumptions keep being broken.
const MAX_INSTALLS: u8 = 4;
/// How many of the entries for equal functions are tried.
const MAX_CANDIDATES: usize = 3;
/// How many calls and loop iterations generic code makes before the function is left to the JIT.
const GENERIC_BUDGET: u64 = 20_000;

traced! {
    /// By entry: the code that last had its link table, and how many have had it.
    #[derive(Default)]
    struct Tenants {
        by_entry: GcRefCell<FxHashMap<u32, (Compiled, u8)>>,
    }
}

/// Gives whether the function now has machine code for `start`.
pub fn attach(vm: &Vm, code: Code, start: Start) -> bool {
    let Some((image, body)) = Image::own().zip(code.body()) else { return false };
    let outline = outline(code, &body);
    let Some(digest) = image.has_outline(outline).then(|| digest(vm, code)).flatten() else { return false };
    let tenants = vm.extension::<Tenants>();
    let is_free = |number: &u32| {
        tenants.by_entry.borrow().get(number).is_none_or(|(last, count)| {
            let is_finished = Installed::of(last).is_retired.get() || *count >= MAX_INSTALLS;
            !is_finished && !vm.is_valid(*last) && !vm.is_running(*last)
        })
    };
    let mut candidates = image.candidates(outline, digest);
    candidates.retain(|&number| image.entry(number).0.position == start.map(|start| start.0));
    candidates.sort_by_cached_key(|&number| image.entry(number).0.function.abs_diff(code.index.0));
    let mut usable = candidates.into_iter().take(MAX_CANDIDATES).filter(is_free);
    let installed = usable.find_map(|number| {
        Some((number, vm.without_collecting(|| install(vm, image, number, code, start))?))
    });
    installed.is_some_and(|(number, compiled)| {
        let mut by_entry = tenants.by_entry.borrow_mut_adding([compiled]);
        let count = by_entry.get(&number).map_or(0, |last| last.1);
        by_entry.insert(number, (compiled, count + 1));
        true
    })
}

fn install(vm: &Vm, image: &Image, number: u32, code: Code, start: Start) -> Option<Compiled> {
    let (entry, contract) = image.entry(number);
    let cells = FixedArray::new(vm, entry.cells, Value::UNDEFINED);
    let mut taken = Taken::with_capacity_and_hasher(entry.cells as usize, Default::default());
    let mut binding = Binding::new(vm, contract, cells, &mut taken);
    let given = [NOTHING].into_iter().chain(given_cells(code, start));
    // Binding costs in proportion to the cells, and is not worth it for a function that is nearly done.
    let is_early =
        start.is_none() && vm.temperature(code) == Temperature::Warm && code.effort() < entry.cells;
    if is_early || given.clone().count() != entry.given as usize {
        return None;
    }
    binding.attempt((0..).zip(given)).inspect_err(|why| log::refused(vm, code, why)).ok()?;

    let table = LinkTable::fixed(entry.table.0, entry.table.1);
    (0..entry.table.1).for_each(|word| vm.link(&table, word).set(0));
    vm.link(&table, LinkTable::BUDGET).set(GENERIC_BUDGET);
    binding.write_links(&table);
    let assumptions = GcRefCell::new(binding.assumptions);
    Shared::fill(vm, image.code.as_ptr().addr());
    let machine_code = &image.code[entry.code.start as usize..entry.code.end as usize];
    let installed: Box<dyn code::MachineCode> = Installed::new(
        Origin::Image { code: machine_code, contract, taken: taken.into() },
        image.sites(number).into(),
    );
    let compiled = vm.manage(CompiledData {
        code,
        position: entry.position,
        serial: driver::history(vm).next_serial(),
        table,
        cells,
        assumptions,
        machine: OnceCell::from(installed),
        entry: None.into(),
    });
    log::compiled(vm, compiled, machine_code.len(), None);
    vm.install(compiled).then_some(compiled)
}

/// Lets go of the code that is not running, and of all that it keeps alive. It is about to be invalidated.
pub fn release(vm: &Vm) {
    vm.extension::<Tenants>().by_entry.borrow_mut_removing().retain(|_, tenant| vm.is_running(tenant.0));
}
