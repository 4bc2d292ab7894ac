//! Sound modules, and the means to break them.

use gbc_bytecode::Instruction::*;
use gbc_bytecode::*;

pub const R0: Src = Src::Register(0);
pub const K0: Src = Src::Constant(0);
pub const RETURN: Instruction = Return { value: R0 };
pub const X: StringIndex = StringIndex(1);
pub const Y: StringIndex = StringIndex(2);
pub const SEVEN: StringIndex = StringIndex(3);
/// Offsets in an artifact.
pub const CHECKSUM: usize = 14;
pub const BODY: usize = 22;

pub fn scope(index: u32) -> Option<ScopeIndex> {
    Some(ScopeIndex(index))
}

pub fn push(index: u32) -> Instruction {
    PushScope { scope: ScopeIndex(index) }
}

pub fn handler(start: u32, end: u32, target: u32, scope: Option<ScopeIndex>) -> Handler {
    Handler { start, end, target, exception: Out(1), scope }
}

pub fn function(kind: FunctionKind, outer_scope: Option<ScopeIndex>) -> Function {
    Function {
        header: FunctionHeader {
            name: StringIndex(0),
            kind,
            flags: FunctionFlags::empty(),
            length: 0,
            parameters: 0,
            registers: 2,
            outer_scope,
            source_range: (0, 0),
        },
        constants: vec![Constant::Undefined],
        code: vec![RETURN],
        handlers: Vec::new(),
        positions: Vec::new(),
        variable_names: Vec::new(),
    }
}

/// Scope 0 has a value. Its children are scope 1, with a private key, and scope 2, with nothing.
/// Functions 1 and 2 are a plain function and a constructor in scope 0.
pub fn script() -> Module {
    let slot = |kind| Slot { kind, name: Some(X), role: 0 };
    Module {
        profile: Profile::default(),
        goal: Goal::Script,
        source_path: "a.js".into(),
        source_text: None,
        strings: ["", "x", "y", "7", "π"].map(Text::from).into(),
        scopes: vec![
            Scope { parent: None, role: 0, slots: vec![slot(SlotKind::Lexical)] },
            Scope { parent: scope(0), role: 3, slots: vec![slot(SlotKind::PrivateKey)] },
            Scope { parent: scope(0), role: 0, slots: Vec::new() },
        ],
        functions: vec![
            function(FunctionKind::Method, None),
            function(FunctionKind::Normal, scope(0)),
            function(FunctionKind::BaseConstructor, scope(0)),
        ],
        plan: Plan::default(),
    }
}

/// Has every kind of plan entry, constant and operand.
pub fn module() -> Module {
    let mut module = Module { goal: Goal::Module, source_text: Some("é; f".into()), ..script() };
    module.plan = Plan {
        globals: Vec::new(),
        requests: vec![
            Request { specifier: X, phase: Phase::Evaluation, attributes: vec![(X, Y), (Y, X)] },
            Request { specifier: Y, phase: Phase::Defer, attributes: Vec::new() },
        ],
        imports: vec![
            Import { request: 0, name: Some(X), local_name: Y },
            Import { request: 1, name: None, local_name: X },
        ],
        exports: vec![
            Export::Local { name: X, slot: 0 },
            Export::Indirect { name: Y, request: 0, import: Some(X) },
            Export::Star { request: 0 },
        ],
        hoisted: vec![HoistedFunction { slot: 0, function: FunctionIndex(1) }],
    };
    module.functions[1].header.source_range = (4, 5);
    let top = &mut module.functions[0];
    top.header.outer_scope = scope(0);
    top.header.registers = 70_000;
    top.header.flags = FunctionFlags::STRICT_CODE | FunctionFlags::ASYNC | FunctionFlags::VARIADIC;
    top.constants = vec![
        Constant::Undefined,
        Constant::Null,
        Constant::False,
        Constant::True,
        Constant::Uninitialized,
        Constant::Int(i32::MIN),
        Constant::Double((-0.0f64).to_bits()),
        Constant::String(StringIndex(4)),
        Constant::BigInt("-18446744073709551617".into()),
    ];
    let (dst, value) = (Out(1), In(69_999));
    top.code = vec![
        NewArray { dst, items: (0..9).map(Src::Constant).collect() },
        NewObject { dst, spare: Count(2), fields: [(Name(1), K0), (Name(2), R0)].into() },
        NewClass { dst, function: FunctionIndex(2), parent: K0 },
        NewMappedArguments { dst, slots: [None, Some(0)].into() },
        NewRegExp { dst, pattern: SEVEN, flags: StringIndex(0) },
        GetImport { dst, import: ImportIndex(0) },
        push(1),
        GetPrivate { dst, object: value, key: PrivateKey { depth: 0, slot: 0 } },
        GetScopedChecked { dst, variable: Variable { depth: 1, slot: 0 }, name: Name(1) },
        PopScope {},
        IterNext { dst, iterator: InOut(2), next: InOut(3), done: Label(15) },
        Switch { value, low: Int(-1), targets: [Label(12), Label(15)].into() },
        TypeofIs { dst, value, kind: TypeName::BigInt, when: false },
        JumpCompare { lhs: value, rhs: K0, comparison: Comparison::Less, when: true, target: Label(15) },
        Loop { target: LoopLabel(10) },
        Runtime { dst, op: RuntimeOp::ToObject, args: [R0].into_iter().collect() },
        RETURN,
    ];
    top.handlers = vec![handler(6, 9, 15, scope(0))];
    top.positions = vec![
        Position { instruction: 1, line: 300, column: 9 },
        Position { instruction: 7, line: 2, column: 1 },
    ];
    top.variable_names = vec![VariableName { instruction: 11, name: StringIndex(1) }];
    module
}

pub fn edited(mut module: Module, edit: impl FnOnce(&mut Module)) -> Module {
    edit(&mut module);
    module
}

/// A script whose top level is `code`.
pub fn running(code: impl Into<Vec<Instruction>>) -> Module {
    edited(script(), |module| module.functions[0].code = code.into())
}

pub fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    seal(&mut bytes);
    bytes
}

#[track_caller]
pub fn defect_of(bytes: Vec<u8>) -> Defect {
    match VerifiedModule::load(bytes) {
        Err(LoadError::Malformed { defect, .. }) => defect,
        other => panic!("expected a defect, found {other:?}"),
    }
}

#[track_caller]
pub fn refuses(expected: Defect, module: Module) {
    assert_eq!(defect_of(encode(&module)), expected);
}

#[track_caller]
pub fn accepts(module: Module) {
    assert_eq!(VerifiedModule::load(encode(&module)).unwrap().to_module(), module);
}
