// The gait as the command's users meet it, on the mannequin and on real characters.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {MANNEQUIN, attempt, corpus, dump, folder, info, make, needsCorpus} from '../support/lope.mjs';

const cycles = facts => facts.gait.cycles.map(cycle => cycle.name);

/** The median speed of the slowest of these joints while it is down, as a fraction of the body's. */
function skate(packed, foot, speed) {
  const {height} = info(packed);
  const frames = dump(packed, '--joints', '--speed', speed, '--seconds', 3, '--fps', 60);
  const paths = frames[0].flatMap((row, j) => (foot.test(row.name) ? [frames.map(rows => rows[j])] : []));
  const ceilings = paths.map(path => Math.min(...path.map(at => at.y)) + 0.005 * height);
  const slide = (path, k, i) => (Math.max(path[i].y, path[i + 1].y) < ceilings[k]
    ? 60 * Math.hypot(path[i + 1].x - path[i].x, path[i + 1].z - path[i].z) : Infinity);
  const slides = frames.slice(1).map((_, i) => Math.min(...paths.map((path, k) => slide(path, k, i))));
  const down = slides.filter(Number.isFinite).sort((a, b) => a - b);
  assert.ok(down.length > 0.1 * slides.length, 'the foot is hardly ever down');
  return down[down.length >> 1] / speed;
}

function assertPlanted(packed, foot) {
  const speeds = info(packed).gait.cycles.map(cycle => cycle.speed);
  const [walk, run] = [speeds[0], speeds.at(-1)];
  for (const speed of [walk / 2, walk, (walk + run) / 2, run]) {
    assert.ok(skate(packed, foot, speed) < 0.01, `it skates at ${speed} m/s`);
  }
}

test('a string keeps its feet planted, where the original method skates', () => {
  assertPlanted(make('.txt', MANNEQUIN), /Left(Foot|Toe)/);
  assert.ok(skate(make('.txt', MANNEQUIN, '--plain'), /Left(Foot|Toe)/, 1.3) > 0.03);
});

test('any number of keys makes a gait', () => {
  for (const keys of [2, 3, 32]) {
    const packed = make('.lope', MANNEQUIN, '--figure', 'none', '--walk', 'walk', '--keys', keys);
    assert.ok(info(packed).gait.keys % keys === 1);
    assert.ok(skate(packed, /Left(Foot|Toe)/, 1.3) < 0.01);
  }
});

test('a clip with no cycle is refused, by name and with the reason', () => {
  const {status, stderr} = attempt('info', MANNEQUIN, '--walk', 'idle');
  assert.equal(status, 1);
  assert.match(stderr, /"idle" holds no cycle.*take no steps/);
});

test('a clip that is only named as a walk is said to be why there is no gait', () => {
  const {status, stderr} = attempt('make', make('.glb', MANNEQUIN, '--clip', 'idle'), '--cut', 'idle=0-20', '--cut', 'walk=20-40',
    '--figure', 'none', '-o', path.join(folder(), 'a.lope'));
  assert.equal(status, 0);
  assert.match(stderr, /no gait: "walk" holds no cycle/);
});

test('X Bot goes at its true speeds, in a string of 1,200 bytes at most', needsCorpus, () => {
  const string = make('.txt', corpus('mixamo-xbot/xbot.glb'));
  assert.ok(fs.statSync(string).size <= 1200);
  const [walk, run] = info(string).gait.cycles;
  assert.ok(Math.abs(walk.speed - 1.67) < 0.05 && Math.abs(run.speed - 3.67) < 0.1);
  assertPlanted(string, /Left(Foot|Toe)/);
});

test('the ordinary forward clips are chosen from a library', needsCorpus, () => {
  assert.deepEqual(cycles(info(corpus('kaykit/knight.glb'))), ['Walking_A', 'Running_A']);
  assert.deepEqual(cycles(info(corpus('quaternius-ual/ual.gltf'))), ['Walk_Loop', 'Jog_Fwd_Loop']);
});

test('raw captures with numbers for names make a gait', needsCorpus, () => {
  const packed = make('.lope', corpus('cmu/02_03.bvh'), corpus('cmu/02_01.bvh'));
  assert.deepEqual(cycles(info(packed)), ['02_01', '02_03']);
  assertPlanted(packed, /Left(Foot|Toe)/);
});

test('the fox plants its forefeet and its hind feet', needsCorpus, () => {
  const packed = make('.lope', corpus('khronos/fox.glb'), '--figure', 'none');
  assertPlanted(packed, /LeftFoot/);
  assertPlanted(packed, /RightHand/);
});

test('a dance is not taken for a walk', needsCorpus, () => {
  assert.equal(attempt('info', corpus('mixamo-clips/thriller_part3.fbx'), '--gait').status, 1);
});
