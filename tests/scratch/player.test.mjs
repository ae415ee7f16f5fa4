// Projects that play clips draw what lope draws, within their budgets.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {MANNEQUIN, attempt, corpus, folder, info, needsCorpus} from '../support/lope.mjs';
import {FPS, Stage, contents} from './stage.mjs';
import {assertAlike, assertSameStrokes, kite, makeAll, strokesAt, wanderer} from './strokes.mjs';

const WALK = [MANNEQUIN, '--clip', 'walk'];
const tightWalk = makeAll(...WALK);
const LONG_CLIP = wanderer(600);

/** Jumps to each time in turn. Gives the frames drawn. */
async function assertPlays({project, txt}, times, slack = 0) {
  const stage = await Stage.start(project);
  const frames = [stage.firstDrawing(), ...times.map((time, i) => stage.step(time - (times[i - 1] ?? 0)))];
  // Between the frames of a short clip, its points go straight, and lope's joints turn.
  strokesAt(txt, [0, ...times]).forEach((wanted, i) => (i ? assertAlike : assertSameStrokes)(frames[i].strokes, wanted, slack));
  return frames.slice(1);
}

for (const codec of ['delta', 'tight']) {
  test(`a ${codec} walk matches lope's strokes, on and between frames`, async () => {
    for (const frame of await assertPlays(makeAll(...WALK, '--codec', codec), [0.1, 0.25, 0.71, 1.05])) {
      assert.ok(frame.strokes.length < 50 && frame.erased === 1);
    }
  });

  test(`${codec} OBJ frames match lope's strokes`, () =>
    assertPlays(makeAll(kite(20), '--codec', codec), [0.1, 0.32, 0.6]));

  test(`a long ${codec} clip streams, in time, and starts again`, async () => {
    const {project, txt} = makeAll(LONG_CLIP, '--codec', codec);
    const stage = await Stage.start(project);
    const first = stage.firstDrawing();
    const saved = stage.vm.toJSON().length;
    const frames = [first, ...stage.run(620)];
    const shown = [1, 255, 256, 257, 513, 599];
    strokesAt(txt, shown.map(frame => frame / FPS))
      .forEach((wanted, i) => assertSameStrokes(frames[shown[i]].strokes, wanted));
    assertSameStrokes(frames[610].strokes, frames[10].strokes);
    const most = Math.max(...frames.slice(1).map(frame => frame.blocks));
    assert.ok(first.blocks < 150000 && most < 20000, `${first.blocks} blocks to start, then up to ${most}`);
    assert.ok(stage.vm.toJSON().length < saved + 5000, 'the saved project grew');
  });

  test(`a long ${codec} clip catches up after a stall`, () =>
    assertPlays(makeAll(LONG_CLIP, '--codec', codec), [0.5, 9, 19.01]));

  test(`${codec} clips play one after another`, async () => {
    const {project, txt} = makeAll(wanderer(30, 'first'), wanderer(200, 'second', 2), '--codec', codec);
    const stage = await Stage.playing(project);
    assertSameStrokes(stage.step(0.5).strokes, strokesAt(txt, [0.5], '--clip', 'first')[0]);
    assertSameStrokes(stage.step(1).strokes, strokesAt(txt, [0.5], '--clip', 'second')[0]);
    assertSameStrokes(stage.step(200 / FPS).strokes, strokesAt(txt, [0.5], '--clip', 'first')[0]);
  });

  test(`a ${codec} string that is cut short, or is no string, is named as such`, async () => {
    const {project, string} = makeAll(...WALK, '--codec', codec);
    const stage = await Stage.open(project);
    const cuts = [7, 60, string.length >> 1, string.length - 1].map(length => string.slice(0, length));
    for (const text of [...cuts, 'hello', '']) {
      stage.variable('character').value = [text];
      assert.ok(stage.greenFlag().run(3).every(frame => frame.strokes.length === 0));
      assert.match(stage.said, cuts.includes(text) ? /cut short/ : /I play only/);
    }
    stage.variable('character').value = [string];
    stage.greenFlag().firstDrawing();
    assert.equal(stage.said, '');
  });
}

test('a long clip\'s first frames are decoded before its turn, round after round', async () => {
  const {project, txt} = makeAll(wanderer(160, 'first'), wanderer(160, 'second', 2));
  const stage = await Stage.start(project);
  const frames = [stage.firstDrawing(), ...stage.run(490)];
  for (const [frame, clip] of [[163, 'second'], [323, 'first'], [483, 'second']]) {
    assertSameStrokes(frames[frame].strokes, strokesAt(txt, [3 / FPS], '--clip', clip)[0]);
  }
  const blocks = frames.slice(5).map(frame => frame.blocks).sort((a, b) => a - b);
  assert.ok(blocks.at(-1) < 5 * blocks[200], `${blocks.at(-1)} blocks, and usually ${blocks[200]}`);
});

test('a changed letter in a tight string is noticed', async () => {
  const {project, string} = tightWalk;
  const stage = await Stage.open(project);
  for (let at = 5; at < string.length; at += 97) {
    stage.variable('character').value = [string.slice(0, at) + (string[at] === 'a' ? 'b' : 'a') + string.slice(at + 1)];
    stage.greenFlag().run(2);
    assert.match(stage.said, /cut short or changed/);
  }
});

test('a loop goes round', async () => {
  const stage = await Stage.start(tightWalk.project);
  const [{frames}] = info(...WALK).clips;
  const drawn = [stage.firstDrawing(), ...stage.run(frames + 5)];
  assertSameStrokes(drawn[frames - 1 + 5].strokes, drawn[5].strokes);
});

test('dragging orbits the camera', async () => {
  const stage = await Stage.start(tightWalk.project);
  const before = stage.firstDrawing().strokes;
  for (const x of [-150, 150]) {
    stage.mouse(x, 0, true);
    stage.step(0);
  }
  assert.equal(Number(stage.variable('camera direction').value), 215 - 180);
  assert.ok(stage.step(0).strokes.length < before.length, 'the face still shows from behind');
});

test('a filled mesh matches lope\'s strokes in under 60,000 blocks', async () => {
  // Kept points are rounded to 0.1 mm, so two faces that are as far as each other may swap.
  const strokesInAFace = 6;
  const frames = await assertPlays(makeAll(...WALK, '--figure', 'mesh', '--faces', 200), [0.1, 0.5, 0.8], strokesInAFace);
  assert.ok(frames.every(frame => frame.strokes.length > 150 && frame.blocks < 60000));
});

test('a Mixamo walk matches lope\'s strokes', needsCorpus, () =>
  assertPlays(makeAll(corpus('mixamo-ybot/walking_skin.fbx')), [0.21, 0.9]));

test('a project holds only the scripts that it needs, with names and comments', async () => {
  const [, sprite] = (await contents(tightWalk.project)).targets;
  const names = Object.values(sprite.blocks).map(block => block.mutation?.proccode).join();
  assert.match(names, /fill ellipse/);
  assert.doesNotMatch(names, /triangle|gait|keep vertices/);
  assert.ok(Object.keys(sprite.comments).length > 10);
});

test('a project that cannot play a pasted string says so', async () => {
  const stage = await Stage.open(tightWalk.project);
  stage.variable('character').value = [makeAll(MANNEQUIN).string];
  stage.greenFlag().run(2);
  assert.match(stage.said, /not made for this kind/);
});

test('make reports the budget', () => {
  const {stderr} = attempt('make', ...WALK, '--figure', 'stick', '-o', `${folder()}/walk.sb3`);
  assert.match(stderr, /string [\d,]+ bytes, project\.json [\d,]+ bytes .* \d+ pen lines a frame/);
});
