const blob = new Blob(['aé', Uint8Array.of(98), new Blob(['c']), 1], { type: 'Text/Plain' });
console.log(blob, await blob.text(), await blob.slice(-3, -1, 'a/b').bytes(), blob.slice(4, 2).size);
new Uint8Array(await blob.arrayBuffer()).fill(0);
console.log(await blob.text(), new File([blob], 'a.txt', { lastModified: 5 }));

const form = new FormData();
form.append('a', 'one\ntwo');
form.append('a', 2);
form.append('quo"te\r\n', blob, 'é".txt');
form.set('empty', new Blob([]));
console.log(form.getAll('a'), form.get('empty').name, form.get('none'), [...form.keys()]);

const describe = async ([name, value]) => [name, value.name, value.type, await (value.text?.() ?? value)];
const show = async (response) => {
  const entries = response.formData().then((parsed) => Promise.all(Array.from(parsed, describe)));
  console.log(JSON.stringify(await entries.catch((error) => error.name)));
};
await show(new Response(form));
await show(new Response(new URLSearchParams('a=1&b=%C3%A9+x')));

const headers = { 'content-type': 'multipart/form-data; boundary="b"' };
const part = '--b\r\nContent-Disposition: form-data; name="a"\r\n\r\n--x\r\n';
for (const body of [`${part}--b--`, `${part}${part}--b--\r\n`, part, '--b\r\nX: y\r\n\r\n\r\n--b--', '']) {
  await show(new Response(body, { headers }));
}
