// The command built for WebAssembly is the same command: it gives the same bytes and errors.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {runCommand} from '../../web/command/command.js';
import {DRACO_WASM} from '../../web/command/notices.mjs';
import {strip} from '../read/draco.mjs';
import {build, corpus, file, folder, lope, make, MANNEQUIN, needsCorpus} from '../support/lope.mjs';

const program = {module: await WebAssembly.compile(fs.readFileSync(path.join(build, 'wasm/build/lope.wasm'))), draco: fs.readFileSync(DRACO_WASM)};

function inBrowser(inputs, words, onProgress = () => {}) {
  const files = new Map(inputs.filter(input => input !== MANNEQUIN).map(input => [path.basename(input), fs.readFileSync(input)]));
  const names = inputs.map(input => (input === MANNEQUIN ? input : `in/${path.basename(input)}`));
  return runCommand(program, [words[0], ...names, ...words.slice(1)], files, onProgress);
}

async function assertSameBytes(inputs, options, extensions) {
  const names = extensions.map(extension => `hero.${extension}`);
  const native = folder();
  lope('make', ...inputs, ...options, ...names.map(name => `-o=${native}/${name}`));
  const {failure, made} = await inBrowser(inputs, ['make', ...options, ...names.map(name => `-o=out/${name}`)]);
  assert.equal(failure, null);
  for (const name of names) assert.ok(fs.readFileSync(path.join(native, name)).equals(made.get(name).bytes), `${name} differs`);
}

test('the mannequin and its likeness come out byte for byte as they do natively', async () => {
  await assertSameBytes([MANNEQUIN], [], ['lope', 'txt', 'sb3', 'sprite3', 'html', 'h', 'glb']);
  await assertSameBytes([MANNEQUIN], ['--clip=walk', '--codec=delta'], ['txt', 'sb3', 'lope', 'png']);
  await assertSameBytes([MANNEQUIN], ['--faces=150'], ['lope', 'sb3']);
});

test('so does a Draco mesh, and its damage is refused', async () => {
  const saved = compression => file('strip.gltf', JSON.stringify(strip(compression)));
  for (const sequential of [false, true]) await assertSameBytes([saved({sequential})], [], ['lope', 'glb']);
  const {failure} = await inBrowser([saved({alter: stream => stream.slice(0, -20)})], ['info']);
  assert.match(failure.cause, /Draco data do not unpack/);
});

test('so do real characters', needsCorpus, async () => {
  await assertSameBytes(['idle_skin', 'walking', 'run'].map(name => corpus(`mixamo-timmy/${name}.fbx`)), [], ['txt']);
  await assertSameBytes([corpus('khronos/fox_meshopt.glb')], ['--clip=Walk'], ['lope']);
  await assertSameBytes([corpus('quaternius-creatures/frog_draco.glb')], ['--clip=Walk'], ['glb']);
  await assertSameBytes([corpus('khronos/cesiumman.glb')], ['--faces=600'], ['lope']);
});

test('it tells of its progress', async () => {
  const heard = [];
  await inBrowser([MANNEQUIN], ['make', '--clip=walk', '-o=out/a.lope'], (_, percent) => heard.push(percent));
  assert.ok(heard.length > 0 && heard.every(percent => percent >= 0 && percent <= 100));
});

test('a name in any script reaches it whole', async () => {
  const source = file(`${'主人公'.repeat(20)}.lope`, fs.readFileSync(make('.lope', MANNEQUIN, '--clip=walk', '--figure=stick')));
  await assertSameBytes([source], [], ['txt']);
});

test('bad input gives the kind of error and the file, and no output', async () => {
  const {failure, made} = await inBrowser([file('cut.fbx', 'Kaydara FBX Binary  \0')], ['make', '-o=out/a.sb3']);
  assert.deepEqual([failure.kind, failure.file, made.size], ['damaged', 'cut.fbx', 0]);
});
