//! The rules of instructions and handlers.

use gbc_bytecode::Instruction::*;
use gbc_bytecode::*;

use crate::sample::*;

const DST: Out = Out(1);
const POP: Instruction = PopScope {};

fn only(instruction: Instruction) -> Module {
    running([instruction, RETURN])
}

fn branch(target: u32) -> Instruction {
    JumpTruthy { value: In(0), when: true, target: Label(target) }
}

fn guarded(code: &[Instruction], handlers: &[Handler]) -> Module {
    edited(running(code), |module| module.functions[0].handlers = handlers.into())
}

#[test]
fn indexes_are_in_range() {
    refuses(Defect::Register, only(Move { dst: Out(2), src: R0 }));
    refuses(Defect::Register, only(Not { dst: DST, value: In(2) }));
    refuses(Defect::Register, only(Move { dst: DST, src: Src::Register(2) }));
    refuses(Defect::Register, only(Move { dst: DST, src: Src::Register(1 << 31) }));
    refuses(
        Defect::Register,
        only(IterNext { dst: DST, iterator: InOut(2), next: InOut(0), done: Label(1) }),
    );
    refuses(Defect::ConstantIndex, only(NewArray { dst: DST, items: vec![Src::Constant(1)].into() }));
    refuses(Defect::StringIndex, only(NewRegExp { dst: DST, pattern: X, flags: StringIndex(5) }));
    refuses(Defect::StringIndex, only(SetGlobal { name: Name(5), value: R0 }));
    refuses(Defect::ScopeIndex, only(push(3)));
    refuses(Defect::ImportIndex, only(GetImport { dst: DST, import: ImportIndex(0) }));
}

#[test]
fn a_name_is_not_an_array_index() {
    let naming = |name: &str| {
        edited(only(SetGlobal { name: Name(3), value: R0 }), |module| module.strings[3] = name.into())
    };
    for index in ["0", "7", "4294967294"] {
        refuses(Defect::NameIsArrayIndex, naming(index));
    }
    for name in ["00", "07", "-1", "+1", "1.5", "4294967295", "9999999999", "10000000000"] {
        accepts(naming(name));
    }
}

#[test]
fn lists_have_their_shapes() {
    let array = |length| only(NewArray { dst: DST, items: vec![K0; length].into() });
    accepts(array(MAX_LIST_LENGTH));
    refuses(Defect::ListTooLong, array(MAX_LIST_LENGTH + 1));

    let runtime = |op, count| only(Runtime { dst: DST, op, args: vec![R0; count].into() });
    refuses(Defect::Arity, runtime(RuntimeOp::ToObject, 2));
    refuses(Defect::Arity, runtime(RuntimeOp::CopyDataProperties, 1));
    accepts(runtime(RuntimeOp::CopyDataProperties, 5));

    let object = |names: [u32; 2]| NewObject {
        dst: DST,
        spare: Count(0),
        fields: names.map(|n| (Name(n), R0)).into(),
    };
    accepts(running([object([1, 2]), object([2, 1]), RETURN]));
    refuses(Defect::DuplicateField, only(object([1, 1])));
    refuses(Defect::NameIsArrayIndex, only(object([1, 3])));

    let template = |strings: &[Src]| only(GetTemplate { dst: DST, strings: strings.into() });
    accepts(template(&[K0, K0]));
    refuses(Defect::Template, template(&[K0]));
    refuses(Defect::Template, template(&[K0, R0]));
}

#[test]
fn control_stays_inside_the_code() {
    refuses(Defect::FallsOffEnd, running([]));
    refuses(Defect::FallsOffEnd, running([RETURN, RequireNew {}]));
    for target in [0, 1, 3, u32::MAX] {
        refuses(Defect::Jump, running([RequireNew {}, branch(target), RETURN]));
    }
    refuses(Defect::Jump, only(Switch { value: In(0), low: Int(0), targets: [Label(1), Label(2)].into() }));
    refuses(Defect::Jump, only(Loop { target: LoopLabel(1) }));
    accepts(running([Loop { target: LoopLabel(0) }]));
}

#[test]
fn every_path_agrees_on_the_scope() {
    accepts(running([branch(3), push(0), RETURN, RETURN]));
    refuses(Defect::ScopeMismatch, running([branch(2), push(0), RETURN]));
    refuses(Defect::ScopeMismatch, running([branch(3), push(0), Jump { target: Label(3) }, RETURN]));
    refuses(Defect::ScopeMismatch, running([push(0), Loop { target: LoopLabel(0) }]));
}

#[test]
fn code_that_only_a_loop_reaches_is_checked_too() {
    let entered_late =
        |instruction| running([Jump { target: Label(2) }, instruction, Loop { target: LoopLabel(1) }]);
    accepts(entered_late(RequireNew {}));
    refuses(Defect::ScopeNotEntered, entered_late(POP));
}

#[test]
fn a_function_changes_only_its_own_scopes() {
    accepts(running([push(0), CloneScope {}, push(1), POP, POP, RETURN]));
    refuses(Defect::PushScope, only(push(1)));
    refuses(Defect::PushScope, running([push(0), push(1), push(2), RETURN]));
    refuses(Defect::ClonedPrivateKey, running([push(0), push(1), CloneScope {}, RETURN]));
    for instruction in [POP, CloneScope {}] {
        refuses(
            Defect::ScopeNotEntered,
            edited(script(), |module| module.functions[1].code.insert(0, instruction)),
        );
    }
}

#[test]
fn slots_exist_and_have_the_right_kind() {
    let inside = |instruction| {
        let module = running([push(0), push(1), instruction, RETURN]);
        edited(module, |module| module.functions[0].header.flags = FunctionFlags::VARIADIC)
    };
    let variable = |depth, slot| inside(GetScoped { dst: DST, variable: Variable { depth, slot } });
    refuses(Defect::SlotKind, variable(0, 0));
    refuses(Defect::SlotIndex, variable(1, 1));
    refuses(Defect::SlotDepth, variable(2, 0));
    refuses(Defect::SlotDepth, variable(u32::MAX, 0));
    refuses(
        Defect::SlotKind,
        inside(HasPrivate { dst: DST, object: In(0), key: PrivateKey { depth: 1, slot: 0 } }),
    );
    refuses(Defect::SlotKind, inside(NewMappedArguments { dst: DST, slots: [Some(0)].into() }));
    refuses(Defect::SlotIndex, inside(NewMappedArguments { dst: DST, slots: [Some(1)].into() }));
}

#[test]
fn a_variable_is_found_at_any_depth() {
    // Scope `n` has `n + 1` slots, so its last slot is in no scope further out.
    const DEPTH: u32 = 70;
    let reading = |depth, slot| {
        let read = GetScoped { dst: DST, variable: Variable { depth, slot } };
        let mut module = running((0..DEPTH).map(push).chain([read, RETURN]).collect::<Vec<_>>());
        let slots = |count| vec![Slot { kind: SlotKind::Var, name: None, role: 0 }; count as usize];
        let link = |n: u32| Scope { parent: n.checked_sub(1).map(ScopeIndex), role: 0, slots: slots(n + 1) };
        module.scopes = (0..DEPTH).map(link).collect();
        module
    };
    for depth in 0..DEPTH {
        accepts(reading(depth, DEPTH - 1 - depth));
        refuses(Defect::SlotIndex, reading(depth, DEPTH - depth));
    }
}

#[test]
fn closures_match_their_functions() {
    let plain = |index| NewFunction { dst: DST, function: FunctionIndex(index) };
    let class = |index| NewClass { dst: DST, function: FunctionIndex(index), parent: K0 };
    accepts(running([push(0), plain(1), class(2), RETURN]));
    refuses(Defect::FunctionIndex, only(plain(0)));
    refuses(Defect::FunctionIndex, only(plain(3)));
    refuses(Defect::ClosureScope, only(plain(1)));
    refuses(Defect::ClosureKind, running([push(0), plain(2), RETURN]));
    refuses(Defect::ClosureKind, running([push(0), class(1), RETURN]));
}

#[test]
fn some_instructions_need_a_kind_of_function() {
    let (coroutine, value) = (In(0), R0);
    let (variadic, generator) = (FunctionFlags::VARIADIC, FunctionFlags::GENERATOR);
    for (instruction, enabling, defect) in [
        (NewRest { dst: DST, skip: Count(0) }, variadic, Defect::NotVariadic),
        (NewArguments { dst: DST, sloppy: true }, variadic, Defect::NotVariadic),
        (NewMappedArguments { dst: DST, slots: [].into() }, variadic, Defect::NotVariadic),
        (NewCoroutine { dst: DST }, FunctionFlags::ASYNC | generator, Defect::NotCoroutine),
        (Await { dst: DST, coroutine, value }, FunctionFlags::ASYNC, Defect::NotCoroutine),
        (Start { coroutine }, generator, Defect::NotCoroutine),
        (Yield { dst: DST, mode: Out(0), coroutine, value, raw: false }, generator, Defect::NotCoroutine),
    ] {
        let with_flags = |flags| {
            edited(script(), |module| {
                module.functions[1].header.flags = flags;
                module.functions[1].code.insert(0, instruction.clone());
            })
        };
        enabling.iter().for_each(|flag| accepts(with_flags(flag)));
        refuses(defect, with_flags(enabling.complement()));
    }
}

#[test]
fn handler_ranges_are_ordered_and_nested() {
    let covering = |ranges: &[(u32, u32, u32)]| {
        let handlers: Vec<_> =
            ranges.iter().map(|&(start, end, target)| handler(start, end, target, None)).collect();
        guarded(&[RETURN; 6], &handlers)
    };
    accepts(covering(&[(2, 3, 3), (0, 2, 4), (0, 2, 5), (1, 1, 1), (0, 4, 5), (4, 5, 5)]));
    for range in [(2, 1, 3), (0, 3, 2), (0, 1, 6), (6, 6, 6)] {
        refuses(Defect::HandlerRange, covering(&[range]));
    }
    for ranges in
        [[(0, 2, 5), (1, 3, 5)], [(1, 3, 5), (0, 2, 5)], [(0, 4, 5), (1, 2, 5)], [(0, 4, 5), (0, 2, 5)]]
    {
        refuses(Defect::HandlerNesting, covering(&ranges));
    }
    refuses(
        Defect::Register,
        guarded(&[RETURN; 2], &[Handler { exception: Out(2), ..handler(0, 1, 1, None) }]),
    );
}

#[test]
fn a_handler_only_leaves_scopes() {
    let code = [push(0), push(1), POP, POP, RETURN, RETURN, RETURN];
    accepts(guarded(&code, &[handler(1, 4, 5, scope(0)), handler(0, 5, 6, None)]));
    refuses(Defect::HandlerScope, guarded(&code, &[handler(0, 4, 5, scope(0))]));
    refuses(Defect::HandlerScope, guarded(&code, &[handler(1, 5, 5, scope(0))]));
    refuses(Defect::HandlerScope, guarded(&code, &[handler(2, 3, 5, scope(2))]));
    refuses(Defect::HandlerScope, guarded(&code, &[handler(2, 5, 5, None), handler(1, 5, 6, scope(0))]));
    refuses(Defect::ScopeMismatch, guarded(&code, &[handler(1, 2, 3, None)]));
    refuses(Defect::ScopeIndex, guarded(&code, &[handler(1, 2, 5, scope(3))]));
    let outside_the_function = edited(script(), |module| {
        module.functions[1].code.push(RETURN);
        module.functions[1].handlers.push(handler(0, 1, 1, None));
    });
    refuses(Defect::HandlerScope, outside_the_function);
}

#[test]
fn a_refusal_says_where() {
    let error = VerifiedModule::from_module(&running([push(0), push(0), RETURN])).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the artifact is malformed: a scope is entered from outside its parent (in function 0, at instruction 1)"
    );
}
