//! The cells that a graph refers to, the words of its link table, and what the builder has learned of the heap.

use gbc_core::cache::PropertySite;
use gbc_core::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Builder, Mode};
use crate::ir::{Node, Op, Rep, Type};
use crate::machine::{Helper, Shared};
use crate::question::{Answer, Known, NOTHING, Question, managed};

/// What a link holds of its cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Form {
    Value,
    /// The id of a shape or of a scope's description.
    Id,
    /// The address of this byte of a function's stream.
    Stream(u32),
}

impl Form {
    pub fn word(self, cell: Value) -> u64 {
        match self {
            Self::Value => cell.bits(),
            Self::Id => cell.as_cell().expect("only a cell has an id").id().into(),
            Self::Stream(offset) => {
                let body = managed::<code::CodeData>(cell).and_then(|code| code.body());
                body.expect("a function that is built has a body").stream.address() as u64 + u64::from(offset)
            }
        }
    }
}

/// A cell by its number, or a value that is not one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Outcome {
    Cell(u32),
    Bits(u64),
}

/// A question about numbered cells, with its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fact {
    pub question: Question,
    /// The subject and the key.
    pub inputs: [u32; 2],
    pub action: u8,
    pub offset: u32,
    pub value: Outcome,
}

pub struct Links {
    /// Starts with [`NOTHING`], the function's code and, for code that is entered within, its scope's description.
    pub cells: List,
    numbers: FxHashMap<Value, u32>,
    pub links: Vec<(u32, Form)>,
    places: FxHashMap<(u32, Form), u32>,
    assumptions: FxHashSet<Assumption>,
    /// Shows the collector what the assumptions refer to.
    kept: List,

    // The rest is filled only ahead of time.
    pub facts: Vec<Fact>,
    known_facts: FxHashSet<Fact>,
    /// The cells that each `Bind` may bind.
    pub choices: Vec<Vec<u32>>,
    /// The functions whose instructions are in the graph.
    pub built: FxHashSet<u32>,
}

impl Links {
    pub fn new(vm: &Vm, given: impl IntoIterator<Item = Value>) -> Self {
        let mut links = Self {
            cells: List::new(vm),
            numbers: FxHashMap::default(),
            links: Vec::new(),
            places: FxHashMap::default(),
            assumptions: FxHashSet::default(),
            kept: List::new(vm),
            facts: Vec::new(),
            known_facts: FxHashSet::default(),
            choices: Vec::new(),
            built: FxHashSet::default(),
        };
        [NOTHING].into_iter().chain(given).for_each(|cell| _ = links.number(cell));
        links
    }

    pub fn number(&mut self, cell: Value) -> u32 {
        *self.numbers.entry(cell).or_insert_with(|| {
            self.cells.push(cell);
            self.cells.len() as u32 - 1
        })
    }

    fn place(&mut self, cell: Value, form: Form) -> u32 {
        let link = (self.number(cell), form);
        *self.places.entry(link).or_insert_with(|| {
            self.links.push(link);
            self.links.len() as u32 - 1
        })
    }

    /// Nothing may be allocated between this and giving them to a cell.
    pub fn assumptions(&self) -> Vec<Assumption> {
        std::hint::black_box(self.kept);
        self.assumptions.iter().copied().collect()
    }

    /// The content of the table.
    pub fn words(&self) -> impl Iterator<Item = u64> {
        self.links.iter().map(|&(cell, form)| form.word(self.cells.at(cell as usize)))
    }

    /// What each link stands for.
    pub fn names(&self, vm: &Vm) -> Vec<String> {
        self.links.iter().map(|&(cell, form)| describe(vm, self.cells.at(cell as usize), form)).collect()
    }
}

fn describe(vm: &Vm, value: Value, form: Form) -> String {
    match form {
        Form::Value => match (value.as_closure(), value.as_object().and_then(Object::as_native)) {
            (Some(closure), _) => format!("function {}", closure.code().name(vm)),
            (_, Some(native)) => format!("built-in {}", native.native.name),
            _ if Type::of(value) == Type::INTERNAL => "cell".into(),
            _ => value.describe(),
        },
        Form::Id => managed::<ShapeData>(value).map_or_else(
            || "scope".into(),
            |shape| {
                let keys: Vec<_> = (0..shape.slot_count())
                    .filter_map(|slot| shape.entry(slot).0)
                    .map(|key| key.to_string())
                    .collect();
                format!("{{{}}}", keys.join(", "))
            },
        ),
        Form::Stream(_) => "site".into(),
    }
}

impl Builder<'_> {
    /// Whether the code is for another process, whose cells are others.
    pub(super) fn is_portable(&self) -> bool {
        self.mode != Mode::JustInTime
    }

    /// The only way in which the builder may come by a cell, or learn what a cell holds, apart from guessing
    /// one and then guarding that with [`Self::bind`].
    pub(super) fn ask_with_key(&mut self, question: Question, subject: Value, key: Value) -> Option<Answer> {
        let answer = question.answer(self.vm, subject, key, None)?;
        self.rely_on(question, [subject, key], answer).then_some(answer)
    }

    pub(super) fn ask(&mut self, question: Question, subject: impl Item) -> Option<Answer> {
        self.ask_with_key(question, subject.pack(), NOTHING)
    }

    /// Gives false if the answer may not be relied on.
    pub(super) fn rely_on(&mut self, question: Question, inputs: [Value; 2], answer: Answer) -> bool {
        if !answer.assumption.is_none_or(|assumption| self.assume(assumption)) {
            return false;
        }
        if self.is_portable() {
            let (links, Answer { value, action, offset, .. }) = (&mut self.out.links, answer);
            let value =
                value.as_cell().map_or(Outcome::Bits(value.bits()), |_| Outcome::Cell(links.number(value)));
            let inputs = inputs.map(|input| links.number(input));
            let fact = Fact { question, inputs, action: action as u8, offset, value };
            if links.known_facts.insert(fact) {
                links.facts.push(fact);
            }
        }
        true
    }

    /// Has the code thrown away when `assumption` stops holding. Gives false if it may not be relied on.
    fn assume(&mut self, assumption: Assumption) -> bool {
        /// Code that keeps being invalidated stops folding what it merely has not seen change.
        const MAX_SETBACKS: u8 = 12;
        let usable = assumption.holds(self.vm)
            && (self.setbacks < MAX_SETBACKS || matches!(assumption, Assumption::Protector(_)));
        let links = &mut self.out.links;
        if usable && links.assumptions.insert(assumption) {
            match assumption {
                Assumption::Key(watch) => links.kept.push(watch.pack()),
                Assumption::OnlyInstance(info) | Assumption::NotReassigned(info, _) => {
                    links.kept.push(info.pack())
                }
                Assumption::Protector(_) => {}
            }
        }
        usable
    }

    pub(super) fn protected_by(&mut self, protector: Protector) -> bool {
        self.ask(Question::Protector(protector as u8), NOTHING).is_some()
    }

    pub(super) fn well_known(&mut self, known: Known) -> Value {
        self.ask(Question::Known(known), NOTHING).expect("every realm has it").value
    }

    pub(super) fn well_known_node(&mut self, known: Known) -> Node {
        let value = self.well_known(known);
        self.constant(value)
    }

    pub(super) fn known_shape(&mut self, known: Known) -> Shape {
        managed(self.well_known(known)).expect("callers name a shape")
    }

    /// The key, scope, function or shape that the current instruction stands for.
    pub(super) fn operand(&mut self) -> Value {
        self.ask(Question::Operand(self.frame.index), self.frame.code).expect("the instruction has one").value
    }

    pub(super) fn operand_cell<T: Trace + 'static>(&mut self) -> Gc<Managed<T>> {
        managed(self.operand()).expect("callers know what their instruction stands for")
    }

    /// Guards `condition`, which says that `value` is, or has as its shape, one of `guesses`. In another process
    /// each of those is the first such cell to come by for which the facts hold.
    pub(super) fn bind(&mut self, condition: Node, value: Node, guesses: impl Iterator<Item = Value>) {
        if !self.is_portable() {
            return self.guard(condition);
        }
        let links = &mut self.out.links;
        let choice = guesses.map(|cell| links.number(cell)).collect();
        links.choices.push(choice);
        if self.out.graph.as_bool(condition).is_some() {
            return self.guard(condition);
        }
        let op = Op::Bind(links.choices.len() as u32 - 1);
        self.speculate(op, &[condition, value], Rep::None, Type::empty());
    }

    pub(super) fn constant(&mut self, value: impl Into<Value>) -> Node {
        let (value, graph) = (value.into(), &mut self.out.graph);
        match (value.as_int(), value.as_number(), value.as_boolean()) {
            (Some(int), ..) => graph.int(int),
            (_, Some(number), _) => graph.float(number),
            (.., Some(boolean)) => graph.boolean(boolean),
            _ if value.as_cell().is_some() => graph.constant(
                Op::Link(self.out.links.place(value, Form::Value)),
                Rep::Tagged,
                Type::of(value),
            ),
            _ => graph.constant(Op::Bits(value.bits()), Rep::Tagged, Type::of(value)),
        }
    }

    /// The value of a node that is a constant.
    pub(super) fn known(&self, node: Node) -> Option<Value> {
        match self.out.graph[node].op {
            Op::Int(int) => Some(Value::int(int)),
            Op::Float(bits) => Some(Value::number(f64::from_bits(bits))),
            Op::Bool(boolean) => Some(boolean.into()),
            Op::Bits(bits) => [Value::UNDEFINED, Value::NULL, Value::UNINITIALIZED]
                .into_iter()
                .find(|value| value.bits() == bits),
            Op::Link(place) => {
                let (cell, form) = self.out.links.links[place as usize];
                (form == Form::Value).then(|| self.out.links.cells.at(cell as usize))
            }
            _ => None,
        }
    }

    pub(super) fn known_object(&self, node: Node) -> Option<Object> {
        self.known(node)?.as_object()
    }

    pub(super) fn undefined(&mut self) -> Node {
        self.constant(Value::UNDEFINED)
    }

    /// No scope, or no storage.
    pub(super) fn null_pointer(&mut self) -> Node {
        self.out.graph.constant(Op::Bits(0), Rep::Tagged, Type::INTERNAL)
    }

    pub(super) fn cell_id<T: Trace + 'static>(&mut self, cell: Gc<Managed<T>>) -> Node {
        let (place, id) =
            (self.out.links.place(cell.pack(), Form::Id), (!self.is_portable()).then(|| cell.id()));
        self.out.graph.constant(Op::Id(place, id.and_then(std::num::NonZero::new)), Rep::Int, Type::INT)
    }

    pub(super) fn helper(&mut self, helper: Helper) -> Node {
        self.out.graph.constant(Op::Shared(Shared::Helper(helper)), Rep::Raw, Type::INTERNAL)
    }

    pub(super) fn address_of<T>(&mut self, part_of_stream: &T) -> Node {
        let offset = std::ptr::from_ref(part_of_stream).addr() - self.frame.body.stream.address();
        let place = self.out.links.place(self.frame.code.pack(), Form::Stream(offset as u32));
        self.out.graph.constant(Op::Link(place), Rep::Raw, Type::INTERNAL)
    }

    pub(super) fn site_operands(&mut self, site: &PropertySite, key: Key) -> (Node, Node) {
        (self.address_of(site), self.constant(key.pack()))
    }
}
