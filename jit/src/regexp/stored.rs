//! The patterns of a training run, in an executable.
//!
//! They are [`Records`](crate::records::Records): the sorted [`SearchKey`]s, and then for each pattern its source and
//! flags, its compiled form if it ran, and its machine code for each width at which it was hot.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use cranelift_codegen::Context;
use gbc_core::{AheadOfTime, Tier, Vm};
use gbc_regexp::{Flags, Regex, Width};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Layout, machine_code};
use crate::aot::Image;
use crate::backend::Target;
use crate::log::Announcement;
use crate::machine;
use crate::records::{Record, RecordWriter};

/// How many code units of source are kept, counting an allowance for each pattern.
const BUDGET: usize = 1 << 20;
const ALLOWANCE: usize = 128;

/// The hash of a pattern and the number of its record, both big-endian.
type SearchKey = [[u8; 4]; 2];
/// The flags and the source of a pattern.
type Name = Vec<u8>;
/// Where machine code is in the image.
type Placed = (Width, Range<u32>, Layout);

fn name(pattern: &[u16], flags: Flags) -> Name {
    let mut name = Vec::with_capacity(2 * pattern.len() + 1);
    name.extend(pattern.iter().flat_map(|unit| unit.to_le_bytes()));
    name.push(flags.bits());
    name
}

fn hash(name: &[u8]) -> [u8; 4] {
    (FxBuildHasher.hash_one(name) as u32).to_be_bytes()
}

/// The rest of the record of this pattern in the running executable.
pub(super) fn find(vm: &Vm, pattern: &[u16], flags: Flags) -> Option<Record<'static>> {
    let image = (vm.options.ahead_of_time == AheadOfTime::Running).then(Image::own)??;
    let (records, wanted) = (image.patterns(), name(pattern, flags));
    let (keys, hash): (&[SearchKey], _) = (records.get(0).bytes().as_chunks().0.as_chunks().0, hash(&wanted));
    let likely = keys[keys.partition_point(|key| key[0] < hash)..].iter().take_while(|key| key[0] == hash);
    likely
        .map(|key| records.get(u32::from_be_bytes(key[1])))
        .find_map(|mut record| (record.bytes() == wanted).then_some(record))
}

/// `None` for a pattern that training only checked.
pub(super) fn load(vm: &Vm, mut record: Record<'static>, pattern: &[u16]) -> Option<Regex> {
    let (regex, image) = record.read::<Option<Regex>>().zip(Image::own())?;
    for (width, place, layout) in record.items::<Placed>().filter(|_| vm.options.tier != Tier::Interpreter) {
        let code = &image.code[place.start as usize..place.end as usize];
        regex.set_machine_code(width, machine::pattern_code(code.as_ptr().addr(), layout, Box::new(())));
        let title =
            std::fmt::from_fn(|f| write!(f, "/{}/{}", String::from_utf16_lossy(pattern), regex.flags()));
        Announcement::of_pattern(vm, &title, width).compiled((code.as_ptr().addr(), code.len()), None);
    }
    Some(regex)
}

#[derive(Clone)]
struct Pattern {
    name: Name,
    regex: Option<Arc<Regex>>,
    is_hot: [bool; 2],
}

/// Patterns in the order of their first use.
#[derive(Default)]
pub struct Patterns {
    patterns: Vec<Pattern>,
    by_name: FxHashMap<Name, usize>,
    size: usize,
}

#[derive(Default)]
struct Training {
    patterns: RefCell<Patterns>,
    /// By the address of a compiled pattern, which the weak reference keeps from being used again.
    places: RefCell<FxHashMap<usize, (std::sync::Weak<Regex>, usize)>>,
}
gbc_core::untraced!(Training);

pub(super) fn note(vm: &Vm, pattern: &[u16], flags: Flags, regex: Option<&Arc<Regex>>) {
    if vm.options.ahead_of_time != AheadOfTime::Training {
        return;
    }
    let training = vm.extension::<Training>();
    let pattern = Pattern { name: name(pattern, flags), regex: regex.cloned(), is_hot: [false; 2] };
    if let Some((place, regex)) = training.patterns.borrow_mut().add(pattern).zip(regex) {
        training.places.borrow_mut().insert(Arc::as_ptr(regex).addr(), (Arc::downgrade(regex), place));
    }
}

pub(super) fn note_hot(vm: &Vm, regex: &Arc<Regex>, width: Width) {
    let training = vm.extension::<Training>();
    if let Some(&(_, place)) = training.places.borrow().get(&Arc::as_ptr(regex).addr()) {
        training.patterns.borrow_mut().patterns[place].is_hot[width as usize] = true;
    }
}

impl Patterns {
    /// Gives its place, unless there is no room for it.
    fn add(&mut self, pattern: Pattern) -> Option<usize> {
        if let Some(&place) = self.by_name.get(&pattern.name) {
            let known = &mut self.patterns[place];
            known.regex = known.regex.take().or(pattern.regex);
            known.is_hot = [0, 1].map(|width| known.is_hot[width] || pattern.is_hot[width]);
            return Some(place);
        }
        self.size = Some(self.size + pattern.name.len() / 2 + ALLOWANCE).filter(|&size| size <= BUDGET)?;
        self.by_name.insert(pattern.name.clone(), self.patterns.len());
        self.patterns.push(pattern);
        Some(self.patterns.len() - 1)
    }

    /// Adds those of a VM that was made for training.
    pub fn add_trained(&mut self, vm: &Vm) {
        let trained = vm.extension::<Training>().patterns.borrow().patterns.clone();
        trained.into_iter().for_each(|pattern| _ = self.add(pattern));
    }

    /// Compiles the hot ones, and gives the records. `place` puts code in the image.
    pub fn finish(self, target: &Target, mut place: impl FnMut(&[u8]) -> Range<u32>) -> Vec<u8> {
        let compile = |context: &mut Context, Pattern { regex, is_hot, .. }: &Pattern| {
            let widths = [Width::Latin1, Width::Utf16].into_iter().filter(|&width| is_hot[width as usize]);
            let code =
                |width| Some((width, machine_code(target, regex.as_ref()?.program(), width, context).ok()?));
            widths.filter_map(code).collect::<Vec<_>>()
        };
        let compiled: Vec<_> = self.patterns.par_iter().map_init(Context::new, compile).collect();
        let mut keys: Vec<SearchKey> = self
            .patterns
            .iter()
            .zip(1u32..)
            .map(|(pattern, number)| [hash(&pattern.name), number.to_be_bytes()])
            .collect();
        keys.sort_unstable();
        let mut records = RecordWriter::default();
        records.push(&keys.as_flattened().as_flattened());
        for (pattern, code) in self.patterns.iter().zip(compiled) {
            let placed: Vec<Placed> =
                code.into_iter().map(|(width, (bytes, layout))| (width, place(&bytes), layout)).collect();
            records.push(&(&pattern.name, pattern.regex.as_deref(), placed));
        }
        records.finish()
    }
}
