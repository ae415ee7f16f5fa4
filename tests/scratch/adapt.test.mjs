// What lope changes so that a character plays well in Scratch.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {test} from 'node:test';
import {MANNEQUIN, dump, file, info, largestGap, make} from '../support/lope.mjs';
import {Stage} from './stage.mjs';
import {assertAlike, assertSameStrokes, makeAll, mannequinWith, strokesAt, wanderer} from './strokes.mjs';

const opening = async project => (await Stage.start(project)).firstDrawing().strokes;

/** The most metres between the vertices of two characters, over a clip. */
const gap = (one, other, ...words) => largestGap(...[one, other].map(input => dump(input, '--vertices', ...words)));

test('a long clip comes down to 30 frames a second, unless --fps is given', async () => {
  const fast = file('fast.bvh', fs.readFileSync(wanderer(401), 'utf8').replace(/Time: .*/, `Time: ${1 / 120}`));
  const {project, txt, report} = makeAll(fast);
  assert.match(report, /resampled from 120/);
  assert.equal(info(txt).clips[0].frames, 101);
  const stage = await Stage.playing(project);
  assertAlike(stage.step(0.5).strokes, strokesAt(fast, [0.5])[0]);
  assert.equal(dump(fast, '--strokes').length, 101);
  assert.equal(info(makeAll(fast, '--fps', 120).txt).clips[0].frames, 401);
  assert.equal(info(make('.txt', fast)).clips[0].frames, 401);
});

test('a character that faces away or aside is turned to the camera', async () => {
  const turned = degrees => mannequinWith(({json}) => {
    const half = degrees * Math.PI / 360, [scene] = json.scenes;
    scene.nodes = [json.nodes.push({children: scene.nodes, rotation: [0, Math.sin(half), 0, Math.cos(half)]}) - 1];
  }, '--clip', 'walk');
  const front = makeAll(turned(0));
  assert.doesNotMatch(front.report + makeAll(turned(60)).report, /is turned/);
  for (const degrees of [90, 180, 270]) {
    const source = turned(degrees), {project, txt} = makeAll(source);
    assert.ok(gap(txt, front.txt) < 0.02);
    assertAlike(await opening(project), strokesAt(source, [0], '--figure', 'stick')[0]);
  }
});

const scaling = (joint, sizes, ...words) =>
  mannequinWith(({animate, node}) => animate(node(joint), 'scale', sizes.map(size => [size, size, size])), ...words);

test('a scale that never changes is folded in, and nothing moves', async () => {
  const source = scaling('Spine1', [1.3, 1.3]);
  const {project, txt, report} = makeAll(source, '--clip', 'walk');
  assert.match(report, /joint scales are held at their mean, which moves a vertex by up to 0 mm/);
  assert.ok(gap(source, txt, '--clip', 'walk', '--figure', 'stick') < 0.003);
  assertSameStrokes(await opening(project), strokesAt(txt, [0])[0]);
});

test('a scale that shows is kept in a clip, and held in a game', async () => {
  const source = scaling('Spine1', [1, 1.5, 1]);
  const clip = makeAll(source, '--clip', 'walk'), game = makeAll(source);
  assert.ok(gap(source, clip.txt, '--clip', 'walk', '--figure', 'stick') < 0.003);
  assert.match(game.report, /joint scales are held/);
  for (const {project} of [clip, game]) assert.ok((await opening(project)).length > 15);
});

test('a string made with scales is packed again for a project, and named by a sprite', async () => {
  const txt = make('.txt', scaling('Head', [1.00002, 1.00002], '--clip', 'walk'));
  assert.ok((await opening(make('.sb3', txt))).length > 15);
  const stage = await Stage.open(makeAll(MANNEQUIN, '--clip', 'walk').project);
  stage.variable('character').value = [fs.readFileSync(txt, 'utf8')];
  stage.greenFlag().run(2);
  assert.match(stage.said, /changes size/);
});

test('blend shapes are held in a game', async () => {
  const source = mannequinWith(({json, accessor, animate}) => {
    for (const primitive of json.meshes[0].primitives) {
      const {count} = json.accessors[primitive.attributes.POSITION];
      primitive.targets = [{POSITION: accessor('VEC3', Array(count).fill([0, 0.1, 0]))}];
    }
    animate(json.nodes.findIndex(node => node.mesh === 0), 'weights', [0, 1, 0]);
  });
  const {project, report} = makeAll(source, '--gait', '--clip', 'run', '--faces', 60);
  assert.match(report, /blend shapes are held/);
  assert.ok((await opening(project)).length > 60);
});
