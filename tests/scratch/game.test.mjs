// The project is a small game, built on the kit's public blocks.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {test} from 'node:test';
import {MANNEQUIN, file, info} from '../support/lope.mjs';
import {Stage, contents} from './stage.mjs';
import {makeAll} from './strokes.mjs';

const {project, txt, sprite} = makeAll(MANNEQUIN);
const [walk, run] = info(txt).gait.cycles.map(cycle => cycle.speed);
const number = (stage, name) => Number(stage.variable(name).value);
const most = frames => Math.max(...frames.map(frame => frame.blocks));

test('arrows walk, X runs, space jumps and letting go stops, all within the budget', async () => {
  const stage = await Stage.playing(project);
  const frames = [];
  for (const [key, isDown, speed] of [['ArrowUp', true, walk], ['x', true, run], [' ', true, run], ['ArrowUp', false, 0]]) {
    stage.key(key, isDown);
    frames.push(...stage.run(key === ' ' ? 8 : 60));
    assert.ok(Math.abs(number(stage, 'speed') - speed) < 0.01, `${number(stage, 'speed')} is not ${speed}`);
    if (key === ' ') assert.ok(number(stage, 'y') > 0.8);
  }
  assert.ok(most(frames) <= 20000, `${most(frames)} blocks`);
  assert.ok(frames.every(frame => frame.erased === 1 && frame.strokes.length > 15));
  assert.equal(number(stage, 'coins'), 1);
  assert.ok(Buffer.byteLength(JSON.stringify(await contents(project))) <= 600000);
});

test('a platform stops the hero, and can be jumped onto', async () => {
  const stage = await Stage.playing(project);
  stage.variable('x').value = 2.4;
  stage.key('ArrowUp');
  stage.run(70);
  assert.ok(number(stage, 'z') < 2 && number(stage, 'y') === 0);
  stage.key(' ');
  stage.step();
  stage.key(' ', false);
  stage.run(30);
  assert.deepEqual([number(stage, 'y'), number(stage, 'coins')], [0.7, 1]);
});

test('by touch it walks, runs and jumps, and a drag elsewhere only turns the camera', async () => {
  const stage = await Stage.playing(project);
  const touch = (x, y, frames, isDown = true) => (stage.mouse(x, y, isDown), stage.run(frames));
  touch(-185, -105, 30);
  assert.ok(number(stage, 'speed') > walk / 3 && number(stage, 'speed') < walk);
  touch(-185, 100, 30);
  assert.ok(Math.abs(number(stage, 'speed') - run) < 0.01);
  touch(190, -125, 1, false);
  touch(190, -125, 8);
  assert.ok(number(stage, 'y') > 0.5 && number(stage, 'speed') > walk && number(stage, 'camera direction') === 0);
  touch(0, 0, 40, false);
  touch(0, 0, 1);
  touch(-100, 0, 1);
  assert.ok(number(stage, 'speed') < 0.01 && number(stage, 'camera direction') === 60);
});

test('number keys play the other clips', async () => {
  const stage = await Stage.playing(makeAll(MANNEQUIN, '--gait', '--clip', 'idle').project);
  for (const [key, clip] of [['1', 'idle'], ['0', 'gait']]) {
    stage.key(key);
    stage.run(8);
    stage.key(key, false);
    assert.deepEqual(stage.variable('lope clip').value, [clip]);
  }
});

test('the game uses nothing of the engine\'s', async () => {
  const [, game] = (await contents(project)).targets;
  assert.doesNotMatch(JSON.stringify(game), /"zz/);
});

test('its own sprite names a request that it lacks, and an uploaded one takes over', async () => {
  const asked = [];
  for (const sprites of [[], [sprite]]) {
    const stage = await Stage.playing(project, ...sprites);
    stage.variable('lope').value.push('hold', 1, 'right hand', 1, 0.05, '#00ff00');
    asked.push({strokes: stage.run(3).at(-1).strokes, said: stage.said});
  }
  assert.match(asked[0].said, /To use hold, upload/);
  assert.equal(asked[1].said, '');
  assert.equal(asked[1].strokes.length, asked[0].strokes.length + 1);
});

test('it still plays after Scratch has saved it', async () => {
  const stage = await Stage.playing(project);
  const saved = file('saved.sb3', Buffer.from(await (await stage.vm.saveProjectSb3()).arrayBuffer()));
  assert.ok(fs.statSync(saved).size < 400000);
  const again = await Stage.playing(saved);
  assert.equal(again.step().strokes.length, stage.step().strokes.length);
});
