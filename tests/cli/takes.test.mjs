// Cutting takes, and keeping still ones out of the way of those that move.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import {attempt, dump, file, info, largestGap, lope, make, MANNEQUIN} from '../support/lope.mjs';

/** A glTF of two bones. Each take is a name, its key times, and how far the top has slid at each. */
function slider(name, ...takes) {
  const floats = [], accessors = [];
  const add = (values, type, width) => {
    accessors.push({bufferView: 0, byteOffset: 4 * floats.length, componentType: 5126, count: values.length / width, type});
    floats.push(...values);
    return accessors.length - 1;
  };
  const animations = takes.map(([take, times, slides]) => ({
    name: take,
    samplers: [{input: add(times, 'SCALAR', 1), output: add(slides.flatMap(x => [x, 1, 0]), 'VEC3', 3)}],
    channels: [{sampler: 0, target: {node: 1, path: 'translation'}}],
  }));
  const bytes = Buffer.from(new Float32Array(floats).buffer);
  return file(name, JSON.stringify({
    asset: {version: '2.0'}, scenes: [{nodes: [0]}], skins: [{joints: [0, 1]}], animations, accessors,
    nodes: [{name: 'base', children: [1]}, {name: 'top', translation: [0, 1, 0]}],
    bufferViews: [{buffer: 0, byteLength: bytes.length}],
    buffers: [{byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString('base64')}`}],
  }));
}

/** A take at 24 fps that has slid N centimetres at frame N. */
function ramp(name, first, last) {
  const numbers = Array.from({length: last - first + 1}, (_, i) => first + i);
  return [name, numbers.map(n => n / 24), numbers.map(n => n / 100)];
}
const still = name => [name, [0, 5], [0, 0]];
const slides = (...words) => dump(...words, '--joints').map(frame => Math.round(100 * frame[1].x));
const kept = (...words) => info(...words).clips.filter(clip => clip.kept).map(clip => clip.name);

/** The mannequin's idle, walk and run, one after another in the only take of a GLB. */
function timeline() {
  const glb = fs.readFileSync(make('.glb', MANNEQUIN, '--no-gait', '--in-place', '--figure', 'stick'));
  const end = 20 + glb.readUInt32LE(12), gltf = JSON.parse(glb.subarray(20, end));
  let bytes = glb.subarray(end + 8);
  const WIDTHS = {SCALAR: 1, VEC3: 3, VEC4: 4};
  const rows = index => {
    const {bufferView, byteOffset = 0, count, type} = gltf.accessors[index];
    const start = (gltf.bufferViews[bufferView].byteOffset ?? 0) + byteOffset, width = WIDTHS[type];
    return Array.from({length: count}, (_, i) => Array.from({length: width}, (_, k) => bytes.readFloatLE(start + 4 * (i * width + k))));
  };
  const add = (values, type) => {
    const data = Buffer.from(new Float32Array(values.flat()).buffer);
    const bufferView = gltf.bufferViews.push({buffer: 0, byteOffset: bytes.length, byteLength: data.length}) - 1;
    bytes = Buffer.concat([bytes, data]);
    return gltf.accessors.push({bufferView, componentType: 5126, count: values.length, type}) - 1;
  };
  const lengths = gltf.animations.map(({samplers}) => Math.max(...samplers.map(({input}) => gltf.accessors[input].count)));
  const targets = [...new Map(gltf.animations.flatMap(({channels}) => channels.map(({target}) => [target.node + target.path, target]))).values()];
  const joined = ({node, path}) => gltf.animations.flatMap(({channels, samplers}, a) => {
    const channel = channels.find(({target}) => target.node === node && target.path === path);
    const keys = channel ? rows(samplers[channel.sampler].output) : [gltf.nodes[node][path] ?? [0, 0, 0, 1]];
    return Array.from({length: lengths[a]}, (_, i) => keys[i] ?? keys[0]);
  });
  const input = add(joined(targets[0]).map((_, i) => i / 30), 'SCALAR');
  const samplers = targets.map(target => ({input, output: add(joined(target), target.path === 'rotation' ? 'VEC4' : 'VEC3')}));
  gltf.animations = [{name: 'Take 001', samplers, channels: targets.map((target, sampler) => ({sampler, target}))}];
  gltf.buffers = [{byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString('base64')}`}];
  return file('hero.gltf', JSON.stringify(gltf));
}

test('a cut has the frames that the timeline numbers so, ends included', () => {
  const input = slider('a.gltf', ramp('Take 001', 1, 40));
  assert.deepEqual(slides(input, '--cut', 'part=10-13'), [10, 11, 12, 13]);
  assert.deepEqual(slides(input, '--cut=last=40-40'), [40]);
  assert.match(lope('info', input), /frames 1-40/);
  assert.deepEqual(slides(make('.lope', input), '--cut', 'part=0-1'), [1, 2]);

  const sparse = slider('a.gltf', ['Take 001', [1 / 24, 25 / 24, 49 / 24], [0.01, 0.25, 0.49]]);
  assert.deepEqual(slides(sparse, '--cut', 'part=10-13'), [10, 11, 12, 13]);
});

test('a cut is from the longest take that moves, or the one named, and wins its name', () => {
  const inputs = [slider('a.gltf', still('rest'), ramp('short', 50, 60)), slider('b.gltf', ramp('long', 0, 40))];
  assert.deepEqual(kept(...inputs, '--cut', 'one=0-5', '--cut', 'two=5-5'), ['one', 'two', 'short', 'rest']);
  assert.deepEqual(slides(...inputs, '--cut', 'one=short:51-52', '--clip', 'one'), [51, 52]);
  assert.deepEqual(slides(...inputs, '--cut', 'short=1-2', '--clip', 'short'), [1, 2]);
  assert.match(lope('info', ...inputs, '--cut', 'short=1-2'), /is now "short 2"/);
});

test('a cut that cannot be made is refused', () => {
  const input = slider('a.gltf', ramp('all', 1, 40));
  const cases = [
    [1, /"all" has frames 1-40/, 'a=0-5'], [1, /has frames 1-40/, 'a=-5--1'], [1, /has frames 1-40/, 'a=1-41'],
    [1, /no clip is called "other"/, 'a=other:1-5'], [2, /before it starts/, 'a=5-1'], [2, /two cuts/, 'a=1-2', 'A=3-4'],
    ...['1-5', '=1-5', 'a=1', 'a=1-', 'a=1.5-3', 'a=1-5x', 'a=1-99999999999'].map(cut => [2, /such as walk=30-60/, cut]),
  ];
  for (const [status, pattern, ...cuts] of cases) {
    const result = attempt('info', input, ...cuts.flatMap(cut => ['--cut', cut]));
    assert.match(result.stderr, pattern);
    assert.equal(result.status, status);
  }
});

test('--in-place brings a cut back to where its take starts', () => {
  const hips = (...options) => dump(MANNEQUIN, '--cut', 'late=run:15-20', '--clip', 'late', '--joints', ...options)[0][0].z;
  assert.ok(hips() > 1 && Math.abs(hips('--in-place')) < 0.1);
});

test('--gait finds the motions of one take, and reports cuts that give the same gait', () => {
  const input = timeline(), cuts = facts => facts.notes.join().match(/--cut \w+=\d+-\d+/g).flatMap(cut => cut.split(' '));
  const unasked = info(input), found = info(input, '--gait');
  assert.equal(unasked.gait, undefined);
  assert.deepEqual(cuts(unasked), cuts(found));
  info(MANNEQUIN).gait.cycles.forEach(({speed}, i) => assert.ok(Math.abs(found.gait.cycles[i].speed / speed - 1) < 0.05));
  const played = (...options) => dump(input, ...options, '--joints', '--speed', 2, '--seconds', 0.2);
  assert.equal(largestGap(played('--gait'), played(...cuts(found))), 0);
  assert.deepEqual(kept(input, ...cuts(found), '--cut', 'pose=3-3'), ['pose']);
  assert.deepEqual(info(make('.lope', input), ...cuts(found)).gait.cycles.map(cycle => cycle.name), ['walk', 'run']);
});

test('a take that jumps from one motion to another gets a note on where to cut it', () => {
  const [name, times, smooth] = ramp('Take 001', 1, 40);
  const joined = smooth.map((x, i) => x + (i >= 10 && i < 25 ? 0.5 : 0));
  assert.match(lope('info', slider('a.gltf', [name, times, joined])), /jumps at frames 11, 26; --cut NAME=1-10/);
  assert.doesNotMatch(lope('info', slider('a.gltf', [name, times, smooth])), /--cut/);
});

test('a still take takes neither the name nor the place of one that moves', () => {
  const both = slider('jump.gltf', still('Take 001'), ramp('mixamo.com', 0, 5));
  assert.deepEqual(slides(both, '--clip', 'jump'), [0, 1, 2, 3, 4, 5]);
  assert.deepEqual(kept(both), ['jump']);
  assert.deepEqual(kept(slider('jump.gltf', still('Take 001'), ramp('Leap', 0, 5))), ['Leap']);
  assert.deepEqual(kept(slider('a.gltf', still('Hop pose'), ramp('Hopping', 0, 5)), '--clip', 'hop'), ['Hopping']);
  assert.deepEqual(slides(slider('a.gltf', still('hop')), slider('b.gltf', ramp('hop', 0, 2))), [0, 1, 2]);
});

test('the gait takes a moving idle before a still one, and keeps a motion that came with a pose', () => {
  const pose = make('.lope', MANNEQUIN, '--cut', 'idle=idle:0-0', '--clip', 'idle');
  const breathing = make('.lope', MANNEQUIN, '--cut', 'sword idle=idle:0-30', '--clip', 'sword');
  const walk = make('.lope', MANNEQUIN, '--clip', 'walk');
  assert.match(lope('info', pose, breathing, walk), /stands as in "sword idle"/);
  const jump = make('.lope', MANNEQUIN, '--cut', 'pose=run:0-0', '--cut', 'jump=run:0-5', '--clip', 'pose', '--clip', 'jump');
  assert.deepEqual(kept(MANNEQUIN, jump), ['jump']);
});

test('naming the gait\'s clips with --clip gets a note on how to have the gait', () => {
  const clips = ['idle', 'walk', 'run'].flatMap(name => ['--clip', name]);
  assert.match(lope('info', MANNEQUIN, ...clips), /add --gait/);
  for (const options of [[...clips, '--gait'], [...clips, '--no-gait'], ['--clip', 'walk']])
    assert.doesNotMatch(lope('info', MANNEQUIN, ...options), /add --gait/);
});
