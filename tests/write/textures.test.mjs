// Textures from a source to each kind of output.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {test} from 'node:test';

import {attempt, corpus, folder, info, make, needsCorpus} from '../support/lope.mjs';
import {makeGlb, png, tube} from '../support/textured.mjs';

const speckled = (x, y) => [x * x % 251, (x * y + 7 * y * y) % 241, (x + y) * 5 % 256, 255];
const SKIN = png(64, 32, speckled), BUMPS = png(4, 4, () => [128, 128, 255, 255]);
const model = (material, files = {}, obj = tube(8, 2)) =>
  `${folder({'a.obj': obj, 'a.mtl': `newmtl skin\n${material}`, 'skin.png': SKIN, 'bumps.png': BUMPS, ...files})}/a.obj`;
const widthOf = image => (image[0] === 0x89 ? image.readUInt32BE(16) : image.readUInt16BE(image.indexOf('ffc0', 0, 'hex') + 7));
const gap = (a, b) => Math.hypot(...a.map((value, i) => value - b[i]));

/** Every corner has the tube's own UV for its place, and no face runs back across the seam. */
function assertWrapsOnce(corners, within) {
  for (const [i, {POSITION: [x, y, z], TEXCOORD_0: [u, v]}] of corners.entries()) {
    const turns = u - Math.atan2(x, z) / (2 * Math.PI);
    assert.ok(Math.abs(turns - Math.round(turns)) < within && Math.abs(1 - y / 2 - v) < within, `${u}, ${v} at ${x}, ${y}, ${z}`);
    assert.ok(Math.abs(u - corners[i - i % 3].TEXCOORD_0[0]) <= 0.5);
  }
}

test('a .glb has the source\'s own images, with UVs, normals and tangents', async () => {
  const {json, images, corners} = await makeGlb(model('map_Kd -clamp on skin.png\nnorm bumps.png\nd 0.5\nKe 1 0 0'));
  assert.deepEqual(images, [SKIN, BUMPS]);
  const [{name, alphaMode, emissiveFactor, normalTexture, pbrMetallicRoughness: base}] = json.materials;
  assert.deepEqual([name, alphaMode, emissiveFactor, base.baseColorFactor], ['skin', 'BLEND', [1, 0, 0], [1, 1, 1, 0.5]]);
  assert.deepEqual([base.baseColorTexture, normalTexture].map(({index}) => json.textures[index].source), [0, 1]);
  assert.equal(json.samplers[0].wrapS, 33071);
  assertWrapsOnce(corners, 1e-5);
  for (const {POSITION: [x, , z], NORMAL, TANGENT, COLOR_0} of corners)
    assert.ok(gap(NORMAL, [x, 0, z]) < 1e-5 && gap(TANGENT, [z, 0, -x, 1]) < 1e-4 && !COLOR_0);
});

test('an edge is as hard as the source has it', async () => {
  const obj = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvn 0 0 1\nvn 1 0 0\nf 1//1 2//1 3//1\nf 1//2 3//2 4//2';
  const {corners} = await makeGlb(model('', {}, obj));
  assert.deepEqual(corners.map(corner => corner.NORMAL.join('')), ['001', '001', '001', '100', '100', '100']);
});

test('--texture gives a side, the source\'s bytes, or flat colours', async () => {
  const source = model('map_Kd skin.png');
  const [small] = (await makeGlb(source, '--texture', 16)).images;
  assert.ok(widthOf(small) === 16 && small.length < SKIN.length);
  assert.deepEqual((await makeGlb(source, '--texture', 'keep')).images, [SKIN]);
  const {images, corners} = await makeGlb(source, '--texture', 'none');
  assert.ok(!images.length && corners.every(corner => corner.COLOR_0 && !corner.TEXCOORD_0));
  const {status, stderr} = attempt('info', source, '--texture', 'big');
  assert.equal(status, 2);
  assert.match(stderr, /keep or none/);
});

test('a TGA becomes a PNG, and an opacity map its alpha', async () => {
  const tga = Buffer.from([0, 0, 2, ...Array(9).fill(0), 1, 0, 1, 0, 24, 0, 0, 0, 255]);
  const holes = png(2, 1, x => [255 * x, 255 * x, 255 * x, 255]);
  const {json, images} = await makeGlb(model('map_Kd red.tga\nmap_d holes.png', {'red.tga': tga, 'holes.png': holes}));
  const RGBA = 6;
  assert.deepEqual([images.length, widthOf(images[0]), images[0][25], json.materials[0].alphaMode], [1, 2, RGBA, 'MASK']);
});

test('an image that is missing, damaged or vast is named, and costs only itself', async () => {
  const vast = Buffer.from(SKIN);
  vast.writeUInt32BE(100000, 16);
  const files = {'cut.png': SKIN.subarray(0, 200), 'vast.png': vast};
  for (const [name, cause] of [['gone.png', 'not in'], ['cut.png', 'damaged'], ['vast.png', '100000 x 32 is too large']]) {
    const source = model(`Kd 1 0 0\nmap_Kd ${name}`, files);
    assert.match(attempt('make', source, '-o', `${folder()}/a.glb`).stderr, new RegExp(`${name}: .*${cause}`));
    const {json, images} = await makeGlb(source);
    assert.deepEqual([images, json.materials[0].pbrMetallicRoughness.baseColorFactor], [[], [1, 0, 0, 1]]);
  }
});

test('eyelashes stay with their image, and go without it', async () => {
  const obj = 'mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1 3 2\nusemtl skin\nf 1/1 2/2 3/3';
  const source = model('map_Kd lash.png\nmap_d lash.png', {'lash.png': png(6, 1, x => [0, 0, 0, x === 3 ? 255 : 0])}, obj);
  assert.equal((await makeGlb(source)).corners.length, 6);
  assert.equal((await makeGlb(source, '--texture', 'none')).corners.length, 3);
  assert.equal(info(make('.txt', source, '--figure', 'mesh')).triangles, 1);
});

test('--drop takes a material\'s images with it, and rescaling leaves the others', async () => {
  const obj = `${tube(8, 2)}\nusemtl hat\nf 1/1 2/2 3/3`;
  const {images, corners} = await makeGlb(model('map_Kd skin.png\nnewmtl hat\nmap_Kd bumps.png', {}, obj), '--drop', 'hat', '--height', 2);
  assert.deepEqual(images, [SKIN]);
  assertWrapsOnce(corners, 1e-5);
});

test('--faces keeps UVs and their seam', async () => {
  const {images, corners} = await makeGlb(model('map_Kd skin.png', {}, tube(32, 8)), '--faces', 60);
  assert.ok(images.length === 1 && corners.length <= 180);
  assertWrapsOnce(corners, 0.03);
});

test('a string is the same with textures as without', () => {
  const strings = [[], ['--texture', 'none']].map(words => fs.readFileSync(make('.txt', model('map_Kd skin.png'), '--figure', 'mesh', ...words)));
  assert.deepEqual(strings[0], strings[1]);
});

test('a real character keeps its image under another body\'s clip', needsCorpus, async () => {
  const knight = corpus('kaykit/knight.glb');
  const {images} = await makeGlb(knight, corpus('mixamo-clips/walking_forward.fbx'), '--clip', 'walking_forward');
  assert.ok(images.length === 1 && fs.readFileSync(knight).includes(images[0]));
});
