// Small textured models, and a look inside the .glb files that are made of them.
import assert from 'node:assert/strict';
import fs from 'node:fs';

import validator from 'gltf-validator';
import {zlibSync} from 'fflate';

import {make} from './lope.mjs';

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
