// Draco-compressed glTF reads as the same file does without compression.
import assert from 'node:assert/strict';
import test from 'node:test';
import {attempt, corpus, dump, file, info, needsCorpus} from '../support/lope.mjs';
import {builtWith} from './built_with.mjs';
import {strip} from './draco.mjs';

const needsDraco = builtWith('DRACO');
const save = gltf => file('strip.gltf', JSON.stringify(gltf));
const extensionOf = gltf => gltf.meshes[0].primitives[0].extensions.KHR_draco_mesh_compression;

/** Draco may renumber the vertices, so each need only have a twin. */
function assertSameMesh(gltf) {
  const [got, wanted] = [gltf, strip()].map(save);
  assert.equal(info(got).triangles, info(wanted).triangles);
  const [moved, twins] = [got, wanted].map(source => dump(source, '--vertices', '--at', 1)[0]);
  assert.equal(moved.length, twins.length);
  for (const twin of twins) assert.ok(moved.some(vertex => Math.hypot(...[...'xyz'].map(axis => vertex[axis] - twin[axis])) < 1e-3), JSON.stringify(twin));
}

function assertRefused(gltf, cause) {
  const {status, stderr} = attempt('info', save(gltf));
  assert.equal(status, 1);
  assert.match(stderr, /^.*strip\.gltf.*\n$/);
  assert.match(stderr, cause);
}

test('both of its methods keep the skin, with metadata or without', needsDraco, () => {
  for (const sequential of [false, true]) for (const metadata of [false, true]) assertSameMesh(strip({sequential, metadata}));
});

test('normalized attributes keep their scale', needsDraco, () => {
  const colours = gltf => [...new Set(dump(save(gltf), '--strokes', '--at', 0)[0].map(stroke => stroke.colour))].sort();
  assert.deepEqual(colours(strip({})), colours(strip()));
});

test('the stream has the last word on counts', needsDraco, () => {
  const gltf = strip({});
  for (const accessor of gltf.accessors) if (accessor.bufferView === undefined) accessor.count = 3;
  assertSameMesh(gltf);
});

test('an uncompressed copy is read instead', () => {
  const gltf = strip();
  gltf.meshes[0].primitives[0].extensions = {KHR_draco_mesh_compression: {bufferView: 0, attributes: {POSITION: 0}}};
  assertSameMesh(gltf);
});

test('counts past the limits are refused before decoding', () => {
  const fiveMillion = [0xC0, 0x96, 0xB1, 0x02];
  const counts = (...bytes) => stream => Uint8Array.of(...stream.subarray(0, 11), ...bytes);
  assertRefused(strip({sequential: true, alter: counts(...fiveMillion, 3)}), /limit of 4000000 faces/);
  assertRefused(strip({sequential: true, alter: counts(1, ...fiveMillion)}), /limit of 2000000 vertices/);
  assertRefused(strip({alter: counts(0, ...fiveMillion, 1)}), /limit of 2000000 vertices/);
});

test('damage is refused in a line', needsDraco, () => {
  assertRefused(strip({alter: stream => stream.slice(0, 5)}), /Draco data hold no mesh/);
  assertRefused(strip({metadata: true, alter: stream => stream.slice(0, 40)}), /Draco data are cut short/);
  assertRefused(strip({alter: stream => stream.slice(0, -20)}), /Draco data do not unpack/);
  assertRefused(strip({alter: stream => stream.fill(9, 5, 6)}), /version 9\.2/);
  const gltf = strip({});
  extensionOf(gltf).attributes.POSITION = 77;
  assertRefused(gltf, /do not match their accessors/);
});

test('a real character is read', {skip: needsCorpus.skip || needsDraco.skip}, () => {
  const {vertices, triangles, joints} = info(corpus('quaternius-creatures/frog_draco.glb'));
  assert.deepEqual([vertices, triangles, joints.length ?? joints], [8046, 8606, 43]);
});
