//! `await`, `yield` and `yield*`.

use super::*;

/// How a generator is resumed. Zero is `next`.
const MODE_THROW: i32 = 1;
const MODE_RETURN: i32 = 2;

impl<'a> Generator<'_, 'a> {
    pub(super) fn is_async(&self) -> bool {
        self.unit.flags.contains(FunctionFlags::ASYNC)
    }

    /// An enum or a namespace becomes a plain function, wherever it stands.
    fn require(&mut self, kind: FunctionFlags, keyword: &str) {
        if !self.unit.flags.contains(kind) {
            self.fail(format!("`{keyword}` is not allowed here"));
        }
    }

    pub(super) fn await_value(&mut self, dst: Reg, value: Src) {
        self.require(FunctionFlags::ASYNC, "await");
        self.emit(I::Await { dst: Out(dst), coroutine: In(self.unit.coroutine), value });
    }

    fn suspend(&mut self, received: Reg, mode: Reg, value: Src, raw: bool) {
        self.require(FunctionFlags::GENERATOR, "yield");
        self.emit(I::Yield {
            dst: Out(received),
            mode: Out(mode),
            coroutine: In(self.unit.coroutine),
            value,
            raw,
        });
    }

    /// Returns `value`, which an async generator first awaits.
    pub(super) fn return_settled(&mut self, mut value: Src) {
        if self.unit.flags.contains(FunctionFlags::ASYNC | FunctionFlags::GENERATOR) {
            let settled = self.temporary();
            self.await_value(settled, value);
            value = Register(settled);
        }
        self.return_value(value);
    }

    pub(super) fn yield_expression(&mut self, it: &YieldExpression<'a>, dst: Reg) {
        let received = self.scratch(dst);
        let mut value = match &it.argument {
            Some(argument) => self.value(argument, received),
            None => self.undefined(),
        };
        self.at(it.span);
        let mode = self.temporary();
        if it.delegate {
            let iterable = self.in_register(value, received);
            self.delegate(iterable, received, mode);
        } else {
            if self.is_async() {
                self.await_value(received, value);
                value = Register(received);
            }
            self.suspend(received, mode, value, false);
            let (resume, returns) = (self.label(), self.label());
            self.emit(I::JumpTruthy { value: In(mode), when: false, target: resume });
            self.jump_if_int(mode, MODE_RETURN, true, returns);
            self.emit(I::Throw { value: Register(received) });
            self.bind(returns);
            self.return_settled(Register(received));
            self.bind(resume);
        }
        self.copy(dst, Register(received));
    }

    /// <https://tc39.es/ecma262/#sec-generator-function-definitions-runtime-semantics-evaluation>
    fn delegate(&mut self, iterable: Reg, received: Reg, mode: Reg) {
        let is_async = self.is_async();
        let iteration = self.open_protocol(iterable, is_async);
        let (iterator, result) = (iteration.iterator, self.temporary());
        let [call, returns, no_throw, no_return, finished, end] = std::array::from_fn(|_| self.label());
        self.set(received, Constant::Undefined);
        self.set(mode, Constant::Int(0));

        let header = self.begin_loop();
        self.copy(result, Register(iteration.next));
        self.emit(I::JumpTruthy { value: In(mode), when: false, target: call });
        self.jump_if_int(mode, MODE_RETURN, true, returns);
        self.get_property(result, iterator, "throw");
        self.emit(I::JumpNullish { value: In(result), when: true, target: no_throw });
        self.jump(call);
        self.bind(returns);
        self.get_property(result, iterator, "return");
        self.emit(I::JumpNullish { value: In(result), when: true, target: no_return });
        self.bind(call);
        self.call_method(result, result, iterator, &[Register(received)]);
        self.jump_if_done(result, is_async, finished);
        if is_async {
            self.get_property(result, result, "value");
        }
        self.suspend(received, mode, Register(result), !is_async);
        if is_async {
            self.await_returned_value(received, mode);
        }
        self.end_loop(header);

        self.bind(no_throw);
        self.close_protocol(iteration);
        self.throw_error(RuntimeOp::ThrowTypeError, "The iterator does not provide a 'throw' method");
        self.bind(no_return);
        self.return_settled(Register(received));
        self.bind(finished);
        self.get_property(received, result, "value");
        self.jump_if_int(mode, MODE_RETURN, false, end);
        self.return_value(Register(received));
        self.bind(end);
    }

    /// A `return` request carries a value to await. If that rejects, the request becomes a `throw`.
    fn await_returned_value(&mut self, received: Reg, mode: Reg) {
        let end = self.label();
        self.jump_if_int(mode, MODE_RETURN, false, end);
        let guard = self.begin_guard();
        self.await_value(received, Register(received));
        let rejected = self.end_guard(guard, received);
        self.jump(end);
        self.bind(rejected);
        self.set(mode, Constant::Int(MODE_THROW));
        self.bind(end);
    }
}
