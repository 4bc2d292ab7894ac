//! The rules of strings, constants, scopes, function headers and the plan.

use gbc_bytecode::*;

use crate::sample::*;

const MISSING: StringIndex = StringIndex(5);

fn with_constants(constants: impl Into<Vec<Constant>>) -> Module {
    edited(script(), |module| module.functions[0].constants = constants.into())
}

fn with_header(module: Module, index: usize, edit: impl FnOnce(&mut FunctionHeader)) -> Module {
    edited(module, |module| edit(&mut module.functions[index].header))
}

fn with_plan(edit: impl FnOnce(&mut Plan)) -> Module {
    edited(module(), |module| edit(&mut module.plan))
}

#[test]
fn strings_are_distinct_and_narrow_where_they_can_be() {
    let with = |text| edited(script(), |module| module.strings.push(text));
    refuses(Defect::DuplicateString, with("x".into()));
    refuses(Defect::DuplicateString, with("π".into()));
    refuses(Defect::WideString, with(Text::Utf16([0xff].into())));
    refuses(Defect::WideString, with(Text::Utf16([].into())));
    accepts(with(Text::Utf16([0xd800].into())));
    accepts(with(Text::Latin1(0x3c0u16.to_le_bytes().into())));
}

#[test]
fn a_bigint_is_canonical_signed_decimal() {
    for decimal in ["", "-", "-0", "00", "01", "+1", "1_0", "1n", "0x1", "--1", "1-", "١"] {
        refuses(Defect::BigInt, with_constants([Constant::BigInt(decimal.into())]));
    }
    accepts(with_constants(
        ["0", "-1", "10", &"9".repeat(100_000)].map(|text| Constant::BigInt(text.into())),
    ));
}

#[test]
fn no_two_constants_stand_for_one_value() {
    for constant in &module().functions[0].constants {
        let constants = [constant.clone(), Constant::Int(1), constant.clone()];
        refuses(Defect::DuplicateConstant, with_constants(constants));
    }
    for integer in [0.0, 1.0, f64::from(i32::MIN), f64::from(i32::MAX)] {
        refuses(Defect::Double, with_constants([Constant::Double(integer.to_bits())]));
    }
    accepts(with_constants(
        [-0.0, 0.5, 2_147_483_648.0, f64::INFINITY].map(|x| Constant::Double(x.to_bits())),
    ));
    accepts(with_constants((0..70_000).map(Constant::Int).collect::<Vec<_>>()));
    refuses(Defect::StringIndex, with_constants([Constant::String(MISSING)]));
}

#[test]
fn scopes_form_a_tree_of_bounded_depth() {
    refuses(Defect::ScopeParent, edited(script(), |module| module.scopes[1].parent = scope(1)));
    refuses(Defect::ScopeParent, edited(script(), |module| module.scopes[1].parent = scope(u32::MAX)));
    refuses(Defect::UnnamedPrivateKey, edited(script(), |module| module.scopes[1].slots[0].name = None));
    refuses(Defect::StringIndex, edited(script(), |module| module.scopes[0].slots[0].name = Some(MISSING)));
    let chain = |depth: u32| {
        let link =
            |index: u32| Scope { parent: index.checked_sub(1).map(ScopeIndex), role: 0, slots: Vec::new() };
        edited(script(), |module| module.scopes = (0..depth).map(link).collect())
    };
    accepts(chain(MAX_SCOPE_DEPTH));
    refuses(Defect::ScopeNesting, chain(MAX_SCOPE_DEPTH + 1));
}

#[test]
fn headers_are_consistent() {
    refuses(Defect::StringIndex, with_header(script(), 1, |header| header.name = MISSING));
    refuses(Defect::ScopeIndex, with_header(script(), 1, |header| header.outer_scope = scope(3)));
    refuses(Defect::RegisterCount, with_header(script(), 1, |header| header.parameters = 2));
    refuses(Defect::RegisterCount, with_header(script(), 1, |header| header.parameters = u32::MAX));
    refuses(Defect::RegisterCount, with_header(script(), 1, |header| header.registers = MAX_REGISTERS + 1));
    accepts(with_header(script(), 1, |header| header.registers = MAX_REGISTERS));
    for flags in [FunctionFlags::ASYNC, FunctionFlags::GENERATOR] {
        refuses(Defect::SuspendingConstructor, with_header(script(), 2, |header| header.flags = flags));
    }
    refuses(Defect::SourceRange, with_header(script(), 1, |header| header.source_range = (0, 1)));
    for range in [(1, 2), (0, 1), (4, 6), (3, 2)] {
        refuses(Defect::SourceRange, with_header(module(), 1, |header| header.source_range = range));
    }
}

#[test]
fn the_top_level_fits_the_goal() {
    refuses(Defect::TopLevel, edited(script(), |module| module.functions.clear()));
    refuses(Defect::TopLevel, with_header(script(), 0, |header| header.kind = FunctionKind::Normal));
    refuses(Defect::TopLevel, with_header(script(), 0, |header| header.flags = FunctionFlags::ASYNC));
    refuses(Defect::TopLevel, with_header(module(), 0, |header| header.flags = FunctionFlags::GENERATOR));
    refuses(Defect::TopLevel, with_header(script(), 0, |header| header.outer_scope = scope(0)));
    refuses(Defect::TopLevel, with_header(module(), 0, |header| header.outer_scope = None));
    refuses(Defect::TopLevel, with_header(module(), 0, |header| header.outer_scope = scope(1)));
}

#[test]
fn eval_code_comes_only_from_the_compiler() {
    let eval =
        |outer| with_header(Module { goal: Goal::Eval, ..script() }, 0, |header| header.outer_scope = outer);
    refuses(Defect::EvalGoal, eval(None));
    assert_eq!(VerifiedModule::from_module(&eval(None)).unwrap().goal(), Goal::Eval);
    assert!(VerifiedModule::from_module(&eval(scope(1))).is_ok());
    let broken_chain = VerifiedModule::from_module(&eval(scope(2)));
    assert!(matches!(broken_chain, Err(LoadError::Malformed { defect: Defect::TopLevel, .. })));
}

#[test]
fn the_plan_fits_the_goal() {
    let global = |name| GlobalDeclaration { name, kind: BindingKind::Let };
    let declaring =
        |goal, name| edited(Module { goal, ..script() }, |module| module.plan.globals.push(global(name)));
    accepts(declaring(Goal::Script, X));
    refuses(Defect::NameIsArrayIndex, declaring(Goal::Script, SEVEN));
    refuses(Defect::PlanGoal, declaring(Goal::CommonJs, X));
    refuses(Defect::PlanGoal, with_plan(|plan| plan.globals.push(global(X))));
    refuses(Defect::PlanGoal, Module { plan: module().plan, ..script() });
}

#[test]
fn requests_and_imports_are_sound() {
    refuses(Defect::StringIndex, with_plan(|plan| plan.requests[0].specifier = MISSING));
    refuses(Defect::StringIndex, with_plan(|plan| plan.requests[0].attributes[0].1 = MISSING));
    refuses(Defect::AttributeOrder, with_plan(|plan| plan.requests[0].attributes.reverse()));
    refuses(Defect::AttributeOrder, with_plan(|plan| plan.requests[0].attributes[1].0 = X));
    let long_key = "x".repeat(MAX_ATTRIBUTE_KEY_LENGTH + 1);
    refuses(
        Defect::AttributeKeyTooLong,
        edited(module(), |module| module.strings[1] = long_key.as_str().into()),
    );
    refuses(Defect::RequestIndex, with_plan(|plan| plan.imports[0].request = 2));
    refuses(Defect::RequestPhase, with_plan(|plan| plan.imports[0].request = 1));
    refuses(Defect::StringIndex, with_plan(|plan| plan.imports[0].name = Some(MISSING)));
    refuses(Defect::StringIndex, with_plan(|plan| plan.imports[0].local_name = MISSING));
}

#[test]
fn exports_and_hoisted_functions_are_sound() {
    let exporting = |export| with_plan(|plan| plan.exports.push(export));
    refuses(Defect::DuplicateExport, exporting(Export::Local { name: Y, slot: 0 }));
    refuses(Defect::SlotIndex, exporting(Export::Local { name: SEVEN, slot: 1 }));
    refuses(
        Defect::StringIndex,
        exporting(Export::Indirect { name: SEVEN, request: 0, import: Some(MISSING) }),
    );
    refuses(Defect::RequestIndex, exporting(Export::Star { request: 2 }));
    refuses(Defect::RequestPhase, exporting(Export::Star { request: 1 }));
    refuses(
        Defect::SlotKind,
        edited(module(), |module| module.scopes[0].slots[0].kind = SlotKind::PrivateKey),
    );

    refuses(Defect::SlotIndex, with_plan(|plan| plan.hoisted[0].slot = 1));
    for (defect, index) in [(Defect::FunctionIndex, 0), (Defect::ClosureKind, 2), (Defect::FunctionIndex, 3)]
    {
        refuses(defect, with_plan(|plan| plan.hoisted[0].function = FunctionIndex(index)));
    }
    refuses(Defect::ClosureScope, with_header(module(), 1, |header| header.outer_scope = scope(1)));
}
