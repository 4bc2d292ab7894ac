//! Deoptimisation: rebuilds the interpreter's frames from those of compiled code.

use std::rc::Rc;

use gbc_core::code::{Compiled, InlineFrame, LinkTable};
use gbc_core::frame::{CompiledFrame, RebuiltFrame};
use gbc_core::*;
use smallvec::SmallVec;

use super::{Installed, Origin};
use crate::ir::{Arguments, ExitKind, FrameLayout, Node, Rep, Site, Width};
use crate::lower::{Exit, Location};
use crate::records::Records;

/// The records of one exit, decoded.
pub(super) struct Plan {
    /// Outermost first.
    frames: Vec<(Site, FrameLayout)>,
    exit: Exit,
}

impl Plan {
    fn decode(sites: Records, site: u32) -> Self {
        let (innermost, layout, exit): (Site, _, Option<Exit>) = sites.get(site).read();
        let caller = |(site, _): &(Site, _)| Some(sites.get(site.caller?).read());
        let mut frames: Vec<_> = std::iter::successors(Some((innermost, layout)), caller).collect();
        frames.reverse();
        Self { frames, exit: exit.expect("code leaves only at an exit") }
    }
}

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
    let (installed, mut is_first) = (Installed::of(&compiled), false);
    let decode = || {
        is_first = true;
        Rc::new(Plan::decode(Records(&installed.sites), site))
    };
    let plan = installed.plans.borrow_mut().entry(site).or_insert_with(decode).clone();
    let Plan { frames, exit } = &*plan;
    let place = |(site, _): &(Site, _)| site.frame(compiled.cells);
    let catches =
        |frame: InlineFrame| frame.code.body().is_some_and(|body| body.catch_at(frame.position).is_some());
    let innermost = place(frames.last().expect("an exit has a frame"));
    let (kind, outcome, depth) = match (exit.kind, result) {
        (ExitKind::Guard | ExitKind::Unreached | ExitKind::Spent, _) => {
            count_failure(vm, compiled, exit.kind, innermost, is_first);
            (exit.kind, None, frames.len())
        }
        (_, Ok(_)) => (exit.kind, Some(result), frames.len()),
        // The frames within the one that catches would only be popped again.
        (_, Err(Thrown)) => match frames.iter().rposition(|frame| catches(place(frame))) {
            Some(catcher) if vm.termination().is_none() => (ExitKind::Throw, Some(result), catcher + 1),
            _ => return Err(Thrown),
        },
    };

    // The slots keep every value alive, and the list keeps what is made here.
    let kept = List::new(vm);
    let mut values = ExitValues { vm, compiled, record, made: Vec::new(), kept };
    crate::log::exit(vm, compiled, kind, innermost, is_first);
    // SAFETY: the caller's contract.
    let mut words = unsafe { values.make_virtuals(exit).iter().map(|&location| values.read(location)) };
    // SAFETY: the builder listed the values of each frame in this order.
    let next_frame = |frame| unsafe { rebuild(vm, place(frame), &frame.1, &mut words, kept) };
    let frames: SmallVec<[_; 2]> = frames[..depth].iter().map(next_frame).collect();
    let outcome = match (outcome, words.next()) {
        (Some(Ok(result)), Some(this)) => {
            // SAFETY: a value after those of the frames is the `this` of a `new`.
            let this = unsafe { Value::from_bits(this) };
            Some(vm.construct_result(result, this).map(Value::from))
        }
        _ => outcome,
    };
    let result = (vm.hooks.interpreter.take_over)(vm, &frames, outcome, compiled.position.is_some());
    std::hint::black_box((kept, compiled));
    result
}

/// # Safety
/// `words` must go on with the values that `layout` describes.
unsafe fn rebuild(
    vm: &Vm,
    place: InlineFrame,
    layout: &FrameLayout,
    words: &mut impl Iterator<Item = u64>,
    kept: List,
) -> RebuiltFrame {
    let mut word = || words.next().expect("an exit has a location for each value");
    // SAFETY: the caller's contract.
    let value = |bits| unsafe { Value::from_bits(bits) };
    let new_array = |length| {
        let array = FixedArray::new(vm, length, Value::UNDEFINED);
        kept.push(array.pack());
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
fn count_failure(vm: &Vm, compiled: Compiled, kind: ExitKind, place: InlineFrame, is_first: bool) {
    let installed = Installed::of(&compiled);
    // A guard from another run may fail where one from this run's feedback would not.
    if is_first && kind == ExitKind::Guard && matches!(installed.origin, Origin::Compiler(_)) {
        crate::driver::history(vm).note_failure(place.code, place.position, compiled);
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
