// The drop-in sprite, driven from another project through its list and its broadcast.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {MANNEQUIN, dump, file, info} from '../support/lope.mjs';
import {FRONT_CAMERA, ask, assertNear, open} from './host.mjs';
import {contents} from './stage.mjs';
import {kite, makeAll, wanderer} from './strokes.mjs';

const hero = makeAll(MANNEQUIN, '--no-lock', '--gait', '--clip', 'run');

function joint(txt, name, ...words) {
  const {x, y, z} = dump(txt, '--joints', ...words)[0].find(row => row.name === name);
  return [x, y, z];
}

test('it keeps to itself, never erases, and has its manual', async () => {
  const json = await contents(hero.sprite);
  assert.ok(Object.values(json.blocks).every(block => !/pen_clear|clone|resettimer/.test(block.opcode)));
  assert.ok(Object.values(json.comments).some(comment => comment.text.startsWith('HOW TO USE')));
  const stage = await open(hero.sprite);
  assert.ok(stage.run(3).every(frame => frame.strokes.length + frame.dots.length === 0));
  ask(stage, ['move', 1, 1, 0]);
  const onStage = Object.values(stage.vm.runtime.getTargetForStage().variables);
  assert.deepEqual(onStage.filter(each => !/^(zz )?lope/.test(each.name)).map(each => [each.name, each.value]), [['speed', 7]]);
});

test('a host\'s blocks walk a character across the stage', async () => {
  const stage = await open(hero.sprite, [...FRONT_CAMERA, 'move', 1, 1, 0, 'draw', 1]);
  const frames = stage.run(40);
  assert.ok(frames.every(frame => frame.erased === 1 && frame.strokes.length > 15 && frame.strokes.length < 50));
  assert.ok(frames.at(-1).strokes.every(stroke => stroke.x0 > 40));
});

test('on a slow computer, the next broadcast does not spoil loading or decoding', async () => {
  const {sprite} = makeAll(MANNEQUIN, '--clip', 'idle', '--fps', 60);
  const drawn = [];
  for (const patience of [Infinity, 90000, 50000]) {
    const stage = await open(sprite, [...FRONT_CAMERA, 'draw', 1]);
    stage.patience = patience;
    stage.variable('lope').value.push('place', 1, 1, 0, 0, 90, 1);
    // Time stands still while it loads, and then jumps far into the clip.
    for (const seconds of [0, 1.5]) {
      stage.step(seconds);
      drawn.push(Array.from({length: 45}, () => stage.step(0)).at(-1).strokes);
    }
    assert.ok(stage.said === '' && stage.variable('lope').value.length === 0);
  }
  assert.ok(drawn[0].length > 15);
  drawn.forEach((strokes, i) => assert.deepEqual(strokes, drawn[i % 2]));
});

test('ten characters keep their own positions, speeds and headings', async () => {
  const stage = await open(hero.sprite);
  const each = words => Array.from({length: 10}, (_, i) => words(i + 1)).flat();
  ask(stage, each(n => ['place', n, n, 0, -10, 0, 1]));
  for (let frame = 0; frame < 10; frame++) ask(stage, each(n => ['move', n, 0, n / 4]), 0.2);
  const {strokes, answers} = ask(stage, each(n => ['find', n, '', 'draw', n]));
  assert.ok(strokes.length > 150);
  for (let n = 1; n <= 10; n++) assertNear(answers.slice(6 * n - 6), [n, 0, -10 + n / 4 * 1.75], 0.02);
});

test('a clip plays at a position, heading and scale, and joints are found in the world', async () => {
  const {sprite, txt} = makeAll(wanderer(40));
  const stage = await open(sprite);
  ask(stage, ['camera', 1, 5, 9, 200, -20, 50, 'place', 3, 1, 2, 3, 90, 2, 'play', 3, 'WANDER', 0]);
  for (const [step, time] of [[0.55, 0.55], [9, 9]]) { // it holds its last frame
    const [x, y, z] = joint(txt, 'j4', '--at', time);
    const {answers, strokes} = ask(stage, ['find', 3, 'j4', 'draw', 3], step);
    assertNear(answers, [1 + 2 * z, 2 + 2 * y, 3 - 2 * x], 0.004);
    assert.ok(strokes.some(stroke => Math.hypot(stroke.x1 - answers[3], stroke.y1 - answers[4]) < 0.5));
  }
});

test('depth is the distance ahead of the camera', async () => {
  const {answers} = ask(await open(hero.sprite), [...FRONT_CAMERA, 'place', 1, 2, 1, -6, 0, 1, 'find', 1, '']);
  assertNear(answers, [2, 1, -6, 0.2 * 180 / Math.tan(Math.PI / 9), 0, 10], 1e-3);
});

test('a cross-fade moves smoothly from the gait to a clip in place, and back', async () => {
  const stage = await open(hero.sprite);
  const hand = (...words) => ask(stage, [...words, 'find', 1, 'RightHand'], 1 / 120).answers.slice(0, 3);
  const standing = hand();
  const path = [hand('play', 1, 'run', 0.25), ...Array.from({length: 59}, () => hand())];
  assertNear(path[0], standing, 1e-6);
  const [x, y, z] = joint(hero.txt, 'RightHand', '--clip', 'run', '--at', 59 / 120);
  assertNear(path[59], [x, y, z - info(hero.txt).gait.cycles[1].speed * 59 / 120], 0.02);
  path.push(hand('play', 1, 'gait', 0.25), ...Array.from({length: 31}, () => hand()));
  path.slice(1).forEach((point, i) => assertNear(point, path[i], 0.04));
  assertNear(path.at(-1), standing, 1e-6);
});

test('two long clips stream side by side', async () => {
  const {sprite, txt} = makeAll(wanderer(300, 'slow'), wanderer(300, 'fast', 3));
  const stage = await open(sprite);
  ask(stage, ['play', 1, 'slow', 0, 'play', 2, 2, 0]);
  let frame;
  for (let i = 0; i < 30; i++) frame = ask(stage, ['find', 1, 'j4', 'find', 2, 'j4']);
  assertNear(frame.answers, joint(txt, 'j4', '--clip', 'slow', '--at', 1), 1e-3);
  assertNear(frame.answers.slice(6), joint(txt, 'j4', '--clip', 'fast', '--at', 1), 1e-3);
  assert.ok(frame.blocks < 20000);
});

test('lines are cut at the near plane, and not bent by the fence', async () => {
  const pole = file('pole.obj', 'v 1 0 -2\nv 1 0 2\nv 1 1 -2\nl 1 2\nl 1 3\n');
  const stage = await open(makeAll(pole).sprite);
  const {strokes} = ask(stage, ['camera', 0, 0, 0, 180, 0, 90, 'draw', 1]);
  assertNear([strokes[1].x0, strokes[1].x1].sort((a, b) => a - b), [90, 180 / 0.05], 5);
});

test('a triangle that reaches behind the camera is left out', async () => {
  const stage = await open(makeAll(file('floor.obj', 'v 0 0 -2\nv -1 0 2\nv 1 0 2\nv 0 1 -2\nf 1 2 3\nl 1 4\n')).sprite);
  const drawnFrom = z => ask(stage, ['camera', 0, 1, z, 180, 0, 90, 'draw', 1]).strokes.length;
  assert.ok(drawnFrom(4) > 3);
  assert.equal(drawnFrom(1), 1);
});

test('pasting a string changes the character; a wrong one makes it say so', async () => {
  const stage = await open(hero.sprite, ['draw', 1]);
  const drawnWith = string => {
    stage.variable('character').value = [string];
    return stage.step().strokes.length;
  };
  assert.ok(drawnWith(makeAll(MANNEQUIN, '--figure', 'mesh', '--faces', 100).string) > 100);
  assert.ok(drawnWith(`\uFEFF${makeAll(kite(5)).string}`) < 10);
  assert.equal(stage.said, '');
  assert.equal(drawnWith(makeAll(kite(5), '--codec', 'delta').string), 0);
  assert.match(stage.said, /without --codec delta/);
  assert.ok(drawnWith(hero.string) > 15);
  assert.equal(stage.said, '');
});

test('a delta sprite plays clips by name', async () => {
  const stage = await open(makeAll(wanderer(5, 'hop, skip'), wanderer(5, 'jump'), '--codec', 'delta').sprite);
  assert.ok(ask(stage, ['play', 1, 'jump', 0, 'draw', 1]).strokes.length > 3);
  assert.deepEqual(stage.variable('clip name').value, ['hop, skip', 'jump']);
});

test('a mistaken request is explained', async () => {
  const stage = await open(hero.sprite);
  for (const [words, says] of [[['fly', 1], /know how to fly/], [['play', 1, 'salsa', 0], /no clip called salsa/],
    [['find', 1, 'tail'], /no joint called tail/], [['draw', 'Bob'], /from 1 to 1000/]]) {
    ask(stage.greenFlag(), words);
    assert.match(stage.said, says);
  }
});
