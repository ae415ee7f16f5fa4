// `npx lope` and `lope/make` are the native command, on the computer's own files.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {strip} from '../read/draco.mjs';
import {file, folder, info, lope, make, MANNEQUIN, STICK} from '../support/lope.mjs';
import {png} from '../support/textured.mjs';
import {runIn} from '../support/tools.mjs';
import {importThere, project} from './installed.mjs';

const command = path.join(project, 'node_modules/.bin/lope');
const script = await importThere('lope/make'), {LopeError} = await importThere('lope');
const assertSame = (ours, native) => assert.ok(fs.readFileSync(ours).equals(fs.readFileSync(native)), `${ours} differs`);

test('npx lope writes the same bytes, to names in any script, over what was there', () => {
  fs.mkdirSync(path.join(project, '主人公'));
  fs.writeFileSync(path.join(project, '主人公/out.lope'), 'old', {mode: 0o600});
  runIn(project, 'npx', '--no-install', 'lope', 'make', MANNEQUIN, ...STICK, '-o', '主人公/out.lope', '-o', '主人公/out.sb3');
  assertSame(path.join(project, '主人公/out.lope'), make('.lope', MANNEQUIN, ...STICK));
  assertSame(path.join(project, '主人公/out.sb3'), make('.sb3', MANNEQUIN, ...STICK));
  assert.deepEqual(fs.readdirSync(path.join(project, '主人公')), ['out.lope', 'out.sb3']);
  assert.equal(fs.statSync(path.join(project, '主人公/out.lope')).mode & 0o777, 0o600);
});

test('it reads folders, and files beside its input, by relative and absolute paths', () => {
  const frame = i => `mtllib ../skin.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv ${i / 10} 1.5 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n`;
  const home = folder({
    'wave/1.obj': frame(1), 'wave/2.obj': frame(2), 'skin.mtl': 'newmtl skin\nmap_Kd skin.png\n', 'skin.png': png(4, 4, x => [60 * x, 0, 0, 255]), 'work/.keep': '',
  });
  const native = make('.lope', path.join(home, 'wave'));
  for (const input of ['../wave', path.join(home, 'wave')]) {
    runIn(path.join(home, 'work'), command, 'make', input, '-o', 'out.lope');
    assertSame(path.join(home, 'work/out.lope'), native);
  }
});

test('it prints all that the native command does, and fails as that does', () => {
  const words = ['dump', MANNEQUIN, '--clip', 'walk', '--vertices'];
  assert.equal(runIn(project, command, ...words), lope(...words));
  const {status, stderr} = spawnSync(command, ['make', 'gone.fbx', '-o', 'out.lope'], {cwd: project, encoding: 'utf8'});
  assert.equal(status, 1);
  assert.match(stderr, /gone.fbx: no such file/);
});

test('a build script gets outputs, notes and facts as data', async () => {
  const source = file('strip.gltf', JSON.stringify(strip({}))), out = path.join(folder(), 'out.lope');
  const {outputs: [output], notes} = await script.make(source, out, ['--error', '1%']);
  assertSame(out, make('.lope', source, '--error', '1%'));
  assert.deepEqual([output.file, output.bytes], [out, fs.statSync(out).size]);
  assert.ok(notes.every(note => note.text));
  assert.deepEqual(await script.info(source), info(source));
});

test('bad input is an Error with the file and the cause, and the old output stays', async () => {
  const cut = file('cut.fbx', 'Kaydara FBX Binary  \0'), out = file('out.lope', 'old');
  await assert.rejects(script.make(cut, out), error =>
    error instanceof LopeError && error.file === cut && error.kind === 'damaged' && error.message === `${cut}: ${error.cause}`);
  await assert.rejects(script.make(MANNEQUIN, out, ['--colour']), {kind: 'usage'});
  await assert.rejects(script.make(MANNEQUIN, [out, '/no/such/folder/out.txt']), {kind: 'file'});
  assert.equal(fs.readFileSync(out, 'utf8'), 'old');
});
