//! One function's constants, code and handlers.

use foldhash::HashSet;

use super::code::CodeChecker;
use super::handlers::{HandlerChecker, read_handlers};
use super::scopes::ScopeId;
use super::{Extent, Tables};
use crate::codec::{CANONICAL_NAN, Reader};
use crate::error::require;
use crate::{Constant, Defect, FunctionHeader, Handler, LoadError, Place};

#[derive(Clone, Copy)]
pub(crate) struct BodyOffsets {
    pub constants: u32,
    pub code: u32,
    pub handlers: u32,
    pub positions: u32,
}

/// Its buffers serve every function of the module in turn.
#[derive(Clone)]
pub(super) struct BodyVerifier<'a> {
    tables: Tables<'a>,
    imports: u32,
    extent: Extent,
    /// The encodings of the constants that are not strings.
    constants: HashSet<&'a [u8]>,
    handlers: Vec<Handler>,
    /// The current scope at each instruction.
    scope_at: Vec<ScopeId>,
    handler_checker: HandlerChecker,
}

impl<'a> BodyVerifier<'a> {
    pub fn new(tables: Tables<'a>, imports: u32, extent: Extent) -> Self {
        Self {
            tables,
            imports,
            extent,
            constants: HashSet::default(),
            handlers: Vec::new(),
            scope_at: Vec::new(),
            handler_checker: HandlerChecker::default(),
        }
    }

    pub fn check(
        &mut self,
        input: &mut Reader<'a>,
        function: u32,
        header: &FunctionHeader,
    ) -> Result<BodyOffsets, LoadError> {
        let in_function = |defect: Defect| defect.at(Place::Function(function));
        let outer = self.tables.functions[function as usize].outer;

        let constants = self.extent.offset(input);
        let constant_count = self.check_constants(input).map_err(in_function)?;

        let handlers = self.extent.offset(input);
        read_handlers(input, &mut self.handlers).map_err(in_function)?;

        let code = self.extent.offset(input);
        let length = input.count(1).map_err(in_function)?;
        self.scope_at.clear();
        self.scope_at.resize(length as usize, ScopeId::UNKNOWN);
        let mut checker = CodeChecker::new(&mut self.tables, &mut self.scope_at, function, header);
        (checker.constants, checker.imports) = (constant_count, self.imports);
        self.handlers.iter().try_for_each(|handler| checker.enter_handler(handler)).map_err(in_function)?;
        checker
            .check(input)
            .map_err(|(defect, instruction)| defect.at(Place::Instruction { function, instruction }))?;
        self.handler_checker
            .check(&self.handlers, &self.scope_at, outer, &self.tables.scopes)
            .map_err(in_function)?;

        let positions = self.extent.offset(input);
        // The line table and the names of variables.
        input.blob().map_err(in_function)?;
        input.blob().map_err(in_function)?;
        Ok(BodyOffsets { constants, code, handlers, positions })
    }

    /// Returns how many there are.
    fn check_constants(&mut self, input: &mut Reader<'a>) -> Result<u32, Defect> {
        let count = input.count(1)?;
        self.constants.clear();
        // Clearing costs the capacity, so one large function must not tax all that follow.
        self.constants.shrink_to(256);
        self.tables.strings.start_group();
        for _ in 0..count {
            let start = input.rest;
            match input.read()? {
                Constant::String(index) => {
                    self.tables.strings.join_group(index, Defect::DuplicateConstant)?
                }
                Constant::Double(bits) if !is_canonical_double(bits) => return Err(Defect::Double),
                // A value has one encoding, so equal constants have equal bytes.
                _ => {
                    let encoding = &start[..start.len() - input.rest.len()];
                    require(self.constants.insert(encoding), Defect::DuplicateConstant)?;
                }
            }
        }
        Ok(count)
    }
}

fn is_canonical_double(bits: u64) -> bool {
    let value = f64::from_bits(bits);
    if value.is_nan() { bits == CANONICAL_NAN } else { f64::from(value as i32).to_bits() != bits }
}
