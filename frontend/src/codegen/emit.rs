//! The function under construction: instructions, labels, registers, constants and positions.

use gbc_bytecode::{
    FunctionHeader, Handler, LoopLabel, MAX_LIST_LENGTH, MAX_REGISTERS, Position, ScopeIndex, VariableName,
};
use rustc_hash::FxHashMap;

use super::*;

#[derive(Default)]
pub(super) struct Unit<'a> {
    pub function: FunctionId,
    pub scope: ScopeId,
    pub flags: FunctionFlags,
    pub controls: Vec<Control<'a>>,
    /// The labels of the loop that is about to start.
    pub loop_labels: Vec<&'a str>,
    pub loop_depth: u32,
    pub coroutine: Reg,
    /// Takes the value of each expression statement, while that can be the completion value.
    pub completion: Option<Reg>,
    /// Where the current optional chain goes when it is cut short.
    pub chain_end: Option<Label>,
    /// For each open scope with `using` declarations, the first of the registers that hold its resources.
    pub resources: Vec<Reg>,
    /// `super()` has certainly returned.
    pub this_is_bound: bool,
    /// The variable that was last used as an operand is assigned later in the same expression.
    pub operand_is_clobbered: bool,
    /// The source offset of the instructions that are emitted next.
    pub offset: u32,
    pub reachable: bool,
    /// The registers in use, innermost last.
    pub registers: Vec<Role>,
    /// By register, the variable that it holds.
    pub register_names: Vec<Option<Atom>>,
    /// A variable that serves as a temporary, and so loses its name once it is written.
    pub borrowed_variable: Option<Reg>,
    variable_names: Vec<VariableName>,
    register_count: u32,
    code: Vec<I>,
    labels: Vec<LabelState>,
    /// Something refers to this instruction index, so the code before it must stay as it is.
    fixed_length: usize,
    last_loop_header: Option<usize>,
    constants: Vec<Constant>,
    constant_indexes: FxHashMap<Constant, u32>,
    /// Their targets are labels.
    handlers: Vec<Handler>,
    /// Instruction indexes and source offsets.
    offsets: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Temporary,
    /// The program can see it, so it may receive only final values.
    Variable,
    /// A variable that is known to hold undefined when its scope starts.
    BlankVariable,
}

#[derive(Clone, Copy, Default)]
struct LabelState {
    position: u32,
    is_used: bool,
}

/// The start of a range of instructions whose exceptions are caught.
#[derive(Clone, Copy)]
pub(super) struct Guard {
    start: u32,
    scope: Option<ScopeIndex>,
}

impl<'a> Generator<'_, 'a> {
    /// Starts a function, and gives the one that it interrupts.
    pub(super) fn begin_unit(&mut self, function: FunctionId, flags: FunctionFlags, offset: u32) -> Unit<'a> {
        let mut unit = self.spare_units.pop().unwrap_or_default();
        (unit.function, unit.flags, unit.offset, unit.reachable) = (function, flags, offset, true);
        unit.scope = self.analysis[self.analysis[function].root].parent.unwrap_or_default();
        unit.this_is_bound = self.analysis[function].kind == FunctionKind::Arrow && self.unit.this_is_bound;
        (unit.register_count, unit.fixed_length, unit.last_loop_header, unit.completion) = (0, 0, None, None);
        unit.offsets.push((0, offset));
        std::mem::replace(&mut self.unit, unit)
    }

    pub(super) fn finish_unit(&mut self, outer: Unit<'a>, mut header: FunctionHeader) -> bytecode::Function {
        if self.unit.register_count > MAX_REGISTERS {
            self.fail(format!("a function needs more than {MAX_REGISTERS} registers"));
        }
        let mut unit = std::mem::replace(&mut self.unit, outer);
        (header.registers, header.flags) = (unit.register_count, unit.flags);
        let labels = &unit.labels;
        if !labels.is_empty() {
            unit.code
                .iter_mut()
                .for_each(|it| it.labels_mut(|label| *label = labels[*label as usize].position));
        }
        let handlers =
            unit.handlers.drain(..).map(|it| Handler { target: labels[it.target as usize].position, ..it });
        let positions = unit.offsets.drain(..).map(|(instruction, offset)| {
            let (line, column) = self.lines.locate(self.tree.call_targets.original_offset(offset));
            Position { instruction, line, column }
        });
        let function = bytecode::Function {
            header,
            constants: take_exact(&mut unit.constants),
            code: take_exact(&mut unit.code),
            handlers: handlers.collect(),
            positions: positions.collect(),
            variable_names: take_exact(&mut unit.variable_names),
        };
        // Clearing a table takes time in proportion to its capacity.
        unit.constant_indexes.clear();
        unit.constant_indexes.shrink_to(64);
        unit.labels.clear();
        unit.registers.clear();
        unit.register_names.clear();
        unit.controls.clear();
        self.spare_units.push(unit);
        function
    }

    /// Appends the instruction, unless nothing can reach it.
    pub(super) fn emit(&mut self, mut instruction: I) {
        let unit = &mut self.unit;
        if !unit.reachable {
            return;
        }
        instruction.labels_mut(|label| unit.labels[*label as usize].is_used = true);
        if can_be_in_a_trace(&instruction) {
            let index = unit.code.len() as u32;
            match unit.offsets.last_mut() {
                Some(last) if last.0 == index || last.1 == unit.offset => last.1 = unit.offset,
                _ => unit.offsets.push((index, unit.offset)),
            }
        }
        unit.reachable = instruction.opcode().continues();
        let variable =
            instruction.subject().and_then(|register| *unit.register_names.get(register as usize)?);
        if let Some(register) = unit.borrowed_variable {
            instruction.uses(|operand| {
                if operand == bytecode::Use::Write(register) {
                    unit.register_names[register as usize] = None;
                }
            });
        }
        unit.code.push(instruction);
        if let Some(variable) = variable {
            self.name_variable(variable);
        }
    }

    /// Records the variable that the last instruction uses, unless it is the compiler's own.
    pub(super) fn name_variable(&mut self, variable: Atom) {
        let name = match variable {
            _ if !self.unit.reachable => return,
            Atom::THIS => self.strings.index("this"),
            _ if self.strings.text(variable).starts_with('%') => return,
            _ => self.strings.index_of(variable),
        };
        self.unit.variable_names.push(VariableName { instruction: self.unit.code.len() as u32 - 1, name });
    }

    /// Makes `register` the one that holds `binding`.
    pub(super) fn set_home(&mut self, binding: BindingId, register: Reg) {
        self.homes[binding.0 as usize] = Some(register);
        self.unit.register_names[register as usize] = Some(self.analysis[binding].name);
    }

    /// Attributes the next instructions to the start of `span`.
    pub(super) fn at(&mut self, span: Span) {
        // Code that the TypeScript and JSX transforms made has no place of its own.
        if span.end != 0 {
            self.unit.offset = span.start;
        }
    }

    pub(super) fn label(&mut self) -> Label {
        self.unit.labels.push(LabelState::default());
        Label(self.unit.labels.len() as u32 - 1)
    }

    pub(super) fn is_used(&self, label: Label) -> bool {
        self.unit.labels[label.0 as usize].is_used
    }

    pub(super) fn bind(&mut self, label: Label) {
        if !self.is_used(label) {
            return;
        }
        let unit = &mut self.unit;
        if unit.fixed_length < unit.code.len()
            && matches!(unit.code.last(), Some(I::Jump { target }) if *target == label)
        {
            unit.code.pop();
        }
        unit.reachable = true;
        unit.labels[label.0 as usize].position = unit.code.len() as u32;
        unit.fixed_length = unit.code.len();
    }

    pub(super) fn jump(&mut self, target: Label) {
        self.emit(I::Jump { target });
    }

    pub(super) fn begin_loop(&mut self) -> LoopLabel {
        // Each loop has a header of its own.
        if self.unit.last_loop_header == Some(self.unit.code.len()) {
            self.emit(I::Move { dst: Out(THIS), src: Register(THIS) });
        }
        let (Label(header), position) = (self.label(), self.unit.code.len());
        self.unit.labels[header as usize].position = position as u32;
        (self.unit.fixed_length, self.unit.last_loop_header) = (position, Some(position));
        self.unit.loop_depth += 1;
        LoopLabel(header)
    }

    pub(super) fn end_loop(&mut self, target: LoopLabel) {
        self.emit(I::Loop { target });
        self.unit.loop_depth -= 1;
    }

    pub(super) fn begin_guard(&mut self) -> Guard {
        self.begin_guard_in(self.analysis[self.unit.scope].heap)
    }

    pub(super) fn begin_guard_in(&mut self, scope: Option<ScopeIndex>) -> Guard {
        self.unit.fixed_length = self.unit.code.len();
        Guard { start: self.unit.code.len() as u32, scope }
    }

    /// Gives the label of the handler, which must be bound later.
    pub(super) fn end_guard(&mut self, guard: Guard, exception: Reg) -> Label {
        let (target, end) = (self.label(), self.unit.code.len() as u32);
        if guard.start < end {
            let Guard { start, scope } = guard;
            self.unit.handlers.push(Handler {
                start,
                end,
                target: target.0,
                exception: Out(exception),
                scope,
            });
            self.unit.labels[target.0 as usize].is_used = true;
            self.unit.fixed_length = end as usize;
        }
        target
    }

    pub(super) fn temporary(&mut self) -> Reg {
        self.allocate(Role::Temporary)
    }

    pub(super) fn variable_register(&mut self) -> Reg {
        let is_blank = self.unit.loop_depth == 0 && self.mark() == self.unit.register_count as usize;
        self.allocate(if is_blank { Role::BlankVariable } else { Role::Variable })
    }

    pub(super) fn allocate(&mut self, role: Role) -> Reg {
        self.unit.registers.push(role);
        self.unit.register_names.push(None);
        let count = self.unit.registers.len() as u32;
        self.unit.register_count = self.unit.register_count.max(count);
        count - 1
    }

    pub(super) fn role(&self, register: Reg) -> Role {
        self.unit.registers[register as usize]
    }

    pub(super) fn mark(&self) -> usize {
        self.unit.registers.len()
    }

    /// Frees the registers that were allocated since `mark`.
    pub(super) fn release(&mut self, mark: usize) {
        self.unit.registers.truncate(mark);
        self.unit.register_names.truncate(mark);
    }

    /// `hint`, if intermediate values may be kept in it, or else a new temporary.
    pub(super) fn scratch(&mut self, hint: impl Into<Option<Reg>>) -> Reg {
        hint.into().filter(|&hint| self.role(hint) == Role::Temporary).unwrap_or_else(|| self.temporary())
    }

    pub(super) fn copy(&mut self, dst: Reg, src: Src) {
        if src != Register(dst) {
            self.emit(I::Move { dst: Out(dst), src });
        }
    }

    pub(super) fn set(&mut self, dst: Reg, constant: Constant) {
        let src = self.constant(constant);
        self.copy(dst, src);
    }

    pub(super) fn in_register(&mut self, value: Src, hint: impl Into<Option<Reg>>) -> Reg {
        match value {
            Register(register) => register,
            constant => {
                let register = self.scratch(hint);
                self.copy(register, constant);
                register
            }
        }
    }

    pub(super) fn constant(&mut self, constant: Constant) -> Src {
        let constants = &mut self.unit.constants;
        Src::Constant(*self.unit.constant_indexes.entry(constant).or_insert_with_key(|constant| {
            constants.push(constant.clone());
            constants.len() as u32 - 1
        }))
    }

    pub(super) fn undefined(&mut self) -> Src {
        self.constant(Constant::Undefined)
    }

    pub(super) fn int(&mut self, value: i32) -> Src {
        self.constant(Constant::Int(value))
    }

    pub(super) fn boolean(&mut self, value: bool) -> Src {
        self.constant(if value { Constant::True } else { Constant::False })
    }

    pub(super) fn strictness(&mut self) -> Src {
        self.boolean(self.is_strict())
    }

    pub(super) fn string(&mut self, text: &str) -> Src {
        let index = self.strings.copied_index(text);
        self.constant(Constant::String(index))
    }

    pub(super) fn atom_string(&mut self, atom: Atom) -> Src {
        let index = self.strings.index_of(atom);
        self.constant(Constant::String(index))
    }

    pub(super) fn name(&mut self, text: &'a str) -> Name {
        let index = self.strings.index(text);
        self.checked_name(index)
    }

    pub(super) fn atom_name(&mut self, atom: Atom) -> Name {
        let index = self.strings.index_of(atom);
        self.checked_name(index)
    }

    /// Guessing at type arguments can make the parser forget that it found a bad escape in a name.
    fn checked_name(&mut self, index: StringIndex) -> Name {
        if self.strings.array_index(index).is_some() {
            self.fail("Invalid identifier");
        }
        Name(index.0)
    }

    pub(super) fn runtime(&mut self, dst: Reg, op: RuntimeOp, args: &[Src]) {
        self.check_length(args.len());
        self.emit(I::Runtime { dst: Out(dst), op, args: Sources::from_slice(args) });
    }

    /// Runs an operation whose result is not needed.
    pub(super) fn perform(&mut self, op: RuntimeOp, args: &[Src]) {
        let unused = self.temporary();
        self.runtime(unused, op, args);
        self.release(unused as usize);
    }

    pub(super) fn throw_error(&mut self, op: RuntimeOp, message: &str) {
        let message = self.string(message);
        self.perform(op, &[message]);
    }

    pub(super) fn get_property(&mut self, dst: Reg, object: Reg, name: &'a str) {
        let name = self.name(name);
        self.emit(I::GetProp { dst: Out(dst), object: In(object), name });
    }

    pub(super) fn call_method(&mut self, dst: Reg, callee: Reg, this: Reg, args: &[Src]) {
        self.emit(I::Call {
            dst: Out(dst),
            callee: In(callee),
            this: Register(this),
            args: Sources::from_slice(args),
        });
    }

    /// Jumps when `(value === number) === when`.
    pub(super) fn jump_if_int(&mut self, value: Reg, number: i32, when: bool, target: Label) {
        let rhs = self.int(number);
        self.emit(I::JumpCompare { lhs: In(value), rhs, comparison: Comparison::StrictEqual, when, target });
    }

    pub(super) fn check_length(&mut self, length: usize) {
        if length > MAX_LIST_LENGTH {
            self.fail(format!("this needs a list of more than {MAX_LIST_LENGTH} operands"));
        }
    }
}

/// Moves the items out, leaving the buffer for the next function.
fn take_exact<T>(buffer: &mut Vec<T>) -> Vec<T> {
    let mut items = Vec::with_capacity(buffer.len());
    items.append(buffer);
    items
}

fn can_be_in_a_trace(instruction: &I) -> bool {
    use bytecode::Opcode::*;
    let is_identity_test = matches!(
        instruction,
        I::JumpCompare { comparison: Comparison::StrictEqual, .. }
            | I::Compare { comparison: Comparison::StrictEqual, .. }
    );
    !is_identity_test
        && !matches!(
            instruction.opcode(),
            Move | GetScoped
                | SetScoped
                | PushScope
                | PopScope
                | CloneScope
                | Not
                | Typeof
                | TypeofIs
                | NewObject
                | NewArray
                | NewFunction
                | Jump
                | Loop
                | JumpTruthy
                | JumpNullish
                | JumpUndefined
                | JumpTypeof
                | Switch
                | Return
        )
}
