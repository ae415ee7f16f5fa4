// What a game needs of the sprite, beyond walking and drawing.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {MANNEQUIN, STICK, corpus, dump, file, folder, info, lope, needsCorpus} from '../support/lope.mjs';
import {FRONT_CAMERA, ask, assertNear, open} from './host.mjs';
import {FPS, contents} from './stage.mjs';
import {kite, makeAll, wanderer} from './strokes.mjs';

function spriteNamed(name, ...words) {
  const out = path.join(folder(), `${name}.sprite3`);
  lope('make', ...words, ...STICK, '-o', out);
  return out;
}
const hero = spriteNamed('hero', MANNEQUIN, '--gait', '--clip', 'run'), flier = spriteNamed('kite', kite(9));
const RUN_SECONDS = (info(MANNEQUIN, '--clip', 'run').clips[0].frames - 1) / FPS;

const read = (stage, name, number = 1) => {
  const item = stage.variable(`lope ${name}`).value[number - 1];
  return name === 'clip' ? item : Number(item ?? 0);
};
const repeat = (times, action) => Array.from({length: times}, (_, i) => action(i));
const colours = frame => frame.strokes.map(stroke => stroke.colour);
const where = (stage, joint, ...words) => ask(stage, [...words, 'find', 1, joint]).answers.slice(0, 3);

/** Counts a message's broadcasts from now on. */
function listen(stage, message) {
  const {runtime} = stage.vm, startHats = runtime.startHats.bind(runtime), heard = {times: 0};
  runtime.startHats = (opcode, fields, target) => {
    heard.times += fields?.BROADCAST_OPTION?.toLowerCase() === message;
    return startHats(opcode, fields, target);
  };
  return heard;
}

for (const words of [['--no-lock'], ['--no-lock', '--keys', 5], ['--plain']]) {
  test(`it follows the runtime's walker with ${words.join(' ')}`, async () => {
    const made = makeAll(MANNEQUIN, ...words), [slow, fast] = info(made.txt).gait.cycles.map(cycle => cycle.speed);
    const drive = file('drive.txt', `0 ${slow} 0\n1 0 ${-fast}\n2 0 0\n`);
    const wanted = dump(made.txt, '--joints', '--drive', drive, '--seconds', 3, '--fps', FPS);
    const stage = await open(made.sprite), joints = ['Head', 'LeftHand', 'RightFoot'];
    ask(stage, ['move', 1, 0, 0]);
    wanted.slice(1).forEach((rows, frame) => {
      const velocity = [[slow, 0], [0, -fast], [0, 0]][Math.floor(frame / FPS)];
      const {answers} = ask(stage, ['move', 1, ...velocity, ...joints.flatMap(joint => ['find', 1, joint])]);
      joints.forEach((joint, j) => {
        const {x, y, z} = rows.find(row => row.name === joint);
        assertNear(answers.slice(6 * j), [x, y, z], 0.06);
      });
    });
  });
}

test('a stick figure costs under 7,000 blocks once under way, and next to nothing off the stage', async () => {
  const stage = await open(hero);
  const walk = () => ask(stage, ['place', 1, 0, 0, 0, '', 1, 'move', 1, 1.9, 0, 'draw', 1]);
  const frames = repeat(130, walk);
  assert.ok(frames[0].blocks < 600000 && frames.slice(1).every(frame => frame.blocks < 28000));
  assert.ok(frames.slice(-20).every(frame => frame.strokes.length > 15 && frame.blocks < 7000));
  for (const [x, z] of [[30, 0], [0, 30]]) {
    const {strokes, blocks} = ask(stage, ['place', 1, x, 0, z, '', 1, 'draw', 1]);
    assert.ok(strokes.length === 0 && blocks < 900, `${blocks} blocks`);
  }
});

test('two sprites and the creator\'s own things make one scene, from back to front', async () => {
  for (const sprites of [[hero, flier], [flier, hero]]) {
    const stage = await open(sprites);
    const alone = name => new Set(colours(ask(stage, [...FRONT_CAMERA, 'make', name === 'hero' ? 1 : 2, name, 'draw', name === 'hero' ? 1 : 2])));
    const [ofHero, ofKite] = [alone('hero'), alone('kite')];
    const line = (z, colour) => ['line', -1, 1, z, 1, 1, z, 0.05, colour];
    const drawn = colours(ask(stage, ['place', 1, 0, 0, -1, 0, 1, 'place', 2, 0, 0, 1, 0, 1, ...line(2, '#ff0000'),
      ...line(0, '#00ff00'), 'triangle', 0, 0, -3, 1, 0, -3, 0, 1, -3, '#0000ff', 'draw all']));
    const middle = drawn.indexOf('#00ff00');
    assert.deepEqual([drawn[0], drawn.at(-1), stage.said], ['#0000ff', '#ff0000', '']);
    assert.deepEqual(new Set(drawn.slice(drawn.lastIndexOf('#0000ff') + 1, middle)), ofHero);
    assert.deepEqual(new Set(drawn.slice(middle + 1, -1)), ofKite);
  }
});

test('a character is drawn over the box that it stands on, and behind one that hides it', async () => {
  const stage = await open(hero);
  const last = (...box) => colours(ask(stage, ['camera', 0, 3, 6, 180, -15, 40, 'box', ...box, 'draw all'])).at(-1);
  ask(stage, ['place', 1, 0, 0, 0, 0, 1]);
  assert.doesNotMatch(last(0, -1, 2, 9, 1, 9, '#0000ff'), /^#0000/);
  assert.match(last(0, 0, 1.5, 1, 2, 1, '#0000ff'), /^#0000/);
  assert.doesNotMatch(last(0, 0, -1.5, 1, 2, 1, '#0000ff'), /^#0000/);
});

test('the legs follow the distance that the creator\'s physics covers, with a message for each step', async () => {
  const stage = await open(hero), steps = listen(stage, 'lope step');
  const {speed, stride} = info(MANNEQUIN).gait.cycles[0];
  repeat(121, frame => ask(stage, ['follow', 1, speed * frame / 30, 0, 0]));
  assertNear([read(stage, 'speed'), read(stage, 'facing')], [speed, 90], 0.5);
  assertNear([steps.times], [2 * 4 * speed / stride], 1);
});

test('it jumps with its knees up, and lands on what the game puts under it', async () => {
  const stage = await open(hero), landings = listen(stage, 'lope land');
  const legLength = () => {
    const {answers} = ask(stage, ['find', 1, 'Hips', 'find', 1, 'LeftFoot']);
    return answers[1] - answers[7];
  };
  const standing = legLength();
  ask(stage, ['jump', 1, 1.5]);
  repeat(14, () => ask(stage, ['move', 1, 0, 0]));
  assert.ok(read(stage, 'in air') === 1 && read(stage, 'y') > 1.3 && legLength() < 0.8 * standing);
  const heads = repeat(50, () => where(stage, 'head', 'ground', 1, 0.5)[1]);
  assert.deepEqual([read(stage, 'y'), read(stage, 'in air'), landings.times], [0.5, 0, 1]);
  assert.ok(Math.min(...heads) < heads.at(-1) - 0.1, 'its knees did not give');
});

test('a body with no elbows stays upright through a jump', needsCorpus, async () => {
  const stage = await open(spriteNamed('blocky', corpus('kenney/character.glb')));
  ask(stage, ['jump', 1, 0.8]);
  for (let frame = 0; frame < 35; frame++) {
    ask(stage, ['find', 1, 'torso']);
    const [, up, ahead] = stage.variable('lope found').value.slice(6);
    assert.ok(up < 0.15 && ahead > 0.8, `in frame ${frame} its chest points ${up} up and ${ahead} ahead`);
  }
  assert.equal(stage.said, '');
});

test('a clip plays once, stays or loops, at any speed, and says when it ends', async () => {
  for (const [how, rate, ends, clip] of [['play once', 1, 1, 'gait'], ['play and hold', 2, 1, 'run'], ['play loop', 1, 0, 'run']]) {
    const stage = await open(hero), finished = listen(stage, 'lope clip end');
    ask(stage, ['clip speed', 1, rate, how, 1, 'run', 'all', 0.1]);
    ask(stage, ['draw', 1], RUN_SECONDS / 4);
    assertNear([read(stage, 'progress')], [25 * rate], 3);
    repeat(40, () => ask(stage, ['draw', 1]));
    assert.deepEqual([finished.times, read(stage, 'clip')], [ends, clip], how);
  }
});

test('a clip on the upper half leaves the legs to the gait', async () => {
  const [plain, waving] = await Promise.all([[], ['play loop', 1, 'run', 'upper', 0]].map(async first => {
    const stage = await open(hero);
    ask(stage, ['draw', 1, ...first]);
    return repeat(12, () => ask(stage, ['move', 1, 0, 1, 'find', 1, 'left foot', 'find', 1, 'right hand']).answers);
  }));
  waving.forEach((answers, frame) => assertNear(answers, plain[frame].slice(0, 3), 0.001));
  assert.ok(waving.some((answers, frame) => Math.abs(answers[7] - plain[frame][7]) > 0.1));
});

test('a joint has a direction, and a stick is held along it', async () => {
  const stage = await open(hero);
  const frame = ask(stage, [...FRONT_CAMERA, 'place', 1, 0, 0, 0, 90, 1, 'hold', 1, 'head', 1, 0.05, '#00ff00', 'find', 1, 'head', 'draw', 1]);
  const found = stage.variable('lope found').value, stick = frame.strokes.find(stroke => stroke.colour === '#00ff00');
  assertNear(found.slice(6), [1, 0, 0], 0.15);
  assertNear([found[9]], [90], 10);
  assert.ok(Math.min(stick.x0, stick.x1) < found[3] && Math.max(stick.x0, stick.x1) > found[3] + 80);
  assert.ok(!colours(ask(stage, ['hold', 1, 'head', 0, 0, 0, 'draw', 1])).includes('#00ff00'));
});

test('joints answer to the names that the source gave them', async () => {
  const source = path.join(folder(), 'renamed.glb');
  lope('make', MANNEQUIN, '--no-gait', '--clip', 'walk', '-o', source);
  fs.writeFileSync(source, fs.readFileSync(source, 'latin1').replace('"RightHand"', '"wrist.R"  '), 'latin1');
  const stage = await open(spriteNamed('renamed', source));
  const {answers} = ask(stage, ['find', 1, 'wrist.R', 'find', 1, 'RightHand']);
  assert.ok(answers[1] > 0.5);
  assert.deepEqual(answers.slice(0, 6), answers.slice(6));
});

test('in 2D it is drawn in stage pixels, runs, and stops where it is told', async () => {
  const stage = await open(hero);
  const drawAt = (x, y) => ask(stage, ['draw here', 1, x, y, 100]).strokes;
  const ends = (strokes, axis) => strokes.flatMap(stroke => [stroke[`${axis}0`], stroke[`${axis}1`]]);
  repeat(30, frame => drawAt(100 - 6 * frame, -50));
  assert.ok(Math.sin(read(stage, 'facing') * Math.PI / 180) < -0.9 && read(stage, 'speed') > 150);
  const still = repeat(20, () => drawAt(-74, -50)).at(-1), ys = ends(still, 'y');
  assertNear([Math.min(...ys), Math.max(...ys)], [-50, 50], 10);
  assert.ok(ends(still, 'x').every(x => Math.abs(x + 74) < 25));
  assert.deepEqual([read(stage, 'x'), read(stage, 'z'), read(stage, 'speed')], [-74, 0, 0]);
  repeat(4, frame => drawAt(-74, -40 + 10 * frame));
  assert.equal(read(stage, 'in air'), 1);
});

test('in 2D, drawing the level does not draw the character again', async () => {
  const stage = await open(hero), drawHere = ['draw here', 1, 0, 0, 100];
  const alone = ask(stage, drawHere).strokes.length;
  const drawn = colours(ask(stage, ['scroll', 0, 0, 'line', -50, 0, 0, 50, 0, 0, 4, '#00ff00', 'draw all', ...drawHere]));
  assert.deepEqual([drawn[0], drawn.length], ['#00ff00', 1 + alone]);
});

test('colours can be edited, tinted and flashed, and a character can be paused', async () => {
  const stage = await open(hero);
  const drawn = (...words) => ask(stage, [...words, 'draw', 1]);
  const own = colours(drawn());
  assert.deepEqual(new Set(colours(drawn('tint', 1, '#ff0000', 100))), new Set(['#ff0000']));
  assert.deepEqual(new Set(colours(drawn('tint', 1, 'red', 0, 'flash', 1, 'white', 0.2))), new Set(['#ffffff']));
  assert.deepEqual(colours(repeat(8, () => drawn()).at(-1)), own);
  stage.variable('character colours').value.fill('#0000ff');
  assert.deepEqual(new Set(colours(drawn())), new Set(['#0000ff']));
  repeat(9, () => drawn('move', 1, 1, 0));
  const [paused, later] = repeat(3, () => drawn('pause', 1, 1, 'move', 1, 1, 0).strokes).slice(1);
  assert.deepEqual(later, paused);
});

test('a mistake gets a plain message, and the rest is still drawn', async () => {
  const stage = await open(hero);
  for (const [words, says] of [[['play', 1, 'salsa', 0], /no clip called salsa. I have: gait run/], [['move', 1, 0], /move has too few/],
    [['camera', 0, 1, 4, 180, 0], /camera has too few/], [['make', 2, 'dragon'], /no character called dragon/],
    [['play once', 1, 'run', 'legs', 0], /all or upper/], [['hold', 1, 'head', 1, 0.1, 'silver'], /no colour called silver.* grey/],
    [['tint', 1, 'ff8800', 50], /no colour called ff8800/]]) {
    for (const drawing of [['draw', 1], ['draw all']]) {
      assert.ok(ask(stage, [...FRONT_CAMERA, ...words, ...drawing]).strokes.length > 15, `${words}`);
      assert.match(stage.said, says);
    }
  }
  const {answers} = ask(stage.greenFlag(), ['camera', 0, 0, 0, 0, 0, 40, 'find', 1, '']);
  assert.ok(answers.length === 6 && answers.every(Number.isFinite));
  assert.ok(ask(stage, [...FRONT_CAMERA, 'draw', 1]).strokes.length > 15 && stage.said === '');
});

test('being placed on every frame does not slow a turn', async () => {
  const [free, placed] = await Promise.all([false, true].map(async places => {
    const stage = await open(hero);
    repeat(10, () => ask(stage, [...(places ? ['place', 1, 0, 0, 0, read(stage, 'facing'), 1] : []), 'move', 1, 1, 0]));
    return read(stage, 'facing');
  }));
  assertNear([placed], [free], 1);
});

test('a clip is decoded when it is first wanted', async () => {
  const starts = await Promise.all([1, 6].map(async count => {
    const stage = await open(makeAll(...repeat(count, i => wanderer(100, `dance${i}`, i + 1))).sprite);
    return ask(stage, ['draw', 1]).blocks;
  }));
  assert.ok(starts[1] < starts[0] + 130000, `${starts}`);
});

test('the creator sees only plainly named blocks and lists, and no ids clash', async () => {
  const [json, other] = await Promise.all([hero, flier].map(contents));
  const shown = Object.values(json.blocks).filter(block => block.topLevel && block.opcode === 'procedures_definition');
  assert.ok(shown.length > 20 && shown.every(block => json.blocks[block.inputs.custom_block[1]].mutation.proccode.startsWith('★')));
  const data = {...json.variables, ...json.lists};
  assert.deepEqual(Object.values(data).map(([name]) => name).filter(name => !name.startsWith('zz ')).sort(),
    ['character', 'character colours', 'character name', 'character outline', 'character shadow', 'clip name', 'joint name']);
  assert.ok(Object.keys(data).every(id => !(id in json.blocks || id in other.variables || id in other.lists)));
  const listed = name => Object.values(json.lists).find(list => list[0] === name)[1];
  assert.deepEqual(listed('clip name'), ['gait', 'run']);
  assert.ok(listed('joint name').includes('Head'));
});
