//! Instructions, checked straight from their bytes by rules derived from the table.

use super::Tables;
use super::scopes::ScopeId;
use crate::codec::Reader;
use crate::error::require;
use crate::*;

pub(super) struct CodeChecker<'v, 'a> {
    tables: &'v mut Tables<'a>,
    /// Settled up to `at`. Further on, set where a jump or a handler leads.
    scope_at: &'v mut [ScopeId],
    function: u32,
    flags: FunctionFlags,
    registers: u32,
    pub constants: u32,
    pub imports: u32,
    outer: ScopeId,
    current: ScopeId,
    at: u32,
    /// The operation of the `Runtime` instruction in hand, which precedes its arguments.
    operation: RuntimeOp,
}

impl<'v, 'a> CodeChecker<'v, 'a> {
    pub fn new(
        tables: &'v mut Tables<'a>,
        scope_at: &'v mut [ScopeId],
        function: u32,
        header: &FunctionHeader,
    ) -> Self {
        let outer = tables.functions[function as usize].outer;
        Self {
            tables,
            scope_at,
            function,
            flags: header.flags,
            registers: header.registers,
            constants: 0,
            imports: 0,
            outer,
            current: outer,
            at: 0,
            operation: RuntimeOp::ThrowTypeError,
        }
    }

    /// Makes the handler a predecessor of its target.
    pub fn enter_handler(&mut self, handler: &Handler) -> Result<(), Defect> {
        let &Handler { start, end, target, exception, scope } = handler;
        require(
            start <= end && end <= target && (target as usize) < self.scope_at.len(),
            Defect::HandlerRange,
        )?;
        require(exception.0 < self.registers, Defect::Register)?;
        let scope = self.tables.scopes.id(scope)?;
        require(self.tables.scopes.encloses(self.outer, scope), Defect::HandlerScope)?;
        self.arrive(target, scope)
    }

    /// A defect comes with the index of its instruction.
    pub fn check(mut self, input: &mut Reader) -> Result<(), (Defect, u32)> {
        // A copy that can stay in machine registers.
        let mut cursor = *input;
        self.check_all(&mut cursor).map_err(|defect| (defect, self.at))?;
        *input = cursor;
        Ok(())
    }

    #[inline(always)]
    fn check_all(&mut self, input: &mut Reader) -> Result<(), Defect> {
        let mut continues = true;
        for at in 0..self.scope_at.len() {
            self.at = at as u32;
            // Code that nothing earlier leads to keeps the scope of the instruction before it.
            match self.scope_at[at] {
                ScopeId::UNKNOWN => self.scope_at[at] = self.current,
                scope => {
                    require(scope == self.current || !continues, Defect::ScopeMismatch)?;
                    self.current = scope;
                }
            }
            continues = self.check_instruction(input)?;
        }
        require(!continues, Defect::FallsOffEnd)
    }

    #[inline(always)]
    fn arrive(&mut self, target: u32, scope: ScopeId) -> Result<(), Defect> {
        let known = self.scope_at.get_mut(target as usize).ok_or(Defect::Jump)?;
        let previous = std::mem::replace(known, scope);
        require((previous == ScopeId::UNKNOWN) | (previous == scope), Defect::ScopeMismatch)
    }

    /// The rules that belong to no operand.
    #[inline(always)]
    fn check_opcode(&mut self, opcode: Opcode) -> Result<(), Defect> {
        let needs = |flags, defect| require(self.flags.intersects(flags), defect);
        match opcode {
            Opcode::PopScope => {
                require(self.current != self.outer, Defect::ScopeNotEntered)?;
                self.current = self.tables.scopes.parent(self.current);
                Ok(())
            }
            Opcode::CloneScope => {
                require(self.current != self.outer, Defect::ScopeNotEntered)?;
                require(!self.tables.scopes.has_private_keys(self.current), Defect::ClonedPrivateKey)
            }
            Opcode::NewRest | Opcode::NewArguments | Opcode::NewMappedArguments => {
                needs(FunctionFlags::VARIADIC, Defect::NotVariadic)
            }
            Opcode::NewCoroutine => {
                needs(FunctionFlags::ASYNC | FunctionFlags::GENERATOR, Defect::NotCoroutine)
            }
            Opcode::Await => needs(FunctionFlags::ASYNC, Defect::NotCoroutine),
            Opcode::Start | Opcode::Yield => needs(FunctionFlags::GENERATOR, Defect::NotCoroutine),
            _ => Ok(()),
        }
    }

    /// Returns whether the source is a constant.
    #[inline(always)]
    fn check_source(&self, input: &mut Reader) -> Result<bool, Defect> {
        let (index, is_constant) = input.tagged()?;
        if index < std::hint::select_unpredictable(is_constant, self.constants, self.registers) {
            Ok(is_constant)
        } else {
            Err(if is_constant { Defect::ConstantIndex } else { Defect::Register })
        }
    }
}

#[inline(always)]
fn list_length(input: &mut Reader) -> Result<u32, Defect> {
    let length = input.varint()?;
    require(length as usize <= MAX_LIST_LENGTH, Defect::ListTooLong).map(|()| length)
}

/// Reads and checks an operand. `opcode` is a constant once this is inlined, so tests of it cost nothing.
trait Check {
    fn check(code: &mut CodeChecker, input: &mut Reader, opcode: Opcode) -> Result<(), Defect>;
}

macro_rules! checks {
    ($(|$code:pat_param, $input:ident, $opcode:pat_param| for $($operand:ty),+ $body:block)*) => {
        $(checks!(@each $code, $input, $opcode, $body, $($operand),+);)*
    };
    (@each $code:pat_param, $input:ident, $opcode:pat_param, $body:block, $($operand:ty),+) => {$(
        impl Check for $operand {
            #[inline(always)]
            fn check($code: &mut CodeChecker, $input: &mut Reader, $opcode: Opcode) -> Result<(), Defect> $body
        }
    )+};
}

checks! {
    |_, input, _| for Count, Int, Flag, TypeName, Comparison {
        input.read::<Self>().map(drop)
    }
    |code, input, _| for In, Out, InOut {
        require(input.varint()? < code.registers, Defect::Register)
    }
    |code, input, _| for Src {
        code.check_source(input).map(drop)
    }
    |code, input, _| for StringIndex {
        code.tables.strings.check_index(input.read()?)
    }
    |code, input, _| for Name {
        code.tables.strings.check_name(input.read()?)
    }
    |code, input, _| for ImportIndex {
        require(input.varint()? < code.imports, Defect::ImportIndex)
    }
    |code, input, _| for RuntimeOp {
        code.operation = input.read()?;
        Ok(())
    }
    |code, input, opcode| for ScopeIndex {
        let scope = code.tables.scopes.id(Some(input.read()?))?;
        if opcode == Opcode::PushScope {
            require(code.tables.scopes.parent(scope) == code.current, Defect::PushScope)?;
            code.current = scope;
        }
        Ok(())
    }
    |code, input, opcode| for FunctionIndex {
        code.tables.closure(code.function, input.read()?, code.current, opcode == Opcode::NewClass)
    }
    |code, input, _| for Variable {
        let Variable { depth, slot } = input.read()?;
        code.tables.scopes.check_slot(code.current, depth, slot, false)
    }
    |code, input, _| for PrivateKey {
        let PrivateKey { depth, slot } = input.read()?;
        code.tables.scopes.check_slot(code.current, depth, slot, true)
    }
    |code, input, _| for Label {
        let distance = input.varint()?;
        require(distance > 0, Defect::Jump)?;
        code.arrive(code.at.saturating_add(distance), code.current)
    }
    |code, input, _| for LoopLabel {
        let target = code.at.checked_sub(input.varint()?).ok_or(Defect::Jump)?;
        code.arrive(target, code.current)
    }
    |code, input, opcode| for Labels {
        for _ in 0..list_length(input)? {
            Label::check(code, input, opcode)?;
        }
        Ok(())
    }
    |code, input, opcode| for Sources {
        let length = list_length(input)?;
        let mut all_constant = true;
        for _ in 0..length {
            all_constant &= code.check_source(input)?;
        }
        match opcode {
            Opcode::Runtime => require(code.operation.accepts(length as usize), Defect::Arity),
            Opcode::GetTemplate => require(all_constant && length.is_multiple_of(2), Defect::Template),
            _ => Ok(()),
        }
    }
    |code, input, _| for Fields {
        code.tables.strings.start_group();
        for _ in 0..list_length(input)? {
            let name: Name = input.read()?;
            code.tables.strings.check_name(name)?;
            code.tables.strings.join_group(StringIndex(name.0), Defect::DuplicateField)?;
            code.check_source(input)?;
        }
        Ok(())
    }
    |code, input, _| for SlotMap {
        for _ in 0..list_length(input)? {
            if let Some(slot) = input.read()? {
                code.tables.scopes.check_slot(code.current, 0, slot, false)?;
            }
        }
        Ok(())
    }
}

macro_rules! define_checker {
    ($($(#[$doc:meta])* $number:literal $name:ident { $($field:ident: $operand:ident),* } [$flow:ident, $site:ident];)*) => {
        impl CodeChecker<'_, '_> {
            /// Returns whether control can reach the following instruction.
            #[inline(always)]
            fn check_instruction(&mut self, input: &mut Reader) -> Result<bool, Defect> {
                match input.byte()? {
                    $($number => {
                        $(<$operand>::check(self, input, Opcode::$name)?;)*
                        self.check_opcode(Opcode::$name)?;
                        Ok(Opcode::$name.continues())
                    })*
                    _ => Err(Defect::Opcode),
                }
            }
        }
    };
}
crate::for_each_instruction!(define_checker);
