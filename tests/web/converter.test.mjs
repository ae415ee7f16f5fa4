// The converter page in real Chromium, from dropping files to running the download in Scratch's VM.
import assert from 'node:assert/strict';
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {strToU8, zipSync} from 'fflate';
import {strip} from '../read/draco.mjs';
import {Stage} from '../scratch/stage.mjs';
import {wanderer} from '../scratch/strokes.mjs';
import {launchBrowser} from '../support/browser.mjs';
import {build, corpus, file, folder, info, make, MANNEQUIN, needsCorpus, root, STICK} from '../support/lope.mjs';

const server = spawn(process.execPath, [path.join(root, 'web/serve.mjs'), path.join(build, 'web'), '0']);
const [address] = /http\S+/.exec((await once(server.stdout, 'data'))[0]);
const browser = await launchBrowser();
test.after(async () => {
  server.kill();
  await browser.close();
});

/** Opens the page. The test fails on any script error, and on any request but a GET of the site. */
async function open(t, {figure = 'stick', ...options} = {}) {
  const page = await browser.newPage({viewport: {width: 900, height: 600}, ...options});
  page.setDefaultTimeout(60_000);
  const trouble = [];
  page.on('pageerror', error => trouble.push(error.message));
  page.on('request', request => {
    const isOurs = request.url().startsWith(address) || /^(blob|data|about):/.test(request.url());
    if (!isOurs || request.method() !== 'GET') trouble.push(request.url());
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(trouble, []);
  });
  await page.goto(address);
  // A likeness takes seconds to fit, so most tests start from another figure.
  if (figure) await page.evaluate(id => document.getElementsByName('figure').forEach(radio => (radio.defaultChecked = radio.id === id)), figure);
  return page;
}

/** Drags real files and folders onto the page, as the desktop would. */
async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', {type, x: 100, y: 30, data: {items: [], files, dragOperationsMask: 1}});
  }
}

async function stringBytes(page) {
  const shown = page.locator('#string-bytes', {hasText: /\d/});
  await shown.or(page.locator('#error:visible')).waitFor();
  assert.equal(await page.locator('#error').textContent(), '');
  return Number((await shown.textContent()).replaceAll(',', ''));
}

async function download(page, name) {
  const [saved] = await Promise.all([page.waitForEvent('download'), page.locator('#downloads').getByRole('button', {name}).press('Enter')]);
  const to = path.join(folder(), saved.suggestedFilename());
  await saved.saveAs(to);
  return to;
}

async function assertWalksInScratch(page) {
  const walk = info(await download(page, '.lope')).gait.cycles[0].speed;
  const project = await download(page, 'Scratch project');
  const stage = (await Stage.open(project)).greenFlag();
  assert.ok(stage.firstDrawing().strokes.length >= 15);
  stage.key('ArrowUp');
  stage.run(60);
  const speed = Number(stage.variable('speed').value);
  assert.ok(Math.abs(speed / walk - 1) < 0.05, `${speed} m/s`);
}

const frame = i => `v 0 0 0\nv 0 1 0\nv ${i / 10} 1.5 0\nl 1 2 3\n`;

test('Draco is fetched for a file that needs it, and for no other', async t => {
  const page = await open(t), fetched = [];
  page.on('request', request => fetched.push(request.url()));
  await drop(page, file('plain.gltf', JSON.stringify(strip())));
  await stringBytes(page);
  assert.doesNotMatch(fetched.join(), /draco/);
  await page.reload();
  await drop(page, file('compressed.gltf', JSON.stringify(strip({}))));
  assert.ok(await stringBytes(page) > 0);
  assert.match(fetched.join(), /draco/);
});

test('by keyboard alone: the mannequin is driven, made smaller, copied and saved', async t => {
  const page = await open(t, {figure: null, permissions: ['clipboard-read', 'clipboard-write']});
  for (let i = 0; i < 3; i++) await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await page.getByRole('status').getByText('Fitting a likeness').waitFor();
  const bytes = await stringBytes(page);
  const shows = blend => page.frameLocator('iframe').locator('#blend').getByText(blend, {exact: true}).waitFor();
  await shows('idle');
  await page.waitForFunction(() => document.activeElement.tagName === 'IFRAME');
  await page.keyboard.down('ArrowUp');
  await shows('walk');
  await page.keyboard.up('ArrowUp');

  await page.getByRole('button', {name: 'Copy the string'}).press('Enter');
  await page.getByText('Copied the string.').waitFor();
  const string = path.join(folder(), 'hero.txt');
  make('.sb3', MANNEQUIN, '-o', string);
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), fs.readFileSync(string, 'utf8'));

  await page.getByLabel('Likeness').press('ArrowRight');
  const stick = await stringBytes(page);
  assert.ok(stick < bytes);
  await page.getByRole('slider').press('End');
  assert.ok(await stringBytes(page) < stick);
  assert.match(await page.locator('#measured').textContent(), /^[\d.]+ mm$/);
  await assertWalksInScratch(page);
});

test('a dropped character gives each download, with the clips and figure chosen', async t => {
  const page = await open(t);
  await drop(page, file('<b>hero.glb', fs.readFileSync(make('.glb', MANNEQUIN, '--no-gait'))));
  await stringBytes(page);
  assert.equal(await page.locator('#inputs span').textContent(), '<b>hero.glb');
  await page.locator('#gait').uncheck();
  await page.locator('#clips').getByLabel('idle').uncheck();
  await page.getByLabel('Mesh').check();
  await stringBytes(page);
  const packed = await download(page, '.lope');
  assert.equal(fs.statSync(packed).size.toLocaleString('en'), await page.locator('#file-bytes').textContent());
  for (const saved of [packed, await download(page, '.glb')]) {
    const {clips, triangles} = info(saved);
    assert.deepEqual(clips.map(clip => clip.name), ['walk', 'run']);
    assert.ok(triangles > 100 && triangles <= 200);
  }
  assert.match(fs.readFileSync(await download(page, '.html'), 'utf8'), /<canvas/);
  await Stage.open(make('.sb3', MANNEQUIN, ...STICK), await download(page, '.sprite3'));
});

test('the string that is copied is the one that a project holds, where Scratch needs it changed', async t => {
  const source = file('fast.bvh', fs.readFileSync(wanderer(401), 'utf8').replace(/Time: .*/, `Time: ${1 / 120}`));
  const string = path.join(folder(), 'hero.txt');
  make('.sb3', source, '-o', string);
  assert.notEqual(fs.statSync(string).size, fs.statSync(make('.txt', source)).size);
  const page = await open(t);
  await drop(page, source);
  assert.equal(await stringBytes(page), fs.statSync(string).size);
});

test('OBJ frames come as a folder, as a zip, or one by one', async t => {
  const frames = Object.fromEntries([1, 2, 3, 10].map(i => [`f${i}.obj`, frame(i)]));
  const loose = folder(frames);
  const members = Object.entries(frames).map(([name, text]) => [`wave/${name}`, strToU8(text)]);
  const zip = file('Wave.ZIP', zipSync(Object.fromEntries([...members, ['__MACOSX/wave/._f1.obj', strToU8('x')]])));
  const page = await open(t);
  for (const paths of [[loose], [zip], Object.keys(frames).map(name => path.join(loose, name))]) {
    await drop(page, ...paths);
    await stringBytes(page);
    assert.equal(info(await download(page, '.lope')).clips[0].frames, 4);
    await page.getByRole('button', {name: 'Start again'}).click();
  }
});

test('a bad file gets a message that says what to do, and can be taken away', async t => {
  const page = await open(t);
  for (const [name, content, message] of [
    ['photo.png', 'x', /no character in that/],
    ['broken.zip', 'x', /broken.zip is damaged/],
    ['walk.fbx', '<!DOCTYPE html>', /^walk.fbx: is a web page.*download/],
    ['maria.dae', '<?xml version="1.0"?><COLLADA/>', /^maria.dae: .*native.*FBX/],
  ]) {
    await drop(page, file(name, content));
    await page.getByRole('alert').filter({hasText: message}).waitFor();
    if (await page.locator('#inputs li').count()) await page.getByRole('button', {name: `Remove ${name}`}).click();
  }
  await page.getByRole('button', {name: 'Choose files'}).waitFor();
});

test('the other files go on without a bad one, which is read again with the next drop', async t => {
  const positions = Buffer.from(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0).buffer);
  const page = await open(t);
  await drop(page, file('flag.gltf', JSON.stringify({
    asset: {version: '2.0'}, scenes: [{nodes: [0]}], nodes: [{mesh: 0}], meshes: [{primitives: [{attributes: {POSITION: 0}}]}],
    accessors: [{bufferView: 0, componentType: 5126, count: 3, type: 'VEC3'}],
    bufferViews: [{buffer: 0, byteLength: 36}], buffers: [{uri: 'flag.bin', byteLength: 36}],
  })));
  await page.getByRole('alert').filter({hasText: 'flag.bin'}).waitFor();
  await page.getByRole('button', {name: 'Choose files'}).waitFor();
  await drop(page, file('flag.bin', positions), file('maria.dae', '<?xml version="1.0"?><COLLADA/>'));
  await page.getByRole('alert').filter({hasText: 'no clip for Scratch'}).waitFor();
  assert.match(await page.locator('#unread').textContent(), /^maria.dae: .*glTF$/);
  assert.equal(info(await download(page, '.lope')).triangles, 1);
});

test('typed options reach the command, a refusal is in sight, and starting again forgets them', async t => {
  const page = await open(t);
  await page.getByRole('button', {name: 'Try the mannequin'}).click();
  const tight = await stringBytes(page);
  const type = async words => {
    await page.getByLabel('More options').fill(words);
    await page.getByLabel('More options').press('Tab');
  };
  await type('--codec delta --fps 10');
  assert.ok(await stringBytes(page) > 2 * tight);
  await type('--drop "top hat"');
  await page.getByRole('alert').filter({hasText: '"top hat"'}).waitFor();
  assert.ok((await page.getByRole('alert').boundingBox()).y >= 0);
  await page.getByRole('button', {name: 'Start again'}).click();
  await page.getByRole('button', {name: 'Try the mannequin'}).click();
  assert.equal(await stringBytes(page), tight);
});

test('a typed option overrules the control for the same thing', async t => {
  const page = await open(t);
  await drop(page, make('.glb', MANNEQUIN, '--clip', 'walk'));
  await stringBytes(page);
  assert.equal(await page.locator('#gait').isChecked(), false);
  await page.getByLabel('More options').fill('--walk walk --skip walk --faces 60 --size 2500');
  await page.getByLabel('More options').press('Enter');
  assert.ok(await stringBytes(page) <= 2500);
  const {gait, clips, triangles} = info(await download(page, '.lope'));
  assert.deepEqual([gait.cycles.length, clips.length], [1, 0]);
  assert.ok(triangles > 0 && triangles <= 60);
  assert.ok(await page.getByRole('slider').isDisabled());
});

test('a lone walk can be driven', async t => {
  const page = await open(t);
  await drop(page, make('.glb', MANNEQUIN, '--clip', 'walk'));
  await page.getByLabel('Walk and run under control').check();
  await stringBytes(page);
  await assertWalksInScratch(page);
});

test('on a phone nothing spills over the side, and the bytes stay in sight', async t => {
  const page = await open(t, {viewport: {width: 340, height: 700}, hasTouch: true});
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(await width(), 340);
  await page.getByRole('button', {name: 'Try the mannequin'}).tap();
  await stringBytes(page);
  assert.equal(await width(), 340);
  await page.getByLabel('More options').tap();
  assert.ok((await page.locator('#string-bytes').boundingBox()).y >= 0);
});

test('three Mixamo downloads become a game', needsCorpus, async t => {
  const page = await open(t);
  await drop(page, ...['idle_skin', 'walking', 'run'].map(name => corpus(`mixamo-timmy/${name}.fbx`)));
  assert.ok(await stringBytes(page) < 1500);
  await assertWalksInScratch(page);
});
