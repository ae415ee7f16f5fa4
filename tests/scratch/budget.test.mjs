// Heavy rigs are simplified until they keep to the blocks of a frame, and not much further.
//
// Simplifying stops as soon as cost.c predicts that a frame fits its budget, so the prediction for such
// a project is that budget, less part of one step. Counting its blocks on the VM tests it on both sides.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {MANNEQUIN, corpus, dump, largestGap, make, needsCorpus} from '../support/lope.mjs';
import {ask, open} from './host.mjs';
import {Stage} from './stage.mjs';
import {chain, makeAll, mannequinWith} from './strokes.mjs';

const FILLED = ['--figure', 'mesh', '--faces', 200];
const most = frames => Math.max(...frames.map(frame => frame.blocks));

// Blocks in a frame that poses the rig: what cost.c aims at, and what no such frame may pass.
const GAME = {predicted: 19000, limit: 28000};
const FILLED_GAME = {predicted: 57000, limit: 75000};
const CLIP = {predicted: 36000, limit: 40000};
const MESH = {predicted: 57000, limit: 60000};

/** The count is under the limit, and falls short of the prediction by at most this fraction. */
function assertPredicted(blocks, {predicted, limit}, shortfall = 0.1) {
  assert.ok(blocks < limit, `${blocks} blocks pass the limit of ${limit}`);
  assert.ok(blocks > predicted * (1 - shortfall), `${blocks} blocks were predicted as ${predicted}`);
}

/** The most blocks in a frame, while a sprite speeds up through a jog and poses each row that it needs. */
async function mostInGame(sprite) {
  const stage = await open(sprite);
  ask(stage, ['draw', 1]);
  return most(Array.from({length: 12}, () => ask(stage, ['place', 1, 0, 0, 0, '', 1, 'move', 1, 2, 1, 'draw', 1], 0.06)));
}

test('a filled game stays under 60,000 blocks, and its sprite near that while it poses', async () => {
  const {project, sprite, report} = makeAll(MANNEQUIN, ...FILLED);
  assert.match(report, /faces to 200/);
  assertPredicted(await mostInGame(sprite), FILLED_GAME);
  const stage = await Stage.playing(project);
  stage.key('ArrowUp');
  assert.ok(most(stage.run(12)) < MESH.limit);
});

test('simplifying a rig moves no vertex further than it says, and keeps the hands', () => {
  const {txt, report} = makeAll(MANNEQUIN, ...FILLED, '--no-lock');
  const said = Number(/for speed, .* up to (\d+) mm/.exec(report)[1]) / 1000;
  const [simplified, whole] = [txt, make('.txt', MANNEQUIN, ...FILLED, '--no-lock')]
    .map(string => dump(string, '--vertices', '--speed', 2, '--seconds', 1));
  assert.ok(largestGap(simplified, whole) < said + 0.01);
  assert.ok(dump(txt, '--joints', '--speed', 2, '--seconds', 0.1)[0].some(row => row.name === 'RightHand'));
});

test('joints that only link others are left out of a game that has too many', async () => {
  const source = mannequinWith(({json, accessor, node}) => {
    const [skin] = json.skins;
    for (const name of ['Spine', 'Spine1', 'Neck', 'LeftArm', 'RightArm']) {
      for (let i = 0; i < 3; i++) {
        const {children} = json.nodes[node(name)];
        json.nodes[node(name)].children = [json.nodes.push({name: `link${json.nodes.length}`, children}) - 1];
        skin.joints.push(json.nodes.length - 1);
      }
    }
    // The mannequin's joints rest unturned, so each is bound at the sum of the offsets down to it.
    const origin = index => {
      const parent = json.nodes.findIndex(each => each.children?.includes(index));
      const above = parent < 0 ? [0, 0, 0] : origin(parent);
      return above.map((value, axis) => value + (json.nodes[index].translation?.[axis] ?? 0));
    };
    skin.inverseBindMatrices = accessor('MAT4', skin.joints.map(joint =>
      [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...origin(joint).map(value => -value), 1]));
  });
  const {sprite, report} = makeAll(source);
  assert.match(report, /for speed, kept \d+ of 3\d joints .* up to 0 mm/);
  assertPredicted(await mostInGame(sprite), GAME);
});

test('a long filled clip gives up faces to stay under 60,000 blocks', async () => {
  const {project, report} = makeAll(MANNEQUIN, '--clip', 'walk', '--fps', 160, ...FILLED);
  assert.match(report, /time for only 1\d0 faces/);
  const stage = await Stage.playing(project);
  assertPredicted(most(Array.from({length: 8}, () => stage.step(1 / 160))), MESH, 0.2);
});

async function simplifiedChain(rig) {
  const {sprite, report} = makeAll(chain(rig));
  assert.match(report, /for speed, kept/);
  const stage = await open(sprite, ['draw', 1]);
  stage.firstDrawing();
  return stage;
}

test('a short clip of many joints is decoded and posed in its first lap, and then costs under 10,000 blocks', async () => {
  const stage = await simplifiedChain({joints: 70, frames: 20, degrees: 3});
  assert.ok(most(stage.run(20)) < 2 * CLIP.predicted);
  assert.ok(most(stage.run(20)) < 10000);
});

// What streaming costs depends on the motion, which the prediction does not look at.
test('a streamed clip of many joints is simplified to stay under 40,000 blocks', async () => {
  const stage = await simplifiedChain({joints: 36, frames: 160, degrees: 15});
  // Now and then a frame has two of the clip's to decode.
  assertPredicted(stage.run(15).map(frame => frame.blocks).sort((a, b) => a - b)[7], CLIP, 0.35);
});

for (const [words, budget] of [
  [[corpus('khronos/fox.glb'), '--idle', 'Survey', '--walk', 'Walk', '--run', 'Run', '--figure', 'stick'], GAME],
  [[...['idle_skin', 'walking', 'run'].map(name => corpus(`mixamo-timmy/${name}.fbx`)), ...FILLED], FILLED_GAME],
]) {
  test(`a real character's game stays under ${budget.limit} blocks`, needsCorpus, async () =>
    assertPredicted(await mostInGame(make('.sprite3', ...words)), budget));
}
