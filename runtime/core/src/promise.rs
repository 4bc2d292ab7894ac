//! Promises and the job queue. The `Promise` constructor and its methods are in the library.

use std::cell::Cell;

use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PromiseState {
    Pending,
    Fulfilled,
    Rejected,
}

traced! {
    pub struct Promise {
        state: Cell<PromiseState>,
        is_handled: Cell<bool>,
        result: Field<Value>,
        /// The most recent first.
        reactions: Field<Option<Gc<Managed<Reactions>>>>,
    }
}
impl ObjectData for Promise {}

traced! {
    struct Reactions {
        reaction: Reaction,
        earlier: Option<Gc<Managed<Reactions>>>,
    }
}

traced! {
    /// A promise and the means to settle it.
    #[derive(Clone, Copy)]
    pub enum Capability {
        /// A built-in promise whose resolving functions nobody has seen. Settle it only once.
        Direct { promise: Data<Promise> },
        Functions { promise: Object, resolve: Object, reject: Object },
    }
}

/// Hears how a promise settled: `Ok` with the value or `Err` with the reason.
#[derive(Clone, Copy)]
pub struct Continuation(pub fn(&Vm, state: Value, Result<Value, Value>) -> Completion<()>);
untraced!(Continuation);

traced! {
    #[derive(Clone, Copy)]
    pub enum Reaction {
        /// `then`. A handler that is absent passes the outcome on.
        Then { on_fulfilled: Option<Object>, on_rejected: Option<Object>, derived: Option<Capability> },
        /// Rust code, with no function objects. What it throws is an uncaught exception.
        Native { continuation: Continuation, state: Value },
        /// One that was registered while there was an async context.
        InContext { inner: Gc<Managed<(Reaction, Value)>> },
    }
}

traced! {
    pub(crate) enum Job {
        React { reaction: Reaction, fulfilled: bool, value: Value },
        AdoptThenable { promise: Data<Promise>, thenable: Object, then: Object, context: Value },
    }
}

impl Promise {
    pub fn pending() -> Self {
        Self {
            state: PromiseState::Pending.into(),
            is_handled: false.into(),
            result: Field::default(),
            reactions: Field::default(),
        }
    }

    pub fn state(&self) -> PromiseState {
        self.state.get()
    }

    /// The value or the reason.
    pub fn result(&self) -> Value {
        self.result.get()
    }

    /// What will hear of its outcome, if that is one thing.
    pub(crate) fn only_reaction(&self) -> Option<Reaction> {
        Some(match self.reactions.get().filter(|node| node.earlier.is_none())?.reaction {
            Reaction::InContext { inner } => inner.0,
            reaction => reaction,
        })
    }

    /// Keeps a rejection from being reported.
    pub fn mark_handled(&self) {
        self.is_handled.set(true);
    }
}

impl Data<Promise> {
    /// `FulfillPromise` or `RejectPromise`. It does nothing to a promise that is settled.
    pub fn settle(self, vm: &Vm, outcome: Result<Value, Value>) {
        if self.state() != PromiseState::Pending {
            return;
        }
        let (Ok(value) | Err(value)) = outcome;
        self.state.set(if outcome.is_ok() { PromiseState::Fulfilled } else { PromiseState::Rejected });
        self.result.set(value);
        if outcome.is_err() && !self.is_handled.get() {
            vm.rejected.borrow_mut().push_back(self);
        }
        let mut jobs = vm.jobs.borrow_mut();
        let first = jobs.len();
        for node in std::iter::successors(self.reactions.get(), |node| node.earlier) {
            jobs.push_back(Job::React { reaction: node.reaction, fulfilled: outcome.is_ok(), value });
        }
        let count = jobs.len() - first;
        (0..count / 2).for_each(|index| jobs.swap(first + index, first + count - 1 - index));
        self.reactions.set(None);
    }

    pub fn reject(self, vm: &Vm, reason: Value) {
        self.settle(vm, Err(reason));
    }

    /// What the promise's resolve function does the first time. It fails only on termination.
    pub fn resolve(self, vm: &Vm, resolution: Value) -> Completion<()> {
        let Some(thenable) = resolution.as_object() else {
            self.settle(vm, Ok(resolution));
            return Ok(());
        };
        let then = if thenable == self.object() {
            Err(vm.type_error("Chaining cycle detected for promise #<Promise>"))
        } else {
            thenable.get(vm, vm.names.then)
        };
        match then.map(|then| then.as_object().filter(|then| then.is_callable())) {
            Ok(Some(then)) => {
                let context = vm.async_context.get();
                vm.jobs.borrow_mut().push_back(Job::AdoptThenable { promise: self, thenable, then, context })
            }
            Ok(None) => self.settle(vm, Ok(resolution)),
            Err(thrown) => self.reject(vm, vm.catch(thrown)?),
        }
        Ok(())
    }

    /// `PerformPromiseThen`
    pub fn subscribe(self, vm: &Vm, reaction: Reaction) {
        self.mark_handled();
        let reaction = vm.in_context(reaction);
        match self.state() {
            PromiseState::Pending => {
                self.reactions.set(Some(vm.manage(Reactions { reaction, earlier: self.reactions.get() })))
            }
            state => vm.enqueue(
                reaction,
                if state == PromiseState::Fulfilled { Ok(self.result()) } else { Err(self.result()) },
            ),
        }
    }

    /// `CreateResolvingFunctions`: resolve, then reject.
    pub fn resolving_functions(self, vm: &Vm) -> (Object, Object) {
        type Unresolved = Field<Option<Data<Promise>>>;
        fn take(args: Args) -> Option<Data<Promise>> {
            let unresolved = args.captures::<Unresolved>();
            unresolved.get().inspect(|_| unresolved.set(None))
        }
        static RESOLVE: Native = Native::new("", 1, |vm, _, args| {
            take(args).map_or(Ok(()), |promise| promise.resolve(vm, args.get(0))).map(|()| Value::UNDEFINED)
        });
        static REJECT: Native = Native::new("", 1, |vm, _, args| {
            take(args).into_iter().for_each(|promise| promise.reject(vm, args.get(0)));
            Ok(Value::UNDEFINED)
        });
        let unresolved = vm.manage::<Unresolved>(Field::new(Some(self)));
        (vm.native_closure(&RESOLVE, unresolved), vm.native_closure(&REJECT, unresolved))
    }
}

impl Capability {
    pub fn promise(self) -> Object {
        match self {
            Self::Direct { promise } => promise.object(),
            Self::Functions { promise, .. } => promise,
        }
    }

    /// Resolves with `Ok` or rejects with `Err`.
    pub fn complete(self, vm: &Vm, outcome: Result<Value, Value>) -> Completion<()> {
        match (self, outcome) {
            (Self::Direct { promise }, Ok(value)) => promise.resolve(vm, value)?,
            (Self::Direct { promise }, Err(reason)) => promise.reject(vm, reason),
            (Self::Functions { resolve: function, .. }, Ok(value))
            | (Self::Functions { reject: function, .. }, Err(value)) => {
                vm.call(function, Value::UNDEFINED, &[value])?;
            }
        }
        Ok(())
    }
}

impl Value {
    /// A promise whose `then` and `constructor` are the current realm's originals.
    #[inline]
    pub fn as_plain_promise(self, vm: &Vm) -> Option<Data<Promise>> {
        let promise = self.data::<Promise>()?;
        (promise.object().shape() == vm.known_shape(KnownShape::Promise) && vm.is_intact(Protector::Promise))
            .then_some(promise)
    }
}

impl Vm {
    #[inline]
    pub fn new_promise(&self) -> Data<Promise> {
        Data::with_shape(self, self.known_shape(KnownShape::Promise), Promise::pending())
    }

    /// `PromiseResolve(%Promise%, value)`
    pub fn promise_resolve(&self, value: Value) -> Completion<Data<Promise>> {
        if let Some(promise) = value.data::<Promise>()
            && (value.as_plain_promise(self).is_some()
                || value.get(self, self.names.constructor)? == self.intrinsic(Intrinsic::Promise).into())
        {
            return Ok(promise);
        }
        let promise = self.new_promise();
        promise.resolve(self, value).map(|()| promise)
    }

    /// `Await`, for Rust code: `continuation` gets `state` and the outcome in a later job.
    pub fn await_value(&self, value: Value, continuation: Continuation, state: Value) -> Completion<()> {
        let reaction = Reaction::Native { continuation, state };
        if value.is_object() {
            self.promise_resolve(value)?.subscribe(self, reaction)
        } else {
            self.enqueue(self.in_context(reaction), Ok(value))
        }
        Ok(())
    }

    #[inline(always)]
    fn in_context(&self, reaction: Reaction) -> Reaction {
        let context = self.async_context.get();
        if context.is_undefined() {
            reaction
        } else {
            Reaction::InContext { inner: self.manage((reaction, context)) }
        }
    }

    /// Queues a job that gives `outcome` to `reaction`.
    pub fn enqueue(&self, reaction: Reaction, outcome: Result<Value, Value>) {
        let (Ok(value) | Err(value)) = outcome;
        let mut jobs = self.jobs.borrow_mut();
        if jobs.len() == jobs.capacity() {
            self.charge(jobs.len() * size_of::<Job>());
        }
        jobs.push_back(Job::React { reaction, fulfilled: outcome.is_ok(), value });
    }

    /// Turns a completion into an outcome. It fails only on termination.
    #[inline]
    pub fn outcome(&self, completion: Completion) -> Completion<Result<Value, Value>> {
        completion.map(Ok).or_else(|thrown| self.catch(thrown).map(Err))
    }

    pub fn has_jobs(&self) -> bool {
        !self.jobs.borrow().is_empty()
    }

    /// Runs jobs until there are none, or one of them throws.
    pub fn run_jobs(&self) -> Completion<()> {
        loop {
            self.async_context.set(Value::UNDEFINED);
            self.job_promise.set(None);
            let Some(job) = self.jobs.borrow_mut().pop_front() else { break };
            self.poll()?;
            self.forget_finished_calls();
            match job {
                Job::React { reaction, fulfilled, value } => {
                    self.react(reaction, if fulfilled { Ok(value) } else { Err(value) })?
                }
                Job::AdoptThenable { promise, thenable, then, context } => {
                    self.async_context.set(context);
                    self.adopt_thenable(promise, thenable, then)?
                }
            }
        }
        self.clear_kept_objects();
        self.forget_finished_calls();
        Ok(())
    }

    fn react(&self, reaction: Reaction, outcome: Result<Value, Value>) -> Completion<()> {
        let (handler, derived) = match reaction {
            Reaction::Native { continuation, state } => return continuation.0(self, state, outcome),
            Reaction::InContext { inner } => {
                self.async_context.set(inner.1);
                return self.react(inner.0, outcome);
            }
            Reaction::Then { on_fulfilled, on_rejected, derived } => {
                (if outcome.is_ok() { on_fulfilled } else { on_rejected }, derived)
            }
        };
        let (Ok(value) | Err(value)) = outcome;
        self.job_promise.set(derived.and_then(|derived| Value::from(derived.promise()).data()));
        let result = handler.map(|handler| self.call(handler, Value::UNDEFINED, &[value]));
        match derived {
            Some(derived) => {
                derived.complete(self, result.map_or(Ok(outcome), |result| self.outcome(result))?)
            }
            None => result.transpose().map(drop),
        }
    }

    fn adopt_thenable(&self, promise: Data<Promise>, thenable: Object, then: Object) -> Completion<()> {
        if let Some(source) = Value::from(thenable).as_plain_promise(self) {
            let derived = Some(Capability::Direct { promise });
            source.subscribe(self, Reaction::Then { on_fulfilled: None, on_rejected: None, derived });
            return Ok(());
        }
        let (resolve, reject) = promise.resolving_functions(self);
        if let Err(reason) = self.outcome(self.call(then, thenable, &[resolve.into(), reject.into()]))? {
            self.call(reject, Value::UNDEFINED, &[reason])?;
        }
        Ok(())
    }

    /// The earliest promise that was rejected and still has no handler. Each is given once.
    pub fn take_unhandled_rejection(&self) -> Option<Data<Promise>> {
        let mut rejected = self.rejected.borrow_mut();
        std::iter::from_fn(|| rejected.pop_front()).find(|promise| !promise.is_handled.get())
    }
}
