//! The link table: every cell and address that compiled code needs.

use gbc_core::cache::PropertySite;
use gbc_core::*;
use rustc_hash::FxHashMap;

use super::Builder;
use crate::ir::{Node, Op, Rep, Type};
use crate::machine::Helper;

/// What a link stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Link {
    Cell(Value),
    /// The id of a shape or of a scope's description.
    Id(Gc<Header>),
    Helper(Helper),
    /// The address of a cache in the stream of a function that the code keeps alive.
    Site(usize),
    /// Stands in for a missing argument.
    Undefined,
}

pub struct Links {
    links: Vec<Link>,
    places: FxHashMap<Link, u32>,
    /// Everything that the graph or its metadata refers to, where the collector can see it.
    pub cells: List,
    names: Option<Vec<String>>,
}

impl Links {
    pub fn new(vm: &Vm, describe: bool) -> Self {
        Self {
            links: Vec::new(),
            places: FxHashMap::default(),
            cells: List::new(vm),
            names: describe.then(Vec::new),
        }
    }

    /// The content of the table.
    pub fn words(&self) -> Vec<u64> {
        let word = |link: &Link| match *link {
            Link::Cell(value) => value.bits(),
            Link::Id(cell) => cell.id().into(),
            Link::Helper(helper) => helper.address as u64,
            Link::Site(address) => address as u64,
            Link::Undefined => Value::UNDEFINED.bits(),
        };
        self.links.iter().map(word).collect()
    }

    pub(super) fn take_names(&mut self) -> Vec<String> {
        self.names.take().unwrap_or_default()
    }

    fn place(&mut self, vm: &Vm, link: Link) -> u32 {
        *self.places.entry(link).or_insert_with(|| {
            match link {
                Link::Cell(value) => self.cells.push(value),
                Link::Id(cell) => self.cells.push(cell.pack()),
                Link::Helper(_) | Link::Site(_) | Link::Undefined => {}
            }
            self.names.iter_mut().for_each(|names| names.push(describe(vm, link)));
            self.links.push(link);
            self.links.len() as u32 - 1
        })
    }
}

fn describe(vm: &Vm, link: Link) -> String {
    match link {
        Link::Cell(value) => match (value.as_closure(), value.as_object().and_then(Object::as_native)) {
            (Some(closure), _) => format!("function {}", closure.code().name(vm)),
            (_, Some(native)) => format!("built-in {}", native.native.name),
            _ if Type::of(value) == Type::INTERNAL => "cell".into(),
            _ => value.describe(),
        },
        Link::Id(cell) => cell.downcast::<ShapeData>().map_or_else(
            || "scope".into(),
            |shape| {
                let keys: Vec<_> = (0..shape.slot_count())
                    .filter_map(|slot| shape.entry(slot).0)
                    .map(|key| key.to_string())
                    .collect();
                format!("{{{}}}", keys.join(", "))
            },
        ),
        Link::Helper(helper) => helper.name.into(),
        Link::Site(_) => "site".into(),
        Link::Undefined => "missing".into(),
    }
}

impl Builder<'_> {
    fn link(&mut self, link: Link, rep: Rep, ty: Type) -> Node {
        let place = self.out.links.place(self.vm, link);
        self.out.graph.constant(Op::Link(place), rep, ty)
    }

    pub(super) fn constant(&mut self, value: impl Into<Value>) -> Node {
        let value = value.into();
        match (value.as_int(), value.as_number(), value.as_boolean()) {
            (Some(int), ..) => self.out.graph.int(int),
            (_, Some(number), _) => self.out.graph.float(number),
            (.., Some(boolean)) => self.out.graph.boolean(boolean),
            _ if value.as_cell().is_some() => self.link(Link::Cell(value), Rep::Tagged, Type::of(value)),
            _ => self.out.graph.constant(Op::Bits(value.bits()), Rep::Tagged, Type::of(value)),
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
                if let Link::Cell(value) = self.out.links.links[place as usize] {
                    Some(value)
                } else {
                    None
                }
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

    pub(super) fn links_undefined(&mut self) -> Node {
        self.link(Link::Undefined, Rep::Raw, Type::INTERNAL)
    }

    pub(super) fn cell_id<T: 'static>(&mut self, cell: Gc<Managed<T>>) -> Node {
        let place = self.out.links.place(self.vm, Link::Id(cell.erase()));
        self.out.graph.constant(Op::Id(place, cell.id()), Rep::Int, Type::INT)
    }

    pub(super) fn helper(&mut self, helper: Helper) -> Node {
        self.link(Link::Helper(helper), Rep::Raw, Type::INTERNAL)
    }

    pub(super) fn address_of<T>(&mut self, part_of_stream: &T) -> Node {
        self.link(Link::Site(std::ptr::from_ref(part_of_stream).addr()), Rep::Raw, Type::INTERNAL)
    }

    pub(super) fn site_operands(&mut self, site: &PropertySite, key: Key) -> (Node, Node) {
        (self.address_of(site), self.constant(key.pack()))
    }

    /// Has the code thrown away when `assumption` stops holding. Gives false if it may not be relied on.
    pub(super) fn assume(&mut self, assumption: Assumption) -> bool {
        /// Code that keeps being invalidated stops folding what it merely has not seen change.
        const MAX_SETBACKS: u8 = 12;
        let usable = assumption.holds(self.vm)
            && (self.setbacks < MAX_SETBACKS || matches!(assumption, Assumption::Protector(_)));
        if usable && self.out.assumptions.insert(assumption) {
            match assumption {
                Assumption::Key(watch) => self.out.links.cells.push(watch.pack()),
                Assumption::OnlyInstance(info) | Assumption::NotReassigned(info, _) => {
                    self.out.links.cells.push(info.pack())
                }
                Assumption::Protector(_) => {}
            }
        }
        usable
    }

    pub(super) fn protected_by(&mut self, protector: Protector) -> bool {
        self.assume(Assumption::Protector(protector))
    }
}
