//! Checks every static rule of an artifact in one pass over its bytes.

mod bodies;
mod body;
mod code;
mod handlers;
mod plan;
mod scopes;
mod strings;

pub use plan::MAX_ATTRIBUTE_KEY_LENGTH;
pub use scopes::MAX_SCOPE_DEPTH;

pub(crate) use self::bodies::Bodies;
pub(crate) use self::body::BodyOffsets;
use self::body::BodyVerifier;
use self::scopes::{ScopeId, ScopeTree};
use self::strings::Strings;
use crate::codec::{BODY_INDEX_SECTION, Reader, SOURCE_TEXT_SECTION, Wire, header};
use crate::error::require;
use crate::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    File,
    Compiler,
}

/// What loading keeps: the small parts, and the byte offsets of the others.
pub(crate) struct Layout {
    pub profile: Profile,
    pub goal: Goal,
    pub source_path: Box<str>,
    pub source_text: Option<u32>,
    pub plan: Plan,
    pub strings: Vec<u32>,
    pub scopes: Vec<u32>,
    pub headers: Vec<u32>,
}

/// Turns a reader's progress into an offset from the start of the artifact.
#[derive(Clone, Copy)]
struct Extent(usize);

impl Extent {
    fn offset(self, input: &Reader) -> u32 {
        (self.0 - input.rest.len()) as u32
    }
}

/// The module's tables, as far as the plan and the function bodies are checked against them.
#[derive(Clone)]
struct Tables<'a> {
    strings: Strings<'a>,
    scopes: ScopeTree,
    functions: Vec<Closure>,
}

/// What an instruction that makes a closure must know about the function.
#[derive(Clone, Copy)]
struct Closure {
    outer: ScopeId,
    is_class: bool,
}

impl Tables<'_> {
    /// Checks a closure of `function` that the function `maker` makes in `scope`.
    fn closure(
        &self,
        maker: u32,
        function: FunctionIndex,
        scope: ScopeId,
        class: bool,
    ) -> Result<(), Defect> {
        require(function.0 > maker, Defect::FunctionIndex)?;
        let closure = self.functions.get(function.0 as usize).ok_or(Defect::FunctionIndex)?;
        require(closure.outer == scope, Defect::ClosureScope)?;
        require(closure.is_class == class, Defect::ClosureKind)
    }
}

/// Checks all that follows the header, up to the bodies of the functions.
pub(crate) fn verify_tables(artifact: &[u8], origin: Origin) -> Result<(Layout, Bodies<'_>), LoadError> {
    let input = &mut Reader { rest: &artifact[header::LENGTH..] };
    let extent = Extent(artifact.len());
    let within = |place| move |defect: Defect| defect.at(place);

    let preamble = Preamble::read(input, extent, origin).map_err(within(Place::Preamble))?;
    let (strings, string_offsets) = Strings::read(input, extent).map_err(within(Place::Strings))?;
    let (scopes, scope_offsets) = ScopeTree::read(input, extent, &strings).map_err(within(Place::Scopes))?;

    let count = input.count(FunctionHeader::MIN_BYTES).map_err(within(Place::Function(0)))?;
    require(count > 0, Defect::TopLevel).map_err(within(Place::Function(0)))?;
    let mut tables = Tables { strings, scopes, functions: Vec::with_capacity(count as usize) };
    let mut headers = Vec::with_capacity(count as usize);

    for index in 0..count {
        headers.push(extent.offset(input));
        let closure =
            check_header(input, index, &preamble, &tables).map_err(within(Place::Function(index)))?;
        tables.functions.push(closure);
    }

    let plan = input.read().map_err(within(Place::Plan))?;
    plan::check(&plan, preamble.goal, &mut tables).map_err(within(Place::Plan))?;

    let index = preamble.body_index.map(<[u8]>::as_chunks);
    let fits = index.is_none_or(|(ends, rest)| ends.len() == count as usize && rest.is_empty());
    require(fits, Defect::BodyIndex).map_err(within(Place::Preamble))?;
    let verifier = BodyVerifier::new(tables, plan.imports.len() as u32, extent);
    let bodies = Bodies { verifier, artifact, code: input.rest, ends: index.map(|index| index.0) };

    let layout = Layout {
        profile: preamble.profile,
        goal: preamble.goal,
        source_path: preamble.source_path.into(),
        source_text: preamble.source_text.map(|(offset, _)| offset),
        plan,
        strings: string_offsets,
        scopes: scope_offsets,
        headers,
    };
    Ok((layout, bodies))
}

struct Preamble<'a> {
    profile: Profile,
    goal: Goal,
    source_path: &'a str,
    /// With the offset of its blob.
    source_text: Option<(u32, &'a str)>,
    body_index: Option<&'a [u8]>,
}

impl<'a> Preamble<'a> {
    fn read(input: &mut Reader<'a>, extent: Extent, origin: Origin) -> Result<Self, Defect> {
        let utf8 = |bytes| str::from_utf8(bytes).map_err(|_| Defect::Utf8);
        let (profile, goal) = input.read()?;
        require(goal != Goal::Eval || origin == Origin::Compiler, Defect::EvalGoal)?;
        let source_path = utf8(input.blob()?)?;
        let (mut source_text, mut body_index, mut previous) = (None, None, None);
        for _ in 0..input.count(2)? {
            let tag = input.varint()?;
            require(previous.replace(tag) < Some(tag), Defect::SectionOrder)?;
            let offset = extent.offset(input);
            let content = input.blob()?;
            match tag {
                SOURCE_TEXT_SECTION => source_text = Some((offset, utf8(content)?)),
                BODY_INDEX_SECTION => body_index = Some(content),
                _ => {}
            }
        }
        Ok(Self { profile, goal, source_path, source_text, body_index })
    }
}

fn check_header(
    input: &mut Reader,
    index: u32,
    preamble: &Preamble,
    tables: &Tables,
) -> Result<Closure, Defect> {
    let header: FunctionHeader = input.read()?;
    tables.strings.check_index(header.name)?;
    require(
        header.parameters < header.registers && header.registers <= MAX_REGISTERS,
        Defect::RegisterCount,
    )?;
    let outer = tables.scopes.id(header.outer_scope)?;
    let is_class = matches!(header.kind, FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor);
    let suspends = header.flags.intersects(FunctionFlags::ASYNC | FunctionFlags::GENERATOR);
    require(!(is_class && suspends), Defect::SuspendingConstructor)?;
    let (start, end) = header.source_range;
    let in_source = match preamble.source_text {
        Some((_, text)) => text.get(start as usize..end as usize).is_some(),
        None => start == end,
    };
    require(in_source, Defect::SourceRange)?;
    if index == 0 {
        require(fits_goal(&header, preamble.goal, tables.scopes.depth(outer)), Defect::TopLevel)?;
    }
    Ok(Closure { outer, is_class })
}

fn fits_goal(top_level: &FunctionHeader, goal: Goal, outer_depth: u32) -> bool {
    let scope_fits = match (goal, top_level.outer_scope) {
        (Goal::Module, outer) => outer == Some(ScopeIndex(0)),
        // Parents come first, so this depth means that the scopes up to `outer` are one chain.
        (Goal::Eval, Some(outer)) => outer_depth == outer.0 + 1,
        (_, outer) => outer.is_none(),
    };
    scope_fits
        && top_level.kind == FunctionKind::Method
        && !top_level.flags.contains(FunctionFlags::GENERATOR)
        && (goal == Goal::Module || !top_level.flags.contains(FunctionFlags::ASYNC))
}
