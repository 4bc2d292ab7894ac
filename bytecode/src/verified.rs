//! An artifact that has passed the verifier, and its parts on demand.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::codec::{
    Reader, Wire, decode_instruction, decode_positions, decode_variable_names, header, read_text,
};
use crate::verify::{Bodies, BodyOffsets, Layout, Origin, verify_tables};
use crate::*;

/// Owns the bytes of a module in which every static rule holds.
///
/// Every index that its parts contain is in range. The accessors panic on any other index.
pub struct VerifiedModule {
    bytes: Cow<'static, [u8]>,
    layout: Layout,
    bodies: Vec<OnceLock<BodyOffsets>>,
    /// Checks the bodies that are still empty.
    unchecked: Option<Mutex<Bodies<'static>>>,
    source_text: OnceLock<Box<str>>,
}

impl VerifiedModule {
    /// Verifies the content of a `.gbc` file.
    pub fn load(bytes: Vec<u8>) -> Result<Self, LoadError> {
        Self::new(bytes, Origin::File)
    }

    /// Reads and verifies a file of at most [`MAX_ARTIFACT_BYTES`].
    pub fn read_file(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let file = File::open(path)?;
        let mut bytes = Vec::with_capacity(header::LENGTH);
        (&file).take(header::LENGTH as u64).read_to_end(&mut bytes)?;
        header::identify(&bytes)?;
        let size = file.metadata()?.len();
        if size > MAX_ARTIFACT_BYTES as u64 {
            return Err(LoadError::TooLarge);
        }
        bytes.reserve_exact(size as usize);
        // The size is only a hint: a pipe has none, and a file can grow.
        file.take(MAX_ARTIFACT_BYTES as u64).read_to_end(&mut bytes)?;
        Self::load(bytes)
    }

    /// Encodes and verifies a compiler's output, which may be eval code.
    pub fn from_module(module: &Module) -> Result<Self, LoadError> {
        Self::new(encode(module), Origin::Compiler)
    }

    fn new(bytes: Vec<u8>, origin: Origin) -> Result<Self, LoadError> {
        header::check(&bytes)?;
        let (layout, bodies) = verify_tables(&bytes, origin)?;
        let bodies = bodies.check_all(&layout.headers)?.into_iter().map(OnceLock::from).collect();
        Ok(Self { bytes: bytes.into(), layout, bodies, unchecked: None, source_text: OnceLock::new() })
    }

    /// For an artifact that is part of the running program. It is not copied, and each function is verified when it
    /// is first read. A defect there is a panic.
    pub fn load_embedded(bytes: &'static [u8]) -> Result<Self, LoadError> {
        header::identify(bytes)?;
        let (layout, bodies) = verify_tables(bytes, Origin::File)?;
        let (bodies, unchecked) = if bodies.are_indexed() {
            (vec![OnceLock::new(); layout.headers.len()], Some(Mutex::new(bodies)))
        } else {
            (bodies.check_all(&layout.headers)?.into_iter().map(OnceLock::from).collect(), None)
        };
        Ok(Self { bytes: bytes.into(), layout, bodies, unchecked, source_text: OnceLock::new() })
    }

    fn body(&self, FunctionIndex(function): FunctionIndex) -> &BodyOffsets {
        self.bodies[function as usize].get_or_init(|| {
            let unchecked = self.unchecked.as_ref().expect("every body has been checked otherwise");
            let mut bodies = unchecked.lock().unwrap_or_else(PoisonError::into_inner);
            bodies.check(&self.layout.headers, function..function + 1).expect("the executable is damaged")[0]
        })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn checksum(&self) -> u64 {
        header::identify(&self.bytes).expect("the verifier has read the header")
    }

    pub fn profile(&self) -> Profile {
        self.layout.profile
    }

    /// Requires that the module was compiled under exactly the profile `host`.
    pub fn check_profile(&self, host: &Profile) -> Result<(), ProfileMismatch> {
        let artifact = self.profile();
        if artifact == *host { Ok(()) } else { Err(ProfileMismatch { artifact, host: *host }) }
    }

    pub fn goal(&self) -> Goal {
        self.layout.goal
    }

    pub fn source_path(&self) -> &str {
        &self.layout.source_path
    }

    pub fn source_text(&self) -> Option<&str> {
        let offset = self.layout.source_text?;
        // A copy, because viewing the bytes as `str` would scan them again on every call.
        Some(
            self.source_text.get_or_init(|| String::from_utf8_lossy(verified(self.at(offset).blob())).into()),
        )
    }

    pub fn plan(&self) -> &Plan {
        &self.layout.plan
    }

    pub fn string_count(&self) -> u32 {
        self.layout.strings.len() as u32
    }

    pub fn scope_count(&self) -> u32 {
        self.layout.scopes.len() as u32
    }

    pub fn function_count(&self) -> u32 {
        self.layout.headers.len() as u32
    }

    #[inline]
    pub fn string(&self, index: StringIndex) -> TextRef<'_> {
        verified(read_text(&mut self.at(self.layout.strings[index.0 as usize])))
    }

    pub(crate) fn encoded_string(&self, index: StringIndex) -> &[u8] {
        let mut input = self.at(self.layout.strings[index.0 as usize]);
        let start = input.rest;
        verified(read_text(&mut input));
        &start[..start.len() - input.rest.len()]
    }

    pub fn scope(&self, index: ScopeIndex) -> Scope {
        self.decode(self.layout.scopes[index.0 as usize])
    }

    pub fn function_header(&self, function: FunctionIndex) -> FunctionHeader {
        self.decode(self.layout.headers[function.0 as usize])
    }

    #[inline]
    pub fn constants(&self, function: FunctionIndex) -> impl ExactSizeIterator<Item = Constant> {
        let mut input = self.at(self.body(function).constants);
        (0..verified(input.varint())).map(move |_| verified(input.read()))
    }

    pub fn instructions(&self, function: FunctionIndex) -> impl ExactSizeIterator<Item = Instruction> {
        let mut input = self.at(self.body(function).code);
        (0..verified(input.varint())).map(move |at| verified(decode_instruction(&mut input, at)))
    }

    pub fn code_reader(&self, function: FunctionIndex) -> CodeReader<'_> {
        CodeReader::new(self.at(self.body(function).code))
    }

    pub fn handlers(&self, function: FunctionIndex) -> Vec<Handler> {
        self.decode(self.body(function).handlers)
    }

    /// The function's line table, ascending by instruction.
    pub fn positions(&self, function: FunctionIndex) -> impl Iterator<Item = Position> {
        decode_positions(verified(self.at(self.body(function).positions).blob()))
    }

    /// The entry of the line table that holds at `instruction`.
    pub fn position(&self, function: FunctionIndex, instruction: u32) -> Option<Position> {
        self.positions(function).take_while(|position| position.instruction <= instruction).last()
    }

    /// The function's names of variables, ascending by instruction.
    pub fn variable_names(&self, function: FunctionIndex) -> impl Iterator<Item = VariableName> {
        let mut input = self.at(self.body(function).positions);
        verified(input.blob());
        decode_variable_names(verified(input.blob()), self.string_count())
    }

    /// Decodes everything.
    pub fn to_module(&self) -> Module {
        let function = |index| Function {
            header: self.function_header(index),
            constants: self.constants(index).collect(),
            code: self.instructions(index).collect(),
            handlers: self.handlers(index),
            positions: self.positions(index).collect(),
            variable_names: self.variable_names(index).collect(),
        };
        Module {
            profile: self.profile(),
            goal: self.goal(),
            source_path: self.source_path().to_owned(),
            source_text: self.source_text().map(str::to_owned),
            strings: self.layout.strings.iter().map(|&offset| self.decode(offset)).collect(),
            scopes: self.layout.scopes.iter().map(|&offset| self.decode(offset)).collect(),
            functions: (0..self.function_count()).map(FunctionIndex).map(function).collect(),
            plan: self.plan().clone(),
        }
    }

    fn at(&self, offset: u32) -> Reader<'_> {
        Reader { rest: &self.bytes[offset as usize..] }
    }

    fn decode<T: Wire>(&self, offset: u32) -> T {
        verified(self.at(offset).read())
    }
}

#[inline(always)]
pub(crate) fn verified<T>(decoded: Result<T, Defect>) -> T {
    decoded.expect("the verifier has read these bytes")
}

impl fmt::Debug for VerifiedModule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("VerifiedModule")
            .field("source_path", &self.source_path())
            .field("goal", &self.goal())
            .finish_non_exhaustive()
    }
}
