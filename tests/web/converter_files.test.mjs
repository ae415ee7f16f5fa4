// The converter page takes files in any form and order, and loses no work.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {strToU8, zipSync} from 'fflate';
import {strip} from '../read/draco.mjs';
import {launchBrowser} from '../support/browser.mjs';
import {file, folder, info, make, MANNEQUIN} from '../support/lope.mjs';
import {png} from '../support/textured.mjs';
import {alertThat, bytesOf, download, drag, drop, knight, open, sizeOf} from './converter.mjs';

const browser = await launchBrowser();
test.after(() => browser.close());

const clipFile = (name, clip) => file(name, fs.readFileSync(make('.glb', MANNEQUIN, '--clip', clip, '--figure', 'none')));
const listed = page => page.locator('#inputs li span').allTextContents();
const isListed = (page, name) => page.locator('#inputs li', {hasText: name}).waitFor();

test('OBJ frames come as a folder, as a zip, or one by one', async t => {
  const frames = Object.fromEntries([1, 2, 3, 10].map(i => [`f${i}.obj`, `v 0 0 0\nv 0 1 0\nv ${i / 10} 1.5 0\nl 1 2 3\n`]));
  const loose = folder(frames);
  const members = Object.entries(frames).map(([name, text]) => [`wave/${name}`, strToU8(text)]);
  const zip = file('Wave.ZIP', zipSync(Object.fromEntries([...members, ['__MACOSX/wave/._f1.obj', strToU8('x')]])));
  const page = await open(browser, t);
  for (const paths of [[loose], [zip], Object.keys(frames).map(name => path.join(loose, name))]) {
    await drop(page, ...paths);
    await page.locator('#inputs li').waitFor();
    assert.equal(info(await download(page, '.lope')).clips[0].frames, 4);
    await page.getByRole('button', {name: 'Start again'}).click();
    await page.getByRole('button', {name: 'Choose files'}).waitFor();
  }
  await drop(page, file('compressed.gltf', JSON.stringify(strip({}))));
  assert.ok(await bytesOf(page, '.lope') > 0);
});

test('a bad file gets a message with its name, and the mannequin stays', async t => {
  const page = await open(browser, t);
  await page.getByRole('button', {name: 'Try the mannequin'}).click();
  const bytes = await bytesOf(page);
  for (const [name, content, message] of [
    ['photo.png', 'x', /No character here uses photo.png/],
    ['notes.txt', 'x', /no character in notes.txt/],
    ['broken.zip', 'x', /broken.zip is damaged/],
    ['empty.fbx', '', /empty.fbx: is empty/],
    ['walk.fbx', '<!DOCTYPE html>', /walk.fbx: is a web page.*download/],
    ['maria.dae', '<?xml version="1.0"?><COLLADA/>', /maria.dae: .*FBX/],
  ]) {
    await drop(page, file(name, content));
    await alertThat(page, message);
  }
  assert.equal(await bytesOf(page), bytes);
  assert.equal((await listed(page))[0], 'mannequin');
});

test('choices outlast a file that is added or removed, and a good file outlasts a cut copy', async t => {
  const page = await open(browser, t), source = knight();
  const choices = () => page.locator('#gait:checked, #clips :checked').evaluateAll(boxes => boxes.map(box => box.value));
  await drop(page, source);
  await page.locator('#gait:checked').click();
  await page.getByRole('button', {name: 'None'}).click();
  for (const name of ['Bow', 'Stab']) await page.locator('#clips').getByLabel(name).check();
  const bytes = await bytesOf(page);

  await drop(page, file('bad.fbx', 'Kaydara FBX Binary  \0'));
  await alertThat(page, 'bad.fbx');
  assert.deepEqual(await choices(), ['Bow', 'Stab']);
  await page.getByRole('button', {name: 'Remove bad.fbx'}).click();
  await page.locator('#unread').waitFor({state: 'hidden'});
  await drop(page, file('knight.gltf', fs.readFileSync(source).subarray(0, 5000)));
  await alertThat(page, 'The earlier knight.gltf is kept');
  assert.deepEqual([await choices(), await bytesOf(page)], [['Bow', 'Stab'], bytes]);
});

test('a .bin and a texture may come before their .gltf', async t => {
  const page = await open(browser, t);
  await drop(page, file('flag.bin', Buffer.from(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0).buffer)));
  await alertThat(page, 'flag.bin');
  await drop(page, file('flag.png', png(4, 4, x => [60 * x, 0, 0, 255])));
  await alertThat(page, 'flag.png');
  await drop(page, file('flag.gltf', JSON.stringify({
    asset: {version: '2.0'}, scenes: [{nodes: [0]}], nodes: [{mesh: 0}],
    meshes: [{primitives: [{attributes: {POSITION: 0, TEXCOORD_0: 1}, material: 0}]}],
    accessors: ['VEC3', 'VEC2'].map(type => ({bufferView: 0, componentType: 5126, count: 3, type})),
    materials: [{pbrMetallicRoughness: {baseColorTexture: {index: 0}}}], textures: [{source: 0}], images: [{uri: 'flag.png'}],
    bufferViews: [{buffer: 0, byteLength: 36, byteStride: 12}], buffers: [{uri: 'flag.bin', byteLength: 36}],
  })));
  await sizeOf(page, '.lope').filter({hasText: 'bytes'}).waitFor();
  const {triangles, textured} = info(await download(page, '.lope'));
  assert.deepEqual([triangles, textured], [1, true]);
  assert.ok(await page.locator('#downloads [value=".sb3"]').isDisabled(), 'Scratch has no use for a still flag');
});

test('files that come in quick succession are all taken, and so is one dropped on the preview', async t => {
  const page = await open(browser, t);
  const [idle, walk, run] = ['idle', 'walk', 'run'].map(clip => clipFile(`<b>${clip}.glb`, clip));
  await drop(page, idle);
  await drop(page, file('bad.zip', 'x'), walk);
  await isListed(page, 'walk');
  await page.frameLocator('#preview iframe:last-child').locator('canvas').first().waitFor();
  const {x, y, width, height} = await page.locator('#preview').boundingBox(), middle = {x: x + width / 2, y: y + height / 2};
  await drag(page, ['dragEnter', 'dragOver'], middle, [run]);
  await page.locator('body.dragging').waitFor();
  await drag(page, ['dragEnter', 'dragOver', 'drop'], middle, [run]);
  await isListed(page, 'run');
  assert.deepEqual(await listed(page), ['<b>idle.glb', '<b>walk.glb', '<b>run.glb']);
  assert.equal(info(await download(page, '.lope')).gait.cycles.length, 2);
});

test('a download that is on its way arrives, though a choice changes', async t => {
  const page = await open(browser, t);
  await page.getByRole('button', {name: 'Try the mannequin'}).click();
  const saved = await download(page, '.lope', () => page.locator('#gait').uncheck());
  assert.equal(info(saved).gait.cycles.length, 2);
});

test('a worker that fails to load is not blamed on the files, and can be tried again', async t => {
  const page = await open(browser, t, {prepare: () => {
    const real = window.Worker;
    window.Worker = function () {
      window.Worker = real;
      return new real('data:text/javascript,throw Error("cut short")');
    };
  }});
  await drop(page, clipFile('walk.glb', 'walk'));
  await alertThat(page, 'The converter could not start');
  assert.ok(await page.locator('#unread').isHidden());
  await page.getByRole('button', {name: 'Try again'}).click();
  await page.locator('#error').waitFor({state: 'hidden'});
  assert.ok(await bytesOf(page) > 0);
});
