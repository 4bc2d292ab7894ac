//! Deoptimisation: rebuilds the interpreter's frames from those of compiled code.

use gbc_core::code::{Compiled, InlineFrame, LinkTable};
use gbc_core::frame::{CompiledFrame, RebuiltFrame};
use gbc_core::*;

use super::{Installed, Origin};
use crate::ir::{Arguments, ExitKind, FrameLayout, Node, Rep, Site, Width};
use crate::lower::{Exit, Location};
use crate::records::{Record, Records};

/// Finishes the call that `record` belongs to, and unlinks it. `result` is that of the call it was making.
///
/// # Safety
/// `record` must head the chain, with the values of the exit at its site in the words that follow it.
pub(super) unsafe extern "C" fn exit(
    vm: &Vm,
    record: *const CompiledFrame,
    result: Completion,
) -> Completion {
    // SAFETY: the caller's contract.
    let (CompiledFrame { caller, site, .. }, compiled) =
        unsafe { (record.read(), vm.compiled_with_table((*record).table)) };
    vm.stack.chain.set(caller);
    let installed = Installed::of(&compiled);
    let sites = Records(&installed.sites);
    let site_at = |site: u32| {
        let mut record = sites.get(site);
        (record.read::<Site>().frame(compiled.cells), record)
    };
    let frames = || std::iter::successors(Some(site_at(site)), |(frame, _)| frame.caller.map(site_at));
    let catches =
        |frame: InlineFrame| frame.code.body().is_some_and(|body| body.catch_at(frame.position).is_some());
    let (innermost, mut rest) = site_at(site);
    let (_, exit): (FrameLayout, Option<Exit>) = rest.read();
    let exit = &exit.expect("code leaves only at an exit");
    let outcome = match exit.kind {
        ExitKind::Guard | ExitKind::Unreached | ExitKind::Spent => {
            count_failure(vm, compiled, site, exit.kind, innermost);
            None
        }
        ExitKind::Throw | ExitKind::AfterCall => Some(result),
    };
    let is_caught = || vm.termination().is_none() && frames().any(|(frame, _)| catches(frame));
    if outcome == Some(Err(Thrown)) && !is_caught() {
        return Err(Thrown);
    }

    // The slots keep every value alive, and the lists keep what is made here.
    let (arrays, mut layouts): (_, Vec<_>) = (List::new(vm), frames().collect());
    let mut values = ExitValues { vm, compiled, record, made: Vec::new(), kept: List::new(vm) };
    // SAFETY: the caller's contract.
    let mut words = unsafe { values.make_virtuals(exit).iter().map(|&location| values.read(location)) };
    layouts.reverse();
    // SAFETY: the builder listed the values of each frame in this order.
    let next_frame =
        |(place, mut record): (_, Record)| unsafe { rebuild(vm, place, &record.read(), &mut words, arrays) };
    let frames: Vec<_> = layouts.into_iter().map(next_frame).collect();
    let outcome = match (outcome, words.next()) {
        (Some(Ok(result)), Some(this)) => {
            // SAFETY: a value after those of the frames is the `this` of a `new`.
            let this = unsafe { Value::from_bits(this) };
            Some(vm.construct_result(result, this).map(Value::from))
        }
        _ => outcome,
    };
    let result = (vm.hooks.interpreter.take_over)(vm, &frames, outcome, compiled.position.is_some());
    std::hint::black_box((arrays, compiled, values.kept));
    result
}

/// # Safety
/// `words` must go on with the values that `layout` describes.
unsafe fn rebuild(
    vm: &Vm,
    place: InlineFrame,
    layout: &FrameLayout,
    words: &mut impl Iterator<Item = u64>,
    arrays: List<FixedArray>,
) -> RebuiltFrame {
    let mut word = || words.next().expect("an exit has a location for each value");
    // SAFETY: the caller's contract.
    let value = |bits| unsafe { Value::from_bits(bits) };
    let new_array = |length| {
        let array = FixedArray::new(vm, length, Value::UNDEFINED);
        arrays.push(array);
        array
    };
    let (closure, new_target) = (value(word()).as_closure().expect("a frame runs a closure"), value(word()));
    let scope = if layout.has_own_scope { value(word()).as_scope() } else { closure.scope() };
    let constructed = layout.is_constructing.then(|| value(word()));
    let arguments = match layout.arguments {
        Arguments::None => None,
        Arguments::Listed(count) => Some(new_array(count))
            .inspect(|array| (0..array.len()).for_each(|index| array.set(index, value(word())))),
        Arguments::Incoming => {
            // SAFETY: these are the arguments that the function was called with.
            let incoming = unsafe { std::slice::from_raw_parts(word() as *const Value, word() as usize) };
            Some(new_array(incoming.len() as u32)).inspect(|array| {
                incoming.iter().enumerate().for_each(|(index, &item)| array.set(index, item))
            })
        }
    };
    let walk = layout.is_walking.then(|| {
        ops::Walk::from_values(std::array::from_fn(|_| value(word()))).expect("the builder lists its fields")
    });
    let registers = new_array(place.code.registers);
    layout.registers.iter().for_each(|&register| registers.set(register as usize, value(word())));
    RebuiltFrame {
        closure,
        scope,
        position: place.position,
        registers,
        result: layout.result,
        new_target,
        arguments,
        constructed,
        walk,
    }
}

/// Code that exits now and then is still better than none, so it goes only when exits keep coming.
fn count_failure(vm: &Vm, compiled: Compiled, site: u32, kind: ExitKind, place: InlineFrame) {
    let installed = Installed::of(&compiled);
    if installed.failed_sites.borrow_mut().insert(site) {
        // A guard from another run may fail where one from this run's feedback would not.
        if kind == ExitKind::Guard && matches!(installed.origin, Origin::Compiler(_)) {
            crate::driver::history(vm).note_failure(place.code, place.position, compiled);
        }
        crate::log::exit(vm, compiled, kind, place);
    }
    installed.exits_taken.update(|count| count.saturating_add(1));
    if kind == ExitKind::Spent
        || installed.exits_taken.get() >= if vm.options.tier == Tier::Jit { 1 } else { 24 }
    {
        installed.is_retired.set(true);
        vm.invalidate(compiled, None);
    }
}

/// Finds the values that an exit describes.
struct ExitValues<'a> {
    vm: &'a Vm,
    compiled: Compiled,
    record: *const CompiledFrame,
    made: Vec<(Node, usize)>,
    kept: List,
}

impl ExitValues<'_> {
    /// Gives a tagged value, or a raw word.
    ///
    /// # Safety
    /// The location must belong to the exit that the record is taking.
    unsafe fn read(&self, location: Location) -> u64 {
        // SAFETY: the caller's contract.
        unsafe {
            match location {
                Location::Bits(bits) => bits,
                Location::Link(index) => {
                    self.vm.link(&self.compiled.table, LinkTable::FIRST_LINK + index).get()
                }
                Location::Virtual(cell, offset) => {
                    let made = self
                        .made
                        .iter()
                        .find(|made| made.0 == cell)
                        .expect("a cell is made before those that hold it");
                    (made.1 + offset as usize) as u64
                }
                Location::Slot(slot, rep) => {
                    let word = self.record.add(1).cast::<u64>().add(slot as usize);
                    match rep {
                        Rep::Int => Value::int(word.cast::<i32>().read()).bits(),
                        Rep::Float => Value::number(word.cast::<f64>().read()).bits(),
                        Rep::Bool => Value::boolean(word.cast::<u8>().read() != 0).bits(),
                        Rep::Tagged | Rep::Raw | Rep::None => word.read(),
                    }
                }
            }
        }
    }

    /// Allocates the cells that compiled code did without, and gives the other locations.
    ///
    /// # Safety
    /// `exit` must be the one that the record is taking.
    unsafe fn make_virtuals<'e>(&mut self, exit: &'e Exit) -> &'e [Location] {
        let mut rest = &exit.locations[..];
        for cell in exit.virtuals.iter().rev() {
            let fields;
            (rest, fields) = rest.split_at(rest.len() - cell.fields.len());
            let address = self.vm.reserve_slow(cell.size as usize);
            self.made.push((cell.cell, address));
            // SAFETY: these are the stores that the code would have made, and they initialise the cell before
            // anything else is allocated. The low half of a boxed int32 is the integer.
            unsafe {
                for (&(offset, width), &location) in cell.fields.iter().zip(fields) {
                    let (field, bits) = (address + offset as usize, self.read(location));
                    if width == Width::I32 {
                        *(field as *mut u32) = bits as u32
                    } else {
                        *(field as *mut u64) = bits
                    }
                }
                self.kept.push(Value::from_bits(address as u64));
            }
        }
        rest
    }
}
