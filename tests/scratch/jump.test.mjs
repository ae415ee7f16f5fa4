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
