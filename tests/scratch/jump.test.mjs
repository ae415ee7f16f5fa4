// A character with jump clips of its own jumps in Scratch as it does in C.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {MANNEQUIN, dump, file, info, make} from '../support/lope.mjs';
import {ask, assertNear, open} from './host.mjs';
import {FPS, Stage} from './stage.mjs';
import {makeAll} from './strokes.mjs';

// A .glb holds the walker's moves as clips, and so is a character that has them all.
const LIBRARY = make('.glb', MANNEQUIN);
const own = makeAll(LIBRARY), madeUp = makeAll(LIBRARY, '--procedural');
const JOINTS = ['Hips', 'Head', 'LeftHand', 'RightHand', 'LeftFoot', 'RightFoot'];
const IN_MID_AIR = [12, 14, 16], LANDS = 27; // frames of a jump of one metre

/** The joints in each frame of a jump. */
function jump(stage) {
  ask(stage, ['move', 1, 0, 0]);
  return Array.from({length: 60}, (_, frame) => {
    const {answers} = ask(stage, [...frame ? [] : ['jump', 1, 1], ...JOINTS.flatMap(joint => ['find', 1, joint])]);
    return JOINTS.map((joint, j) => answers.slice(6 * j, 6 * j + 3));
  });
}
const fromHips = joints => joints.flatMap(joint => joint.map((value, axis) => value - joints[0][axis]));

test('a string keeps the poses of a jump, and no other move', () => {
  assert.deepEqual(info(own.txt).gait.moves.map(move => move.kind), ['rise', 'apex', 'reach', 'land']);
  assert.ok(info(make('.lope', LIBRARY)).gait.moves.length > 10);
});

test('in the air it has the pose that the runtime gives', async () => {
  const wanted = dump(own.txt, '--joints', '--drive', file('jump.txt', '0 jump 1\n'), '--seconds', 1, '--fps', FPS);
  const frames = jump(await open(own.sprite));
  for (const frame of IN_MID_AIR) {
    const rows = JOINTS.map(joint => wanted[frame].find(row => row.name === joint));
    assertNear(fromHips(frames[frame]), fromHips(rows.map(({x, y, z}) => [x, y, z])), 0.03);
  }
});

for (const words of [[], ['--skip', 'land'], ['--skip', 'jump']]) {
  test(`its feet meet the ground, its knees give and it stands again ${words.join(' ')}`, async () => {
    const made = makeAll(LIBRARY, ...words), stage = await open(made.sprite), frames = jump(stage);
    const feet = frames.map(joints => Math.min(joints[4][1], joints[5][1]) - frames.at(-1)[4][1]);
    assert.ok(Math.min(...feet) > -0.03 && feet[LANDS + 1] < 0.08, `${feet}`);
    assert.ok(frames[LANDS + 3][1][1] < frames.at(-1)[1][1] - 0.1);
    assertNear(frames.at(-1).flat(), frames[0].flat(), 0.02);
    assert.equal(stage.said, '');

    const game = await Stage.playing(made.project);
    game.key(' ');
    const played = game.run(50);
    assert.ok(played.every(({strokes, blocks}) => strokes.length > 15 && blocks <= 20000));
    assert.ok(played.flatMap(frame => frame.strokes).every(({x0, y0}) => Number.isFinite(x0 + y0)));
  });
}

/** Follows these heights with no `ground`, and tells of each frame. */
function follow(stage, heights) {
  stage.greenFlag();
  return heights.map(y => {
    const {answers} = ask(stage, ['follow', 1, 0, y, 0, 'find', 1, 'Head', 'find', 1, 'LeftFoot', 'find', 1, 'RightFoot']);
    return {y, head: answers[1] - y, foot: Math.min(answers[7], answers[13]) - y,
      isInAir: Number(stage.variable('lope in air').value[0]) === 1, lands: stage.variable('lope landed').value.length > 0};
  });
}
const still = frames => Array(frames).fill(0);
const arcOf = (launch, from = 0) => still(2 * FPS).map((_, i) => from + (launch - 9.81 / 2 * i / FPS) * i / FPS).filter(y => y >= 0);
const landings = frames => frames.filter(frame => frame.lands).length;

for (const [name, made] of [['its own', own], ['a made-up', madeUp]]) {
  test(`with ${name} jump, the creator's physics needs no ground`, async () => {
    const stage = await open(made.sprite);
    // However much of a step is left for the last frame, it reaches down, lands once and gives way.
    for (let launch = 4; launch < 4.17; launch += 0.04) {
      const arc = arcOf(launch), frames = follow(stage, [...still(3), ...arc, ...still(12)]), [standing] = frames;
      assert.equal(landings(frames), 1);
      assert.ok(frames[3 + arc.length].foot < standing.foot + 0.08);
      assert.ok(Math.min(...frames.slice(-12).map(frame => frame.head)) < standing.head - 0.12);
    }
    assert.equal(landings(follow(stage, [...still(3), ...arcOf(4), ...arcOf(4), ...still(3)])), 2, 'a bounce');
    const twice = [...arcOf(4).slice(0, 16), ...arcOf(4, arcOf(4)[16])];
    assert.equal(landings(follow(stage, [...still(3), ...twice, ...still(3)])), 1, 'a double jump');
    for (const rise of [0.18, -0.18]) {
      assert.ok(follow(stage, still(30).map((_, i) => rise * Math.floor(i / 6))).every(frame => !frame.isInAir), 'stairs');
    }
  });
}

test('a giant lands as a person does, and one that is put back after a fall starts from rest', async () => {
  const stage = await open(own.sprite);
  const [small, large] = [1, 4].map(scale => {
    ask(stage.greenFlag(), ['place', 1, 0, 0, 0, 0, scale, 'jump', 1, scale / 2]);
    return Math.min(...still(60).map(() => ask(stage, ['find', 1, 'Head']).answers[1])) / scale;
  });
  assertNear([large], [small], 0.03);
  for (let frame = 0; frame < 30; frame++) ask(stage, ['ground', 1, -100]);
  ask(stage, ['place', 1, 0, 5, 0, '', 1]);
  assertNear(ask(stage, ['find', 1, '']).answers, [0, 5, 0], 0.02);
});

test('a pasted string brings its own jump, or goes back to a made-up one', async () => {
  for (const [sprite, pasted] of [[own, madeUp], [madeUp, own]]) {
    const stage = await open(sprite.sprite);
    jump(stage);
    stage.variable('character').value = [pasted.string];
    stage.greenFlag();
    const [got, wanted] = [jump(stage), jump(await open(pasted.sprite))];
    for (const frame of IN_MID_AIR) assertNear(got[frame].flat(), wanted[frame].flat(), 0.001);
  }
});
