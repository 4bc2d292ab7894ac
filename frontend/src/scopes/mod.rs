//! Scope analysis: what each name refers to, and where each variable lives.
//!
//! The ids of this analysis replace the parser's in the tree, so that code generation looks nothing up by
//! name. A binding identifier counts as a reference: the one that stores the first value.

mod collect;
mod collect_class;
mod collect_function;
mod eval_site;
mod layout;
mod resolve;
mod visit;

use std::cell::Cell;
use std::ops::{Index, IndexMut};

use gbc_bytecode::{self as bytecode, BindingKind, FunctionKind, ScopeIndex, TypeName};
use oxc_ast::ast::{BindingIdentifier, IdentifierReference};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use eval_site::Context;

use crate::Origin;
use crate::diagnostic::Fault;
use crate::strings::{Atom, Strings};
use crate::syntax::Tree;

pub const COMMON_JS_PARAMETERS: [&str; 5] = ["exports", "require", "module", "__filename", "__dirname"];

pub fn analyze<'a>(tree: &Tree<'a>, origin: Origin, strings: &mut Strings<'a>) -> Result<Analysis, Fault> {
    let mut analysis = collect::collect(tree, origin, strings)?;
    analysis.resolve();
    analysis.lay_out(tree.goal, strings);
    Ok(analysis)
}

macro_rules! tables {
    ($($id:ident => $table:ident: $item:ty;)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub u32);

        impl Index<$id> for Analysis {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$table[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Analysis {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$table[id.0 as usize]
            }
        }
    )*};
}

tables! {
    ScopeId => scopes: Scope;
    BindingId => bindings: Binding;
    ReferenceId => references: Reference;
    FunctionId => functions: Function;
}

type ScopeCell = Cell<Option<oxc_syntax::scope::ScopeId>>;

impl ScopeId {
    pub fn of(cell: &ScopeCell) -> Self {
        Self(cell.get().expect("analysis has visited every scope").index() as u32)
    }

    /// The scope that was created straight after this one.
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    fn attach(self, cell: &ScopeCell) {
        cell.set(Some(oxc_syntax::scope::ScopeId::from_usize(self.0 as usize)));
    }
}

impl ReferenceId {
    pub fn of(identifier: &IdentifierReference) -> Self {
        Self(identifier.reference_id().index() as u32)
    }

    pub fn of_binding(identifier: &BindingIdentifier) -> Self {
        Self(identifier.symbol_id().index() as u32)
    }
}

/// Identifies a node that has no cell for an id. It is only ever a lookup key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node(usize);

impl Node {
    pub fn of<T>(node: &T) -> Self {
        Self(std::ptr::from_ref(node).addr())
    }
}

#[derive(Default)]
pub struct Analysis {
    pub scopes: Vec<Scope>,
    pub bindings: Vec<Binding>,
    references: Vec<Reference>,
    functions: Vec<Function>,
    names: FxHashMap<(ScopeId, Atom), BindingId>,
    /// The top-level code.
    pub top: FunctionId,
    /// The declarations that the top-level code makes outside its own scopes.
    pub outer_declarations: Vec<(Atom, BindingKind)>,
    /// The scope of the calling function that takes those; otherwise they are global.
    pub outer_variables: Option<ScopeId>,
    /// The block-level functions that also assign a `var`: the given one, or an outer declaration.
    pub hoisted_functions: FxHashMap<ReferenceId, Option<BindingId>>,
    /// The scopes of object literals that are home objects, and of functions that are the branch of an `if`.
    pub implicit_scopes: FxHashMap<Node, ScopeId>,
    /// The variables that keep the computed keys of fields.
    pub field_keys: FxHashMap<Node, BindingId>,
    pub classes: FxHashMap<Node, Class>,
    /// The module's scope table.
    pub heap_scopes: Vec<bytecode::Scope>,
}

#[derive(Default)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    pub function: FunctionId,
    pub bindings: SmallVec<[BindingId; 4]>,
    /// One bit for each name, by its low bits, so that most misses need no lookup.
    name_filter: u64,
    pub strict: bool,
    /// The `with` object or variable object that is asked for the names which the scope does not declare.
    pub object: Option<BindingId>,
    /// The `using` declarations in order, and whether each is `await using`.
    pub resources: Vec<(BindingId, bool)>,
    /// It holds parameters alone, which direct eval may not redeclare.
    only_parameters: bool,
    is_class_body: bool,
    /// It needs an instance each time it is entered, so it cannot lend its variables to its parent.
    isolated: bool,
    pub visible_to_eval: bool,
    entered_at: Time,
    /// The innermost heap scope while this scope is current, and how many enclose that.
    pub heap: Option<ScopeIndex>,
    pub heap_depth: u32,
    pub owns_heap: bool,
}

/// A moment in the order of evaluation of straight-line code.
type Time = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Var,
    Parameter,
    Let,
    Const,
    /// A catch parameter that is a plain name, which a `var` may redeclare.
    CatchParameter,
    BlockFunction,
    /// The name of a function expression, inside itself.
    FunctionName,
    /// The name of a class, inside itself.
    ClassName,
    Import,
    /// One of the compiler's own variables.
    Hidden,
    PrivateField,
    PrivateMethod,
    /// A private accessor, which holds its getter. The setter has a binding of its own.
    PrivateGetter,
    PrivateSetterOnly,
    /// The private key that stands for all the private methods of a class, static or not.
    Brand,
}

impl Kind {
    /// Whether a `var` of the same name may not be hoisted past it.
    fn blocks_var(self) -> bool {
        matches!(self, Self::Let | Self::Const | Self::BlockFunction | Self::ClassName)
    }

    pub fn is_mutable(self) -> bool {
        !matches!(self, Self::Const | Self::ClassName | Self::FunctionName | Self::Import)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Register,
    /// A slot of the scope's `heap`.
    Slot(u32),
    Import(u32),
    Global,
}

pub struct Binding {
    pub name: Atom,
    pub scope: ScopeId,
    pub kind: Kind,
    pub storage: Storage,
    /// For a private name or a brand.
    pub is_static: bool,
    pub declared_type: Option<TypeName>,
    pub used: bool,
    captured: bool,
    /// Something stores to it after its first value.
    pub assigned: bool,
    /// It must start as the uninitialised marker.
    pub checked: bool,
    /// It never holds an object or a symbol.
    pub plain_primitive: bool,
    /// When it is certainly initialised.
    ready: std::ops::Range<Time>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct Usage: u8 {
        const WRITES = 1 << 0;
        /// It gives a declaration its first value.
        const INITIALIZES = 1 << 1;
        /// What it stores is neither an object nor a symbol.
        const STORES_PRIMITIVE = 1 << 2;
        /// The name is assigned later in the same expression, so its register is no place to keep a value.
        const CLOBBERED = 1 << 3;
        /// It may meet the uninitialised marker.
        const CHECKED = 1 << 4;
        /// A `with` object or a variable object may have the name.
        const DYNAMIC = 1 << 5;
        /// It only looks into the object: nothing changes it or keeps it.
        const INSPECTS = 1 << 6;
    }
}

pub struct Reference {
    pub name: Atom,
    pub scope: ScopeId,
    /// Absent for a global that this code does not declare.
    pub binding: Option<BindingId>,
    pub usage: Usage,
    time: Time,
    /// The reference to the same name before this one.
    previous: Option<ReferenceId>,
}

/// What a function shares with the arrow functions and direct evals inside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Implicit {
    This,
    NewTarget,
    Callee,
    Home,
    /// The closure that adds a class's fields and brand to an instance.
    Initializer,
}

impl Implicit {
    pub const ALL: [Self; 5] = [Self::This, Self::NewTarget, Self::Callee, Self::Home, Self::Initializer];

    pub fn name(self) -> Atom {
        [Atom::THIS, Atom::NEW_TARGET, Atom::CALLEE, Atom::HOME, Atom::INITIALIZER][self as usize]
    }
}

pub struct Function {
    pub kind: FunctionKind,
    parent: Option<FunctionId>,
    /// The nearest function, itself included, that has a `this` of its own.
    pub receiver: FunctionId,
    /// What its code may contain.
    pub context: Context,
    /// Its scopes from the outside in. They coincide unless it has its own name or parameter expressions.
    pub root: ScopeId,
    pub parameters: ScopeId,
    pub body: ScopeId,
    implicit: [Option<BindingId>; 5],
    /// The scope and the name of the variable that holds its home object.
    home: Option<(ScopeId, Atom)>,
    pub arguments: Option<BindingId>,
    mentions_arguments: bool,
    /// Sloppy with plain parameters.
    pub has_sloppy_arguments: bool,
    /// The program can tell whether `arguments` aliases the parameters.
    pub maps_arguments: bool,
    has_eval: bool,
    pub awaits: bool,
    pub super_calls: u32,
    created_at: Time,
}

impl Function {
    pub fn implicit(&self, which: Implicit) -> Option<BindingId> {
        self.implicit[which as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Class {
    /// Inside the scope of the class's name, and not seen by its heritage.
    pub body: ScopeId,
    pub constructor: FunctionId,
    pub instance_initializer: Option<FunctionId>,
    pub static_initializer: Option<FunctionId>,
}

impl Analysis {
    /// The binding of `name` in `scope` itself.
    pub fn find(&self, scope: ScopeId, name: Atom) -> Option<BindingId> {
        if self[scope].name_filter & filter_bit(name) == 0 {
            return None;
        }
        self.names.get(&(scope, name)).copied()
    }

    pub fn lookup(&self, scope: ScopeId, name: Atom) -> Option<BindingId> {
        self.chain(scope).find_map(|scope| self.find(scope, name))
    }

    /// `scope` and its ancestors.
    pub fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// Declares `name` in `scope`, unless it is there already.
    fn declare(&mut self, scope: ScopeId, name: Atom, kind: Kind) -> BindingId {
        self.find(scope, name).unwrap_or_else(|| {
            let binding = self.add_binding(scope, name, kind);
            self[scope].name_filter |= filter_bit(name);
            self.names.insert((scope, name), binding);
            binding
        })
    }

    /// Adds a binding that no lookup finds.
    fn add_binding(&mut self, scope: ScopeId, name: Atom, kind: Kind) -> BindingId {
        let binding = BindingId(self.bindings.len() as u32);
        self.bindings.push(Binding {
            name,
            scope,
            kind,
            storage: Storage::Register,
            is_static: false,
            declared_type: None,
            used: kind == Kind::Hidden,
            captured: false,
            assigned: false,
            checked: false,
            plain_primitive: matches!(kind, Kind::Var | Kind::Let | Kind::Const),
            ready: 0..Time::MAX,
        });
        self[scope].bindings.push(binding);
        binding
    }

    /// Records that code in `function` uses `binding`.
    fn touch(&mut self, binding: BindingId, function: FunctionId) {
        let is_foreign = self[self[binding].scope].function != function;
        self[binding].used = true;
        self[binding].captured |= is_foreign;
    }
}

fn filter_bit(name: Atom) -> u64 {
    1 << (name.0 % 64)
}
