const attempt = (body) => {
  try {
    console.log(body());
  } catch (error) {
    console.log(error.name, error.code);
  }
};

const target = new EventTarget();
const log = (name) => (event) => console.log(name, event.type, event.detail, event.target === target);
const [twice, removed, controller] = [log('twice'), log('removed'), new AbortController()];
target.addEventListener('a', () => target.removeEventListener('a', removed));
target.addEventListener('a', twice);
target.addEventListener('a', twice);
target.addEventListener('a', removed);
target.addEventListener('a', log('once'), { once: true });
target.addEventListener('a', { handleEvent: log('object') }, { signal: controller.signal });
target.dispatchEvent(new CustomEvent('a', { detail: 1 }));
controller.abort();
target.dispatchEvent(new Event('a'));

target.addEventListener('b', (event) => {
  event.preventDefault();
  event.stopImmediatePropagation();
  attempt(() => target.dispatchEvent(event));
});
target.addEventListener('b', log('skipped'));
console.log([true, false].map((cancelable) => target.dispatchEvent(new Event('b', { cancelable }))));
attempt(() => target.dispatchEvent({ type: 'a' }));
attempt(() => target.addEventListener('a', 1));
attempt(() => new Event());
attempt(() => new AbortSignal());
console.log(new ErrorEvent('error', { message: 'm', lineno: 2 }).lineno, target, controller);

const exception = new DOMException('gone', 'NotFoundError');
console.log(`${exception}`, exception.code, exception instanceof Error, exception.stack.split('\n')[0]);
console.log(new DOMException('', { name: 'X', cause: 1 }).cause, DOMException.ABORT_ERR);
attempt(() => controller.signal.throwIfAborted());

const [first, second] = [new AbortController(), new AbortController()];
const any = AbortSignal.any([AbortSignal.any([first.signal]), second.signal]);
first.signal.onabort = (event) => console.log('first', any.aborted, event.isTrusted);
any.onabort = () => console.log('any', any.reason);
first.abort('why');
second.abort('late');
console.log(AbortSignal.any([AbortSignal.abort(1)]).reason);

const alive = setInterval(() => {}, 1000);
const timeout = AbortSignal.timeout(1);
await new Promise((resolve) => timeout.addEventListener('abort', resolve));
clearInterval(alive);
console.log(timeout.reason.name);

process.once('uncaughtException', (error) => console.log('uncaught', error.message));
target.addEventListener('c', () => {
  throw new Error('from a listener');
});
target.addEventListener('c', log('still'));
target.dispatchEvent(new Event('c'));
