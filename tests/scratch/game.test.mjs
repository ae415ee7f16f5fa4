// The playable project moves as the runtime's walker does with --no-lock.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {test} from 'node:test';
import {MANNEQUIN, dump, file, info, make} from '../support/lope.mjs';
import {FPS, Stage, contents} from './stage.mjs';
import {makeAll} from './strokes.mjs';

const {project, txt, sprite} = makeAll(MANNEQUIN);
const [walk, run] = info(txt).gait.cycles.map(cycle => cycle.speed);
const number = (stage, name) => Number(stage.variable(name).value);

/** The figure's vertices in the world. The camera must be level and look along -Z. */
function vertices(stage) {
  const [x, y, z] = ['x', 'y', 'z'].map(axis => stage.variable(`point ${axis}`).value);
  return Array.from({length: number(stage, 'vertex count')}, (_, v) => ({x: x[v], y: y[v], z: z[v]}));
}

test('arrows walk, space runs, and letting go stops, all within the budget', async () => {
  const stage = await Stage.playing(project);
  const frames = [];
  for (const [key, isDown, speed] of [['ArrowUp', true, walk], [' ', true, run], ['ArrowUp', false, 0]]) {
    stage.key(key, isDown);
    frames.push(...stage.run(60));
    assert.ok(Math.abs(number(stage, 'speed') - speed) < 0.01, `${number(stage, 'speed')} is not ${speed}`);
  }
  assert.ok(frames.every(frame => frame.blocks <= 20000 && frame.strokes.length < 50));
  assert.ok(JSON.stringify(await contents(project)).length <= 350000);
});

for (const words of [['--no-lock'], ['--no-lock', '--keys', 5], ['--plain']]) {
  test(`it follows the runtime's walker with ${words.join(' ')}`, async () => {
    const made = makeAll(MANNEQUIN, ...words);
    const [slow, fast] = info(made.txt).gait.cycles.map(cycle => cycle.speed);
    const drive = file('drive.txt', `0 ${slow} 0\n1 0 ${-fast}\n2 0 0\n`);
    const wanted = dump(made.txt, '--vertices', '--drive', drive, '--seconds', 3, '--fps', FPS);
    const stage = await Stage.playing(made.project);
    stage.variable('camera direction').value = 180;
    stage.variable('camera pitch').value = 0;
    const keys = {1: [['d', true]], 31: [['d', false], ['w', true], [' ', true]], 61: [['w', false]]};
    for (let frame = 1; frame < wanted.length; frame++) {
      for (const [key, isDown] of keys[frame] ?? []) stage.key(key, isDown);
      stage.step();
      vertices(stage).forEach((got, v) => {
        const want = wanted[frame][v];
        const off = Math.hypot(got.x - want.x, got.y - want.y, got.z - want.z);
        assert.ok(off < 0.04, `frame ${frame}: vertex ${v} is ${off} m off`);
      });
    }
  });
}

test('the touch stick walks and runs, and a drag elsewhere only turns the camera', async () => {
  const stage = await Stage.playing(project);
  stage.mouse(-190, -110, true);
  stage.run(45);
  assert.ok(number(stage, 'speed') > walk / 3 && number(stage, 'speed') < walk);
  stage.mouse(-190, 100, true);
  stage.run(45);
  assert.ok(Math.abs(number(stage, 'speed') - run) < 0.01);
  assert.equal(number(stage, 'camera direction'), 215);

  for (const [x, isDown] of [[0, false], [0, true], [-190, true]]) {
    stage.mouse(x, -130, isDown);
    stage.run(20);
  }
  assert.ok(number(stage, 'speed') < 0.01 && number(stage, 'camera direction') > 300);
});

test('number keys play the other clips', async () => {
  const stage = await Stage.playing(make('.sb3', MANNEQUIN, '--figure', 'stick', '--gait', '--clip', 'run'));
  const standing = vertices(stage);
  const moved = () => Math.max(...vertices(stage).map((v, i) => Math.abs(v.y - standing[i].y)));
  for (const [key, isPlaying] of [['1', true], ['0', false]]) {
    stage.key(key);
    stage.run(12);
    stage.key(key, false);
    assert.equal(moved() > 0.05, isPlaying);
  }
});

test('an added sprite draws through the game\'s camera', async () => {
  const stage = await Stage.playing(project, sprite);
  const alone = stage.step().strokes;
  stage.variable('lope').value = ['draw', 1];
  const twin = stage.step().strokes.slice(alone.length);
  const hero = alone.filter(stroke => stroke.opacity === 1);
  assert.equal(twin.length, hero.length);
  twin.forEach((stroke, i) => assert.ok(Math.hypot(stroke.x0 - hero[i].x0, stroke.y0 - hero[i].y0) < 0.01));
});

test('it still plays after Scratch has saved it', async () => {
  const stage = await Stage.playing(project);
  const saved = file('saved.sb3', Buffer.from(await (await stage.vm.saveProjectSb3()).arrayBuffer()));
  assert.ok(fs.statSync(saved).size < 200000);
  assert.deepEqual((await Stage.playing(saved)).step().strokes, stage.step().strokes);
});
