// Today's sprite answers the requests of a project made for release 1, as that release's did.
import assert from 'node:assert/strict';
import test from 'node:test';
import {Stage} from '../scratch/stage.mjs';
import {MANNEQUIN, file, make, STICK} from '../support/lope.mjs';
import {HERO_OPTIONS, assertAlike, frozenText} from './frozen.mjs';

// Each step adds `request` to the list "lope" and broadcasts, for `frames` tenths of a second. After
// the last, the list held `answers`, and the pen had drawn within `bounds`.
const STEPS = JSON.parse(frozenText('requests.json'));
const FRAME_SECONDS = 0.1;
// The steps' camera shows a metre as at most this many pixels.
const PIXELS_A_METRE = 150;

const sprite = make('.sprite3', MANNEQUIN, ...HERO_OPTIONS);

/** A project whose stage broadcasts "lope" on every frame, with the sprite added. */
async function openHost() {
  const {vm} = await Stage.open(make('.sb3', MANNEQUIN, ...STICK, '--clip', 'run'));
  const json = JSON.parse(vm.toJSON());
  const blocks = {
    flag: {opcode: 'event_whenflagclicked', next: 'loop', parent: null, topLevel: true, x: 0, y: 0},
    loop: {opcode: 'control_forever', next: null, parent: 'flag', inputs: {SUBSTACK: [2, 'erase']}},
    erase: {opcode: 'pen_clear', next: 'send', parent: 'loop'},
    send: {opcode: 'event_broadcast', next: null, parent: 'erase', inputs: {BROADCAST_INPUT: [1, [11, 'lope', 'message']]}},
  };
  const host = {...json.targets[0], blocks, variables: {}, lists: {list: ['lope', []]}, broadcasts: {message: 'lope'}};
  vm.toJSON = () => JSON.stringify({...json, targets: [host]});
  return Stage.open(file('host.sb3', Buffer.from(await (await vm.saveProjectSb3()).arrayBuffer())), sprite);
}

function boundsOf(strokes) {
  const xs = strokes.flatMap(({x0, x1}) => [x0, x1]), ys = strokes.flatMap(({y0, y1}) => [y0, y1]);
  return strokes.length ? [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)] : [];
}

function perform(stage, {request, frames = 1}) {
  let strokes;
  for (let frame = 0; frame < frames; frame++) {
    stage.variable('lope').value.push(...request);
    ({strokes} = stage.step(FRAME_SECONDS));
  }
  return {answers: stage.variable('lope').value.map(Number), bounds: boundsOf(strokes)};
}

function assertAnswersWithin(stage, metres) {
  for (const step of STEPS) {
    const {answers, bounds} = perform(stage, step);
    const pixels = metres * PIXELS_A_METRE;
    assert.equal(stage.said, '', step.request.join(' '));
    assert.equal(answers.length, step.answers.length, step.request.join(' '));
    // Of the six answers to a "find", the fourth and fifth are on the stage.
    const onStage = (_, i) => i % 6 === 3 || i % 6 === 4, inWorld = (_, i) => !onStage(_, i);
    assertAlike(answers.filter(inWorld), step.answers.filter(inWorld), metres);
    assertAlike(answers.filter(onStage), step.answers.filter(onStage), pixels);
    assertAlike(bounds, step.bounds, pixels);
  }
  assert.deepEqual(stage.variable('clip name').value, ['gait', 'run']);
  assert.ok(stage.variable('joint name').value.includes('RightHand'));
}

test('the frozen steps hold every request of release 1', () => {
  const asked = STEPS.flatMap(step => step.request);
  for (const request of ['camera', 'place', 'move', 'play', 'draw', 'find']) assert.ok(asked.includes(request), request);
});

// The sprite mixes kept poses, where release 1's posed every frame anew.
test('with the string that release 1 made', async () => {
  const stage = await openHost();
  stage.variable('character').value = [frozenText('hero.txt')];
  assertAnswersWithin(stage.greenFlag(), 0.025);
});

// Today's compiler may choose other key poses and round them differently.
test('with the string that is made today', async () => {
  assertAnswersWithin((await openHost()).greenFlag(), 0.03);
});
