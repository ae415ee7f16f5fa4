// The module `lope` plays what the C runtime does.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {gzipSync} from 'node:zlib';
import {dump, info, make, MANNEQUIN, root, STICK} from '../support/lope.mjs';
import {runIn} from '../support/tools.mjs';
import {importThere, project} from './installed.mjs';

const {HOLD, load, LOOP, Pose, Walker} = await importThere('lope');
const packed = make('.lope', MANNEQUIN, ...STICK, '--gait', '--clip', 'run'), bytes = fs.readFileSync(packed);
const character = await load(bytes, 'hero.lope');

const near = (a, b, within = 1e-4) => assert.ok(Math.abs(a - b) <= within, `${a} is not ${b}`);
const placeOf = (pose, joint) => [...pose.modelMatrices().subarray(16 * joint + 12, 16 * joint + 15)];
function go(walker, controls, seconds) {
  for (let frame = 0; frame < Math.round(60 * seconds); frame++) walker.move(controls, 1 / 60);
  return walker;
}

test('it takes at most 60 kB gzipped', () => {
  assert.ok(gzipSync(fs.readFileSync(path.join(project, 'node_modules/lope/lope.js'))).length <= 60_000);
});

test('a character says what it holds', () => {
  const facts = info(packed), {lines, quads} = character.figure();
  assert.deepEqual([character.joints.length, character.vertexCount, lines.length, quads.length], [facts.joints, facts.vertices, facts.lines, facts.quads]);
  assert.deepEqual(character.cycles.map(cycle => cycle.name), ['walk', 'run']);
  near(character.cycles[1].stride, facts.gait.cycles[1].stride);
  assert.deepEqual([character.clips[0].name, character.clips[0].frameCount, character.clips[0].loops], ['run', facts.clips[0].frames, true]);
  assert.equal(character.body.arms[1].end, character.findJoint('righthand'));
  assert.equal(character.findClip('swim'), -1);
});

test('a mesh brings in its decoder, and has the vertices that dump has', async () => {
  const file = make('.lope', MANNEQUIN, '--figure=mesh', '--reorder', '--clip=walk'), pose = new Pose(await load(fs.readFileSync(file)));
  pose.sample('walk', 0.5);
  const skinned = pose.skin();
  dump(file, '--at=0.5', '--vertices')[0].forEach(({x, y, z}, v) => [x, y, z].forEach((value, i) => near(skinned[3 * v + i], value)));
});

test('joints and vertices are where dump has them, though the heap grows meanwhile', () => {
  const pose = new Pose(character);
  pose.sample('run', 0.25, HOLD);
  pose.skin();
  const others = Array.from({length: 100}, () => new Walker(character));
  const [joints] = dump(packed, '--clip=run', '--at=0.25', '--joints'), [vertices] = dump(packed, '--clip=run', '--at=0.25', '--vertices');
  joints.forEach(({x, y, z}, j) => placeOf(pose, j).forEach((value, i) => near(value, [x, y, z][i])));
  vertices.forEach(({x, y, z}, v) => [x, y, z].forEach((value, i) => near(pose.skin()[3 * v + i], value)));
  assert.equal(new Set(others.map(walker => walker.pose.address)).size, others.length);
});

test('poses blend, reach and aim', () => {
  const [pose, other] = [new Pose(character), new Pose(character)], {arms: [arm], head} = character.body;
  other.sample(0, 0.1);
  pose.fade('run', 0.1, 1);
  placeOf(pose, head).forEach((value, i) => near(value, placeOf(other, head)[i]));
  const [x, y, z] = placeOf(pose, arm.upper), target = {x: x + 0.1, y, z: z + 0.3};
  pose.reach(arm, target);
  placeOf(pose, arm.end).forEach((value, i) => near(value, Object.values(target)[i], 1e-3));
  pose.blend(other, 1, arm.upper);
  placeOf(pose, arm.end).forEach((value, i) => near(value, placeOf(other, arm.end)[i]));
  pose.aim(head, {x: 1000, y: 0, z: 0}, 1, {axis: {x: 0, y: 1, z: 0}});
  near(pose.modelMatrices()[16 * head + 4], 1, 0.01);
  near(pose.rootMotion('run', 0, 2 * character.clips[0].duration, LOOP, {}).z, 2 * character.clips[0].travel.z);
});

test('a walker climbs its ground, and tells of footfalls and landings', () => {
  const walker = new Walker(character), feet = [], landings = [];
  Object.assign(walker, {ground: (x, z) => 0.1 * z, onFootfall: foot => feet.push(foot), onLand: speed => landings.push(speed)});
  go(walker, {velocity: {x: 0, z: 1.3}}, 4);
  near(walker.speed, 1.3, 0.05);
  near(walker.position.y, 0.1 * walker.position.z, 0.02);
  assert.ok(feet.length >= 6 && feet.every((foot, i) => foot !== feet[i - 1]), `${feet}`);
  assert.ok(walker.feet.some(({planted, position}) => planted && Math.abs(position.y - 0.1 * position.z) < 0.01));
  go(walker, {}, 2).jump(0.8);
  assert.ok(go(walker, {}, 0.3).airborne);
  assert.ok(!go(walker, {}, 1).airborne);
  assert.equal(landings.length, 1);
  near(landings[0], Math.sqrt(2 * 9.81 * 0.8), 0.3);
});

test('each control reaches it', () => {
  const walker = go(new Walker(character), {velocity: {x: 0, z: 1}, facing: {x: 1, z: 0}, crouch: 0.5}, 3);
  near(walker.heading, Math.PI / 2, 0.01);
  near(walker.crouch, 0.5, 0.01);
  near(go(walker, {velocity: {x: 0, y: -2, z: 0}, physics: 'in air'}, 1).position.y, -2, 0.05);
  const target = {x: -0.3, y: 1.4, z: 0.3}, reaching = go(new Walker(character), {reachRight: target}, 2);
  placeOf(reaching.updatePose(), character.body.arms[1].end).forEach((value, i) => near(value, Object.values(target)[i], 0.02));
  assert.throws(() => walker.move({physics: 'swim'}, 0.1), /not one of: steer/);
});

test('a clip on a layer ends once, or each time round', () => {
  const {duration} = character.clips[0];
  for (const [options, count] of [[{}, 1], [{repeat: 'hold'}, 1], [{repeat: 'loop'}, 3], [{rate: -1}, 1], [{rate: 0}, 0]]) {
    const walker = new Walker(character), ends = [];
    walker.onClipEnd = (layer, clip) => ends.push(`${layer} ${clip.name}`);
    walker.play('run', {layer: 2, branch: character.body.spine, ...options});
    near(go(walker, {}, 0.1).layer(2).time, options.rate < 0 ? duration - 0.1 : 0.1 * (options.rate ?? 1));
    go(walker, {}, 3.5 * duration);
    assert.deepEqual(ends, Array(count).fill('2 run'), JSON.stringify(options));
  }
});

test('a giant does the same in a larger world', () => {
  const [small, giant] = [1, 4].map(scale => {
    const walker = Object.assign(new Walker(character), {scale, ground: (x, z) => (z > scale ? 0.125 * scale : 0)});
    go(walker, {velocity: {x: scale, z: 2 * scale}}, 2).jump(scale);
    return go(walker, {}, 0.25);
  });
  for (const axis of 'xyz') near(giant.position[axis], 4 * small.position[axis]);
  assert.deepEqual(giant.updatePose().modelMatrices(), small.updatePose().modelMatrices());
  giant.scale = 2;
  near(giant.position.z, 4 * small.position.z);
});

test('bad input is an Error with the file and the cause', async () => {
  await assert.rejects(load(bytes.subarray(0, 200), 'cut.lope'), {name: 'LopeError', file: 'cut.lope', kind: 'damaged', message: /^cut.lope: .+/});
  await assert.rejects(load(new TextEncoder().encode('<!doctype html>'), 'page.lope'), {kind: 'unsupported'});
  await assert.rejects(load('no address'), {file: 'no address', cause: /cannot be fetched/});
  assert.throws(() => new Walker(character).play('swim'), {message: 'hero.lope: has no clip "swim"; it has run'});
  const dancer = await load(fs.readFileSync(make('.txt', MANNEQUIN, '--clip', 'walk')), 'dance.txt');
  assert.throws(() => new Walker(dancer), {file: 'dance.txt', cause: /no gait/});

  const walker = Object.assign(new Walker(character), {ground: () => assert.fail('off the map')});
  for (let i = 0; i < 1000; i++) assert.throws(() => walker.move({}, 1 / 60), /off the map/);
  walker.ground = null;
  near(go(walker, {velocity: {x: 0, z: 1}}, 3).speed, 1, 0.01);
});

test('a natural mistake is named, and does not pass in silence', () => {
  const walker = new Walker(character);
  assert.throws(() => new Walker(load(bytes)), /await load/);
  assert.throws(() => walker.move({}), /seconds/);
  assert.throws(() => walker.jump(), /height/);
  for (const velocity of [[1, 0, 0], {x: 1, y: 0}]) assert.throws(() => walker.move({velocity}, 0.1), /an x and a z/);
});

test('its types accept the example game, and refuse a mistake', () => {
  fs.cpSync(path.join(root, 'examples/three'), project, {recursive: true});
  fs.writeFileSync(path.join(project, 'script.js'), `import {load, Walker} from 'lope';
import {make} from 'lope/make';
const {outputs} = await make('hero.fbx', 'hero.lope');
// @ts-expect-error
new Walker(await load(outputs[0].file)).play('wave', {repeat: 'twice'});`);
  runIn(project, path.join(root, 'node_modules/.bin/tsc'), '--noEmit', '--checkJs', '--strict', '--skipLibCheck', '--types', 'three',
    '--module', 'nodenext', '--target', 'es2022', 'game.js', 'script.js');
});
