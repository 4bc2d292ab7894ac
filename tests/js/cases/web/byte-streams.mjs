const settle = (promise) =>
  promise.then(
    (value) => value,
    (error) => error.name,
  );
function open(source) {
  let controller;
  const stream = new ReadableStream({ type: 'bytes', start: (given) => (controller = given), ...source });
  return [stream, controller];
}

{
  const [stream, controller] = open();
  const [reader, chunk] = [stream.getReader({ mode: 'byob' }), Uint8Array.of(1, 0, 2, 0, 3)];
  controller.enqueue(chunk);
  console.log(chunk.length, controller.desiredSize, await reader.read(new Uint16Array(4)));
  const reading = reader.read(new Uint8Array(4), { min: 3 });
  controller.enqueue(Uint8Array.of(4));
  controller.byobRequest.view[0] = 5;
  controller.byobRequest.respond(1);
  console.log(await reading);
  const last = reader.read(new Uint8Array(2));
  controller.close();
  controller.byobRequest.respond(0);
  console.log(await last, await settle(reader.read(new Uint8Array(0))));
}
{
  const pull = ({ byobRequest }) => byobRequest.respondWithNewView(byobRequest.view.fill(7).subarray(0, 2));
  const [stream] = open({ autoAllocateChunkSize: 8, pull });
  console.log(await stream.getReader().read());
}
{
  const [stream, controller] = open();
  const first = stream.getReader({ mode: 'byob' });
  const abandoned = settle(first.read(new Uint8Array(2)));
  first.releaseLock();
  controller.byobRequest.view[0] = 9;
  controller.byobRequest.respond(1);
  console.log(await abandoned, await stream.getReader().read());
}
{
  const [stream, controller] = open();
  controller.enqueue(Uint8Array.of(1));
  controller.close();
  console.log(await settle(stream.getReader({ mode: 'byob' }).read(new Uint16Array(1))));
}
{
  const [left, right] = new Blob(['abc']).stream().tee();
  (await left.getReader().read()).value.fill(0);
  const reader = right.getReader({ mode: 'byob' });
  for (let count = 0; count < 3; count++) console.log(await reader.read(new Uint8Array(2)));
}
