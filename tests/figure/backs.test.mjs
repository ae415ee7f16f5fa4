// Double-sided faces show from behind in every output, and cost nothing where their backs are hidden.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {test} from 'node:test';

import validator from 'gltf-validator';

import {dump, file, info, make} from '../support/lope.mjs';

/** A glTF of `{points, doubleSided}` meshes, three points a face, that a morph target moves along Z. */
function model(...meshes) {
  const json = {asset: {version: '2.0'}, buffers: [], bufferViews: [], accessors: [], nodes: [{mesh: 0}]};
  const add = (numbers, type = 'VEC3') => {
    const bytes = Buffer.from(new Float32Array(numbers).buffer), byteLength = bytes.length;
    const buffer = json.buffers.push({byteLength, uri: `data:;base64,${bytes.toString('base64')}`}) - 1;
    json.bufferViews.push({buffer, byteLength});
    const count = numbers.length / (type === 'VEC3' ? 3 : 1);
    return json.accessors.push({bufferView: buffer, componentType: 5126, type, count}) - 1;
  };
  json.materials = meshes.map(({doubleSided}) => ({doubleSided}));
  json.meshes = [{primitives: meshes.map(({points}, material) =>
    ({material, attributes: {POSITION: add(points.flat())}, targets: [{POSITION: add(points.flatMap(() => [0, 0, 1]))}]}))}];
  json.animations = [{
    channels: [{sampler: 0, target: {node: 0, path: 'weights'}}],
    samplers: [{input: add([0, 1], 'SCALAR'), output: add([0, 1], 'SCALAR')}],
  }];
  return file('cape.gltf', JSON.stringify(json));
}

/** A curved sheet of 2 × size × size faces that look towards -Z, away from the camera. */
const cape = size => Array.from({length: size * size}, (_, i) => [[0, 0], [0, 1], [1, 0], [1, 0], [0, 1], [1, 1]]
  .map(([x, y]) => [(i % size + x) / size - 0.5, (Math.floor(i / size) + y) / size])
  .map(([x, y]) => [x, y, x * x / 2 + y * y / 4])).flat();

const [a, b, c, d] = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]];
const TETRAHEDRON = [a, c, b, a, b, d, a, d, c, b, c, d];

test('the pen draws a cape from behind, whole or simplified', () => {
  const strokes = (points, doubleSided) => dump(model({points, doubleSided}), '--figure', 'mesh', '--strokes', '--at', 0).flat();
  assert.equal(strokes(cape(1), false).length, 0);
  for (const size of [1, 20]) {
    const heights = strokes(cape(size), true).map(stroke => stroke.y0);
    assert.ok(Math.max(...heights) - Math.min(...heights) > 100, `a cape of side ${size} is not drawn`);
  }
});

test('backs are added only with --faces, and within that number', () => {
  const input = model({points: cape(4), doubleSided: true});
  assert.equal(info(input).triangles, 32);
  assert.equal(info(input, '--faces', 100).triangles, 64);
  assert.ok(info(input, '--faces', 40).triangles <= 40);
  assert.equal(info(model({points: TETRAHEDRON, doubleSided: true}), '--faces', 100).triangles, 4);
});

test('a back moves with its front', () => {
  const last = dump(model({points: cape(1), doubleSided: true}), '--faces', 100, '--vertices').at(-1);
  const places = rows => new Set(rows.map(({x, y, z}) => `${x} ${y} ${z}`));
  assert.equal(last.length, 12);
  assert.deepEqual(places(last.slice(6)), places(last.slice(0, 6)));
});

test('a .glb keeps which faces are double-sided', async () => {
  const bytes = fs.readFileSync(make('.glb', model({points: cape(1), doubleSided: true}, {points: TETRAHEDRON, doubleSided: false})));
  const {issues} = await validator.validateBytes(new Uint8Array(bytes));
  assert.deepEqual(issues.messages.filter(message => message.severity < 2), []);
  const {meshes, materials, accessors} = JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)));
  assert.deepEqual(meshes[0].primitives.map(({material, indices}) => [materials[material].doubleSided, accessors[indices].count]).sort(),
    [[undefined, 12], [true, 6]]);
});
