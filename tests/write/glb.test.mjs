// The .glb output, as Khronos's validator and three.js see it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {test} from 'node:test';

import validator from 'gltf-validator';
import {AnimationMixer, Color, LoopOnce, Vector3} from 'three';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';

import {MANNEQUIN, attempt, corpus, dump, file, folder, info, make, needsCorpus, root} from '../support/lope.mjs';

/** Makes a .glb, which must be valid, and loads it. */
async function model(...words) {
  const bytes = new Uint8Array(fs.readFileSync(make('.glb', ...words)));
  const {issues} = await validator.validateBytes(bytes);
  assert.deepEqual(issues.messages.filter(message => message.severity < 2), []);
  const noImages = () => ({name: 'Node decodes none', loadTexture: async () => null});
  const gltf = await new GLTFLoader().register(noImages).parseAsync(bytes.buffer, '');
  return {...gltf, mesh: gltf.scene.getObjectByProperty('isMesh', true)};
}

function pose({scene}, clip, time) {
  const mixer = new AnimationMixer(scene), action = mixer.clipAction(clip).setLoop(LoopOnce);
  action.clampWhenFinished = true;
  action.play();
  mixer.update(time);
  scene.updateMatrixWorld();
}

const positionOf = (gltf, name) => gltf.scene.getObjectByName(name).getWorldPosition(new Vector3());
const vertex = ({mesh}, index) => mesh.getVertexPosition(index, new Vector3());

/** Checks every frame of a clip against `dump`. The figure's own vertices come first in the file. */
async function assertSamePoses(within, ...words) {
  const gltf = await model(...words);
  for (const rows of dump(...words, '--vertices')) {
    pose(gltf, gltf.animations[0], rows[0].time);
    const gap = rows.reduce((most, row, i) => Math.max(most, vertex(gltf, i).distanceTo(row)), 0);
    assert.ok(gap < within, `${gap} m apart at ${rows[0].time} s`);
  }
  return gltf;
}

const frames = (count, text) => folder(Object.fromEntries(Array.from({length: count}, (_, i) => [`f${i}.obj`, text(i)])));

test('three.js skins the mesh as we do', () => assertSamePoses(1e-4, MANNEQUIN, '--clip', 'run'));

test('a stick figure becomes solid limbs', async () => {
  const gltf = await assertSamePoses(1e-4, MANNEQUIN, '--clip', 'walk', '--figure', 'stick');
  // Outward faces enclose a positive volume: some litres of limbs and head.
  const corners = gltf.mesh.geometry.index.array;
  let volume = 0;
  for (let i = 0; i < corners.length; i += 3)
    volume += vertex(gltf, corners[i]).dot(vertex(gltf, corners[i + 1]).cross(vertex(gltf, corners[i + 2]))) / 6;
  assert.ok(volume > 0.01 && volume < 0.2, `${volume} cubic metres`);
});

test('a vertex clip becomes morph targets', async () => {
  const wave = frames(12, i => `v 0 0 0\nv 1 0 0\nv ${i * i / 100} 1 ${i / 10}\nv 0 2 ${i / 5}\nf 1 2 3\nl 3 4`);
  const gltf = await assertSamePoses(1e-4, wave);
  assert.equal(gltf.mesh.morphTargetInfluences.length, 12);
});

test('too many frames of a vertex clip are refused, with the way out', () => {
  const {status, stderr} = attempt('make', frames(2049, i => `v 0 0 0\nv ${i % 7} 1 0\nl 1 2`), '-o', `${folder()}/a.glb`);
  assert.equal(status, 1);
  assert.match(stderr, /2049 morph targets.*--fps/);
});

test('faces that share a vertex keep their own colours', async () => {
  const made = folder({
    'a.mtl': 'newmtl a\nKd 1 .5 0\nnewmtl b\nKd 0 .2 1',
    'a.obj': 'mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nusemtl a\nf 1 2 3\nusemtl b\nf 1 3 4',
  });
  const {scene} = await model(`${made}/a.obj`);
  assert.deepEqual(scene.getObjectsByProperty('isMesh', true).map(({material}) => material.color.getHexString()), ['ff8000', '0033ff']);
  const {index, attributes} = (await model(make('.txt', `${made}/a.obj`, '--figure', 'mesh'))).mesh.geometry;
  const colours = [...index.array].map(corner => new Color().fromBufferAttribute(attributes.color, corner).getHexString());
  assert.deepEqual(colours, [...Array(3).fill('ff8000'), ...Array(3).fill('0033ff')]);
});

test('names stay text, and a skeleton needs no mesh', async () => {
  const name = 'a "b" \\ </script> 😀';
  const take = file('it\'s "new".bvh', `HIERARCHY\nROOT ${name}\n{ CHANNELS 1 Xrotation End Site { OFFSET 0 1 0 } }
    MOTION\nFrames: 2\nFrame Time: 1\n0\n30`);
  const {json} = (await model(take, '--figure', 'none')).parser;
  assert.equal(json.nodes[0].name, name);
  assert.equal(json.animations[0].name, 'it\'s "new"');
});

const LOOPS = ['idle', 'walk', 'jog', 'run'];
const [LEFT, RIGHT, BACK] = [[1, 0, 0], [-1, 0, 0], [0, 0, -1]];
const WAYS = {
  strafe_left: LEFT, strafe_right: RIGHT, backward: BACK, jog_left: LEFT, jog_right: RIGHT, jog_backward: BACK,
  crouch_idle: [0, 0, 0], crouch_walk: [0, 0, 1], crouch_left: LEFT, crouch_right: RIGHT, crouch_backward: BACK,
};
const MOVES = [...Object.keys(WAYS), 'jump', 'fall', 'land'];

test('a gait becomes four loops in place, on one phase, whose feet match their speeds', async () => {
  const gltf = await model(MANNEQUIN), {cycles} = info(MANNEQUIN).gait;
  const extras = gltf.parser.json.animations.map(animation => animation.extras);
  assert.deepEqual(gltf.animations.map(clip => clip.name), [...LOOPS, ...MOVES]);
  assert.ok(extras[0].speed === 0 && extras[1].speed < extras[2].speed && extras[2].speed < extras[3].speed);
  assert.ok(Math.abs(extras[1].stride - cycles[0].stride) < 0.01 && Math.abs(extras[3].speed - cycles[1].speed) < 0.01);
  for (const [i, clip] of [...gltf.animations.entries()].slice(1, 4)) {
    const {speed, stride} = extras[i], step = 1 / 32;
    const at = (phase, name) => (pose(gltf, clip, phase * clip.duration), positionOf(gltf, name));
    assert.ok(Math.abs(stride / clip.duration - speed) < 1e-4);
    assert.ok(at(0, 'LeftHand').distanceTo(at(1, 'LeftHand')) < 1e-5, 'the loop closes');
    for (const [phase, foot] of [[0, 'LeftToeBase'], [0.5, 'RightToeBase']]) {
      const slide = at(phase, foot).z - at(phase + step, foot).z;
      assert.ok(Math.abs(slide / (stride * step) - 1) < 0.03, `${clip.name}: ${foot} moves ${slide} m`);
    }
  }
});

test('the loops are what the walker plays', async () => {
  const gltf = await model(MANNEQUIN), jog = gltf.animations[2], {speed} = gltf.parser.json.animations[2].extras;
  for (const rows of dump(MANNEQUIN, '--speed', speed, '--seconds', jog.duration * 0.99, '--fps', 8 / jog.duration, '--joints')) {
    pose(gltf, jog, rows[0].time);
    for (const {name, x, y, z, time} of rows)
      assert.ok(positionOf(gltf, name).distanceTo({x, y, z: z - speed * time}) < 0.003, `${name} at ${time} s`);
  }
});

/** The mannequin's animation of this name: its extras, and where a joint is at a fraction of its length. */
function animation(gltf, name) {
  const index = gltf.animations.findIndex(clip => clip.name === name), clip = gltf.animations[index];
  const at = (fraction, joint) => (pose(gltf, clip, fraction * clip.duration), positionOf(gltf, joint));
  return {...gltf.parser.json.animations[index].extras, duration: clip.duration, at};
}

test("the moves' loops are on the walk's phase, with feet that match their velocities", async () => {
  const gltf = await model(MANNEQUIN), step = 1 / 32;
  assert.deepEqual(MOVES.filter(name => 'speed' in animation(gltf, name)), [], 'a speed marks a forward loop');
  for (const [name, way] of Object.entries(WAYS).filter(([name]) => name !== 'crouch_idle')) {
    const {velocity, duration, at} = animation(gltf, name), travel = new Vector3(...velocity).multiplyScalar(duration * step);
    assert.deepEqual(velocity.map(Math.sign), way);
    for (const [phase, foot] of [[0, 'LeftToeBase'], [0.5, 'RightToeBase']]) {
      const slide = at(phase, foot).sub(at(phase + step, foot)).distanceTo(travel);
      assert.ok(slide < 0.05 * travel.length(), `${name}: ${foot} slides ${slide} m`);
    }
    const toe = phase => at(phase, 'RightToeBase');
    assert.ok(toe(1 - step).add(toe(step)).distanceTo(toe(0).multiplyScalar(2)) < travel.length(), `${name} has no seam`);
  }
  const head = name => animation(gltf, name).at(0, 'Head').y;
  assert.ok(head('crouch_idle') < 0.85 * head('idle') && head('crouch_walk') < 0.85 * head('walk'));
});

test('jump, fall and land follow on from each other, and end in the idle', async () => {
  const gltf = await model(MANNEQUIN), chain = ['idle', 'jump', 'fall', 'land', 'idle'].map(name => animation(gltf, name));
  for (let i = 1; i < chain.length; i++) {
    for (const joint of ['Head', 'LeftHand', 'RightFoot'])
      assert.ok(chain[i - 1].at(1, joint).distanceTo(chain[i].at(0, joint)) < 0.01, `${joint} before clip ${i}`);
  }
  const [idle, jump, , land] = chain, leg = (clip, when) => clip.at(when, 'Hips').y - clip.at(when, 'LeftFoot').y;
  assert.ok(leg(jump, 1) < 0.85 * leg(idle, 0), 'it tucks');
  assert.ok(leg(land, 0.15) < 0.9 * leg(idle, 0), 'its knees give');
});

test('one cycle gives two loops, a plain gait no moves, and the moves are not taken for a walk', async () => {
  const names = async (...words) => (await model(MANNEQUIN, ...words)).animations.map(clip => clip.name);
  assert.deepEqual(await names('--walk', 'walk'), ['idle', 'walk', ...MOVES.filter(name => !name.startsWith('jog'))]);
  assert.deepEqual(await names('--plain'), LOOPS);
  assert.deepEqual(info(make('.glb', MANNEQUIN)).gait.cycles.map(cycle => cycle.name).filter(name => !LOOPS.includes(name)), []);
});

test('a clip beside the gait keeps a name of its own', async () => {
  const gltf = await model(MANNEQUIN, '--gait', '--clip', 'walk');
  assert.deepEqual(gltf.animations.map(clip => clip.name), [...LOOPS, 'walk clip', ...MOVES]);
});

test('real characters are valid, and keep their poses', needsCorpus, async () => {
  await assertSamePoses(1e-4, corpus('khronos/fox.glb'), '--clip', 'Walk');
  await assertSamePoses(1e-4, corpus('fbx-features/maya_blend_shape_cube_7700_binary.fbx'));
  await assertSamePoses(1e-4, corpus('objseq/stickman_walk'));
  await model(corpus('fbx-extract'), '--clip', 'Walking'); // nine weights a vertex
});

test("the manual's three.js blend runs on a gait of any number of cycles", async () => {
  const [, recipe] = /```js\n([^`]*)```/.exec(fs.readFileSync(`${root}/docs/guides/engines.md`, 'utf8'));
  for (const words of [[], ['--walk', 'walk', '--clip', 'run']]) {
    const gltf = await model(MANNEQUIN, ...words);
    const move = new Function('gltf', 'mixer', `${recipe}; return move;`)(gltf, new AnimationMixer(gltf.scene));
    for (const speed of [0, 1, 9]) {
      const swing = Array.from({length: 60}, () => (move(speed, 1 / 30), positionOf(gltf, 'LeftFoot').z));
      assert.equal(Math.max(...swing) - Math.min(...swing) > 0.2, speed > 0, `at ${speed} m/s`);
    }
  }
});
