// Small textured models, and a look inside the .glb files that are made of them.
import assert from 'node:assert/strict';
import fs from 'node:fs';

import validator from 'gltf-validator';
import {zlibSync} from 'fflate';

import {MANNEQUIN, file, make} from './lope.mjs';

function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = crc >>> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
  }
  return ~crc >>> 0;
}

/** A PNG whose pixels are `[r, g, b, a]`, by a function of x and y. */
export function png(width, height, pixel) {
  const word = number => Buffer.from([24, 16, 8, 0].map(shift => number >>> shift & 255));
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const stride = 1 + 4 * width, rows = new Uint8Array(stride * height);
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) rows.set(pixel(x, y), y * stride + 1 + 4 * x);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1A\n', 'latin1'),
    chunk('IHDR', Buffer.concat([word(width), word(height), Buffer.from([8, 6, 0, 0, 0])])),
    chunk('IDAT', zlibSync(rows)),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** An OBJ's text: an upright tube of radius 1, with the material `skin` of a.mtl once round it. */
export function tube(sides, rings) {
  const lines = ['mtllib a.mtl', 'usemtl skin'];
  for (let ring = 0; ring <= rings; ring++) {
    for (let side = 0; side <= sides; side++) {
      const angle = 2 * Math.PI * side / sides, out = `${Math.sin(angle)} 0 ${Math.cos(angle)}`;
      lines.push(`vt ${side / sides} ${ring / rings}`);
      if (side < sides) lines.push(`v ${Math.sin(angle)} ${2 * ring / rings} ${Math.cos(angle)}`, `vn ${out}`);
    }
  }
  const corner = (side, ring) => {
    const vertex = 1 + ring * sides + side % sides;
    return `${vertex}/${1 + ring * (sides + 1) + side}/${vertex}`;
  };
  for (let ring = 0; ring < rings; ring++) {
    for (let side = 0; side < sides; side++)
      lines.push(`f ${corner(side, ring)} ${corner(side + 1, ring)} ${corner(side + 1, ring + 1)} ${corner(side, ring + 1)}`);
  }
  return lines.join('\n');
}

/** The mannequin and its clips as glTF, in bands of magenta and green that are narrower than its faces. */
export function bandedMannequin() {
  const bytes = fs.readFileSync(make('.glb', MANNEQUIN, '--no-gait')), length = bytes.readUInt32LE(12);
  const json = JSON.parse(bytes.subarray(20, 20 + length).toString());
  const {primitives} = json.meshes[0], {bufferView, count} = json.accessors[primitives[0].attributes.POSITION];
  // Its UVs are the x and y of its positions, so there are a few bands to a metre.
  const uvs = json.accessors.push({bufferView, count, componentType: 5126, type: 'VEC2'}) - 1;
  json.bufferViews[bufferView].byteStride = 12;
  for (const primitive of primitives)
    Object.assign(primitive, {material: 0, attributes: {...primitive.attributes, COLOR_0: undefined, TEXCOORD_0: uvs}});
  const bands = png(64, 64, (_, y) => y & 4 ? [255, 0, 255, 255] : [0, 255, 0, 255]);
  Object.assign(json, {
    buffers: [{...json.buffers[0], uri: `data:application/octet-stream;base64,${bytes.subarray(28 + length).toString('base64')}`}],
    images: [{uri: `data:image/png;base64,${bands.toString('base64')}`}],
    textures: [{source: 0}],
    materials: [{pbrMetallicRoughness: {baseColorTexture: {index: 0}}}],
  });
  return file('banded.gltf', JSON.stringify(json));
}

/** The band that a pixel of 0xRRGGBB is from: 1 for magenta, -1 for green, and 0 for neither. */
export function bandOf(pixel) {
  const red = pixel >> 16 & 255, green = pixel >> 8 & 255, blue = pixel & 255;
  return Number(Math.min(red, blue) > 2 * green + 40) - Number(green > 2 * Math.max(red, blue) + 40);
}

/** The most times that any column of a picture goes from one band to the other. */
export function bandsDown(pixels, width) {
  const last = new Int8Array(width), changes = new Int32Array(width);
  pixels.forEach((pixel, i) => {
    const band = bandOf(pixel), x = i % width;
    if (band * last[x] < 0) changes[x]++;
    if (band) last[x] = band;
  });
  return Math.max(...changes);
}
/** More than its flat colours make. */
export const MANY_BANDS = 16;

/** Makes a .glb, which must be valid. Gives its `json`, its `images`, and each corner's attributes. */
export async function makeGlb(...words) {
  const bytes = fs.readFileSync(make('.glb', ...words));
  const {issues} = await validator.validateBytes(new Uint8Array(bytes));
  assert.deepEqual(issues.messages.filter(message => message.severity < 2), []);
  const length = bytes.readUInt32LE(12), json = JSON.parse(bytes.subarray(20, 20 + length).toString());
  const view = index => bytes.subarray(28 + length + json.bufferViews[index].byteOffset).subarray(0, json.bufferViews[index].byteLength);
  const elements = index => {
    const {bufferView, componentType, count} = json.accessors[index];
    const numbers = new {5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array}[componentType](new Uint8Array(view(bufferView)).buffer);
    const width = numbers.length / count;
    return Array.from({length: count}, (_, i) => [...numbers.subarray(i * width, (i + 1) * width)]);
  };
  const corners = json.meshes[0].primitives.flatMap(({attributes, indices}) => {
    const lists = Object.entries(attributes).map(([name, index]) => ({name, values: elements(index)}));
    return elements(indices).map(([vertex]) => Object.fromEntries(lists.map(({name, values}) => [name, values[vertex]])));
  });
  return {json, corners, images: (json.images ?? []).map(image => view(image.bufferView))};
}
