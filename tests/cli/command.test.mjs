// The command's contract: exit statuses, one-line errors, whole outputs, and its options.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {attempt, dump, file, folder, info, largestGap, lope, make, MANNEQUIN} from '../support/lope.mjs';

const WALK = [MANNEQUIN, '--clip', 'walk'];
const hips = frame => frame.find(joint => joint.name === 'Hips');
const near = (got, want, within) => assert.ok(Math.abs(got - want) <= within, `${got} is not within ${within} of ${want}`);

function assertRefused(status, pattern, ...words) {
  const result = attempt(...words);
  assert.match(result.stderr, /^lope: [^\n]+\n$/);
  assert.match(result.stderr, pattern);
  assert.equal(result.status, status, result.stderr);
  assert.equal(result.stdout, '');
}

const bvh = (joint, bend = 30) => `HIERARCHY
ROOT ${joint}
{ OFFSET 0 0 0
  CHANNELS 3 Zrotation Xrotation Yrotation
  End Site { OFFSET 0 1 0 } }
MOTION
Frames: 2
Frame Time: 0.5
0 0 0
${bend} 0 0
`;

test('help shows examples, and names every option that the manual does', () => {
  const help = lope('--help');
  assert.match(help, /Examples\n {2}lope make/);
  const manual = fs.readFileSync(new URL('../../docs/reference/command.md', import.meta.url), 'utf8');
  for (const [option] of manual.matchAll(/--(?!name)[a-z][a-z-]+/g)) assert.ok(help.includes(option), option);
  assert.equal(lope('make', '-h'), help);
  assert.match(lope('--version'), /^lope \d+\.\d+\.\d+\n$/);
});

test('a wrong call exits 2 and says what was wanted', () => {
  for (const [pattern, ...words] of [
    [/name a command/],
    [/"walk.fbx" is no command/, 'walk.fbx'],
    [/name an input/, 'info'],
    [/name an output/, 'make', MANNEQUIN],
    [/x.obj: an output ends in/, 'make', MANNEQUIN, '-o', 'x.obj'],
    [/no option --colour/, 'info', MANNEQUIN, '--colour=red'],
    [/--clip needs a value/, 'info', MANNEQUIN, '--clip', '--json'],
    [/--error wants a length .* not "2"/, 'info', MANNEQUIN, '--error', '2'],
    [/--keys wants a whole number/, 'info', MANNEQUIN, '--keys', '4.5'],
    [/--fps wants a number/, 'info', MANNEQUIN, '--fps', 'nan'],
    [/--error or --size/, 'info', MANNEQUIN, '--error', '1mm', '--size', '900'],
    [/holds no gait/, 'info', MANNEQUIN, '--codec', 'delta', '--gait'],
    [/--json goes with lope info/, 'dump', MANNEQUIN, '--json'],
    [/one of --joints/, 'dump', MANNEQUIN],
    [/--seconds goes with/, 'dump', MANNEQUIN, '--joints', '--speed', '1'],
  ]) assertRefused(2, pattern, ...words);
});

test('bad input exits 1, names the file and the cause, and leaves the outputs alone', () => {
  const out = file('hero.txt', 'precious');
  for (const [input, pattern] of [
    ['nowhere.fbx', /nowhere.fbx: no such file/],
    ['builtin:robot', /builtin:mannequin/],
    [file('empty.glb', ''), /empty.glb: is empty/],
    [file('lfs.fbx', 'version https://git-lfs.github.com/spec/v1\n'), /lfs.fbx: .*git lfs pull/],
    [file('page.FBX', '\uFEFF\n<!DOCTYPE html><html>'), /page.FBX: is a web page/],
    [file('pack.fbx', 'PK\x03\x04'), /zip archive/],
    [file('notes.txt', 'hello'), /not a lope string/],
    [file('cut.txt', fs.readFileSync(make('.txt', ...WALK, '--codec', 'delta')).subarray(0, 900)), /cut.txt: .*cut short/],
  ]) assertRefused(1, pattern, 'make', input, '-o', out);
  assertRefused(1, /no clip is called "fly"; choose from "idle", "walk", "run"/, 'make', MANNEQUIN, '--clip', 'fly', '-o', out);
  assertRefused(1, /"l" could be any of "idle", "walk"/, 'make', MANNEQUIN, '--clip', 'l', '-o', out);
  assertRefused(1, /folder .* does not exist/, 'make', ...WALK, '-o', out, '-o', 'nowhere/hero.sb3');
  assertRefused(1, /is an input too/, 'make', out, '-o', out);
  assert.equal(fs.readFileSync(out, 'utf8'), 'precious');
  assert.deepEqual(fs.readdirSync(path.dirname(out)), ['hero.txt']);
});

test('an output that leads to standard output is printed, and two outputs cannot be one file', () => {
  const link = path.join(folder(), 'out.txt'), expected = make('.txt', ...WALK);
  fs.symlinkSync('/dev/stdout', link);
  assert.equal(lope('make', ...WALK, '-o', link), fs.readFileSync(expected, 'utf8'));
  fs.linkSync(expected, `${expected}.lope`);
  assertRefused(1, /is the same file as the output/, 'make', ...WALK, '-o', expected, '-o', `${expected}.lope`);
});

test('one call makes every kind of output, with the same bytes each time', () => {
  const names = ['lope', 'txt', 'sb3', 'sprite3', 'h', 'glb', 'png'].map(extension => `hero.${extension}`);
  const [first, second] = [folder(), folder()].map(into => {
    lope('make', ...WALK, ...names.flatMap(name => ['-o', path.join(into, name)]));
    return names.map(name => fs.readFileSync(path.join(into, name)));
  });
  assert.ok(first.every(bytes => bytes.length > 500));
  assert.deepEqual(first, second);
});

test('the delta string has a BOM, millimetre steps, and the error that is reported', () => {
  const out = path.join(folder(), 'walk.txt');
  const {stderr} = attempt('make', ...WALK, '--codec', 'delta', '--error', '0.867mm', '-o', out);
  assert.match(fs.readFileSync(out, 'utf8'), /^\uFEFFdeltaA\(1000000\)/);
  const error = largestGap(dump(...WALK, '--figure', 'stick', '--vertices'), dump(out, '--vertices'));
  assert.ok(error <= 0.867e-3);
  near(Number(/error is ([\d.]+) mm/.exec(stderr)[1]), error * 1000, 0.002);
  assert.equal(info(make('.txt', MANNEQUIN, '--codec', 'delta')).clips.length, 3);
});

test('--size is met by either codec, and --error by a .lope file', () => {
  for (const [codec, size] of [['tight', 1200], ['delta', 4400]]) {
    const bytes = fs.statSync(make('.txt', ...WALK, '--codec', codec, '--size', size)).size;
    assert.ok(bytes <= size && bytes > 0.9 * size, `${codec}: ${bytes}`);
  }
  const packed = make('.lope', ...WALK, '--error', '3mm');
  assert.ok(largestGap(dump(...WALK, '--vertices'), dump(packed, '--vertices')) <= 0.003);
});

test('a packed input is passed on as it is, however its text was saved', () => {
  for (const codec of ['tight', 'delta']) {
    const text = fs.readFileSync(make('.txt', ...WALK, '--codec', codec), 'utf8');
    const wrapped = `\uFEFF${text.replace('\uFEFF', '').replace(/.{70}/g, '$&\r\n')}\r\n`;
    const again = make('.txt', file('wälk .TXT', Buffer.from(wrapped, 'utf16le')), '--codec', codec);
    assert.equal(fs.readFileSync(again, 'utf8'), text);
  }
});

test('clips are named after their files, numbered, and chosen', () => {
  const inputs = [file('Wave.bvh', bvh('arm')), file('wave.BVH', bvh('arm', 60)), file('pose.bvh', bvh('arm', 0))];
  const names = (...options) => info(make('.lope', ...inputs, ...options)).clips.map(clip => clip.name);
  assert.deepEqual(names(), ['Wave', 'wave 2']);
  assert.deepEqual(names('--clip', 'pos', '--clip', 'WAVE'), ['pose', 'Wave']);
  assert.deepEqual(names('--skip', '2'), ['Wave']);
  assert.match(lope('info', ...inputs), /"pose" does not move/);
});

test('names stay text in JSON and CSV', () => {
  const name = 'a,"b"<\\script>😀';
  const input = file(`${name}.bvh`, bvh(name));
  assert.equal(info(input).clips[0].name, name);
  assert.equal(dump(input, '--joints')[0][0].name, name);
});

test('any name is one field of CSV, and no formula', () => {
  const fields = {'a\rb': '"a\rb"', ' a': '" a"', 'a ': '"a "', 'a\tb': '"a\tb"', 'a;b': '"a;b"', 'a\u2028b': '"a\u2028b"',
    '=1+1': `"'=1+1"`, ' @a': `"' @a"`, 'a b-c': 'a b-c'};
  const nodes = Object.keys(fields).map((name, i, all) =>
    ({name, translation: [0, 0.1, 0], ...i + 1 < all.length && {children: [i + 1]}}));
  const gltf = {asset: {version: '2.0'}, scenes: [{nodes: [0]}], nodes, skins: [{joints: [...nodes.keys()]}]};
  const rows = lope('dump', file('names.gltf', JSON.stringify(gltf)), '--joints').trimEnd().split('\n').slice(1);
  assert.deepEqual(rows.map(row => row.split(',')[2]), Object.values(fields));
});

test('a gait is built when its clips are recognised and nothing says otherwise', () => {
  const facts = (...options) => info(make('.lope', MANNEQUIN, '--figure', 'stick', ...options));
  const summary = ({gait, clips}) => [gait?.cycles.map(cycle => cycle.name), clips.map(clip => clip.name)];
  assert.deepEqual(summary(facts()), [['walk', 'run'], []]);
  assert.deepEqual(summary(facts('--no-gait')), [undefined, ['idle', 'walk', 'run']]);
  assert.deepEqual(summary(facts('--clip', 'run')), [undefined, ['run']]);
  assert.deepEqual(summary(facts('--gait', '--clip', 'idle')), [['walk', 'run'], ['idle']]);
  assert.deepEqual(summary(facts('--walk', 'walk')), [['walk'], []]);
  assert.equal(info(MANNEQUIN, '--keys', 6).gait.keys, 13);
});

test('--height, --fps and --in-place change the clips', () => {
  const [plain, changed] = [info(...WALK), info(...WALK, '--height', '3.5', '--fps', '60')];
  near(changed.height, 3.5, 1e-5);
  near(changed.clips[0].travel[2], plain.clips[0].travel[2] * 3.5 / plain.height, 1e-4);
  assert.equal(changed.clips[0].frames, 2 * plain.clips[0].frames - 1);
  const frames = dump(...WALK, '--in-place', '--joints');
  assert.ok(largestGap([frames[0]], [frames.at(-1)]) < 1e-5);
});

test('a source with no real unit is scaled to 1.8 m, unless --height says keep', () => {
  const giant = file('giant.bvh', bvh('arm').replace('0 1 0', '0 170 0'));
  near(info(giant).height, 1.8, 1e-5);
  assert.match(info(giant).notes.join(), /no real unit/);
  near(info(giant, '--height', 'keep').height, 170, 1e-3);
});

test('dump plays a clip at its frames, at a rate, or at times held at the ends', () => {
  const frames = dump(...WALK, '--joints');
  assert.equal(frames.length, info(...WALK).clips[0].frames);
  assert.equal(dump(...WALK, '--joints', '--fps', 60).length, 2 * frames.length - 1);
  assert.ok(largestGap(dump(...WALK, '--joints', '--at', '-1,0.5,99'), [frames[0], frames[15], frames.at(-1)]) < 1e-6);
  assertRefused(1, /choose a clip with --clip/, 'dump', MANNEQUIN, '--joints');
});

test('dump drives the gait by a speed or a script, however the script was saved', () => {
  const hero = make('.lope', MANNEQUIN, '--figure', 'none');
  const frames = dump(hero, '--joints', '--speed', 2, '--seconds', 3);
  near(hips(frames.at(-1)).z - hips(frames[0]).z, 6, 0.1);

  const drive = text => ['dump', hero, '--joints', '--seconds', 3, '--drive', file('drive.txt', text)];
  const clean = lope(...drive('0 0 0\n0.51 1.5 0\n'));
  assert.equal(lope(...drive('\uFEFFseconds,x,z\r\n0,0,0\r\n\r\n0.51,1.5,0 # turn left')), clean);
  assert.ok(hips(dump(...drive('0.51 1.5 0').slice(1)).at(-1)).x > 2.5);
  assertRefused(1, /drive.txt: line 2 .*decimal commas/, ...drive('0 0 0\n0,5 1,5 0\n'));
  assertRefused(1, /line 2 goes back in time/, ...drive('1 0 0\n0 1 0\n'));
});

const events = (...words) => attempt(...words, '--report', 'json').stderr.trimEnd().split('\n').map(line => JSON.parse(line));

test('--report json gives progress, notes and outputs as data', () => {
  const out = path.join(folder(), 'a"b.lope');
  const report = events('make', ...WALK, '--error', '3mm', '-o', out);
  const percents = report.filter(({type}) => type === 'progress').map(({percent}) => percent);
  assert.ok(percents.length > 1);
  assert.deepEqual(percents, [...percents].sort((a, b) => a - b));
  assert.ok(report.some(({type, file, text}) => type === 'note' && file === MANNEQUIN && /m tall/.test(text)));
  const {max_error: error, ...output} = report.at(-1);
  assert.deepEqual(output, {type: 'output', file: out, bytes: fs.statSync(out).size});
  near(error, largestGap(dump(...WALK, '--vertices'), dump(out, '--vertices')), 1e-5);
});

test('--report json gives an error its kind and its file', () => {
  const [cut, page] = [file('cut.bvh', bvh('arm').slice(0, 40)), file('page.fbx', '<html>')];
  for (const [kind, name, ...words] of [
    ['usage', null, '--colour', MANNEQUIN],
    ['file', 'nowhere.fbx', 'nowhere.fbx'],
    ['damaged', cut, MANNEQUIN, cut],
    ['unsupported', page, page],
    ['mismatch', MANNEQUIN, MANNEQUIN, '--clip', 'fly'],
  ]) {
    const report = events('info', ...words);
    assert.deepEqual(report.map(event => [event.type, event.kind, event.file]), [['error', kind, name]]);
  }
});

test('--max-faces lowers the faces of each output, and raises none', () => {
  const faces = (extension, most) => info(make(extension, ...WALK, '--figure', 'mesh', '--max-faces', most)).triangles;
  const inScratch = most => {
    const string = path.join(folder(), 'a.txt');
    lope('make', ...WALK, '--figure', 'mesh', '--max-faces', most, '-o', string, '-o', `${string}.sb3`);
    return info(string).triangles;
  };
  near(faces('.lope', 400), 390, 10);
  near(inScratch(400), 190, 10);
  near(inScratch(100), 90, 10);
});
