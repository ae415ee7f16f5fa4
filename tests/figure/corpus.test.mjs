// Real characters make stick figures and simple meshes that fit Scratch.
import assert from 'node:assert/strict';
import test from 'node:test';
import {corpus, dump, info, needsCorpus} from '../support/lope.mjs';

const CHARACTERS = [
  ['mixamo-ybot/walking_skin.fbx'],
  ['mixamo-clips/jogging.fbx'],
  ['mixamo-timmy/idle_skin.fbx'],
  ['quaternius-ual/ual.gltf', '--clip', 'Walk_Loop'],
  ['kaykit/knight.glb', '--clip', 'Walking_A'],
  ['khronos/fox.glb', '--clip', 'Walk'],
  ['khronos/cesiumman.glb'],
  ['cmu/09_01.bvh'],
  ['motionbuilder/jog.fbx'],
  ['fbx-extract', '--clip', 'Walking'],
];

for (const [name, ...options] of CHARACTERS) {
  test(`${name} is a stick figure of 30 to 48 vertices and under 50 strokes`, needsCorpus, () => {
    const words = [corpus(name), ...options, '--figure', 'stick'];
    const {vertices} = info(...words);
    assert.ok(vertices >= 30 && vertices <= 48, `${vertices} vertices`);
    const strokes = dump(...words, '--strokes').map(frame => frame.length);
    assert.ok(Math.min(...strokes) > 15 && Math.max(...strokes) < 50, `${strokes} strokes`);
  });
}

/** The lowest and highest x, y and z of a frame's points. */
const bounds = frame => ['x', 'y', 'z'].flatMap(axis => {
  const values = frame.map(point => point[axis]);
  return [Math.min(...values), Math.max(...values)];
});

for (const [name, ...options] of CHARACTERS.filter(([file]) => /knight|fox/.test(file))) {
  test(`${name} keeps its outline at 200 faces`, needsCorpus, () => {
    const words = [corpus(name), ...options, '--vertices', '--at', 0.3];
    const [whole] = dump(...words), [simple] = dump(...words, '--faces', 200);
    assert.ok(simple.length < 150);
    const want = bounds(whole), size = Math.max(want[3] - want[2], want[5] - want[4]);
    bounds(simple).forEach((got, i) => assert.ok(Math.abs(got - want[i]) < 0.1 * size, `side ${i}`));
  });
}
