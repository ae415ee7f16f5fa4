// GIFs, read back by a decoder that shares nothing with the encoder.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import {MANNEQUIN, folder, info, make, STICK} from '../support/lope.mjs';

function expand(bytes, rootBits, count) {
  const out = new Uint8Array(count), clear = 1 << rootBits;
  let table = [], size = rootBits + 1, last = null;
  for (let bit = 0, at = 0; at < count;) {
    const code = (bytes[bit >> 3] | bytes[(bit >> 3) + 1] << 8 | bytes[(bit >> 3) + 2] << 16) >> (bit & 7) & (1 << size) - 1;
    bit += size;
    if (code === clear) {
      [table, size, last] = [[], rootBits + 1, null];
      continue;
    }
    if (last) table.push([last[0], last[1] + 1]);
    const [from, length] = code < clear ? [at, 1] : table[code - clear - 2];
    for (let i = 0; i < length; i++) out[at + i] = code < clear ? code : out[from + i];
    last = [at, length];
    at += length;
    if (clear + 2 + table.length === 1 << size && size < 12) size++;
  }
  return out;
}

/** The GIF's `frames` as palette indices, its `seconds`, `size` in bytes and whether it `loops`. */
function makeGif(...words) {
  const bytes = fs.readFileSync(make('.gif', ...words)), width = bytes.readUInt16LE(6);
  assert.equal(bytes.toString('latin1', 0, 6), 'GIF89a');
  let at = 13 + (6 << (bytes[10] & 7)), seconds = 0, unchanged, loops = false;
  const blocks = () => {
    const parts = [];
    for (let size; (size = bytes[at++]); at += size) parts.push(bytes.subarray(at, at + size));
    return Buffer.concat(parts);
  };
  const frames = [], screen = new Uint8Array(width * bytes.readUInt16LE(8));
  while (bytes[at] !== 0x3B) {
    if (bytes[at++] === 0x21) {
      const kind = bytes[at++], data = blocks();
      if (kind === 0xF9) [seconds, unchanged] = [seconds + data.readUInt16LE(1) / 100, data[3]];
      loops ||= data.toString('latin1') === 'NETSCAPE2.0\x01\0\0';
      continue;
    }
    const [left, top, across, down] = [0, 2, 4, 6].map(offset => bytes.readUInt16LE(at + offset));
    const rootBits = bytes[(at += 10) - 1];
    expand(blocks(), rootBits, across * down).forEach((index, i) => {
      if (index !== unchanged) screen[(top + Math.floor(i / across)) * width + left + i % across] = index;
    });
    frames.push(screen.slice());
  }
  return {frames, seconds, loops, size: bytes.length};
}

const changed = (a, b) => a.reduce((count, index, i) => count + (index !== b[i]), 0);

test('a travelling walk loops at its own speed, with no seam', () => {
  const walk = info(MANNEQUIN).clips.find(clip => clip.name === 'walk');
  const {frames, seconds, loops, size} = makeGif(MANNEQUIN, ...STICK, '--clip', 'walk');
  assert.ok(loops);
  assert.ok(Math.abs(seconds - (walk.frames - 1) / walk.fps) <= 0.021, `${seconds} s`);
  const steps = frames.map((frame, i) => changed(frame, frames.at(i - 1)));
  assert.ok(Math.min(...steps) > 1000, 'every frame moves');
  assert.ok(steps[0] < 1.1 * Math.max(...steps.slice(1)), `${steps}`);
  assert.ok(size < 10_000 * frames.length, `${size} bytes`);
});

test('a gait stands, runs, and comes to a stand where the GIF can start again', () => {
  const {frames} = makeGif(MANNEQUIN, ...STICK);
  const running = changed(frames[120], frames[121]);
  assert.ok(running > 5000);
  assert.ok(changed(frames[0], frames[1]) < running / 10);
  assert.ok(changed(frames.at(-1), frames[0]) < running / 10);
});

test('the same input gives the same bytes', () => {
  const bytes = () => fs.readFileSync(make('.gif', MANNEQUIN, '--clip', 'run', '--figure', 'mesh'));
  assert.ok(bytes().equals(bytes()));
});

test('a still triangle makes a GIF that costs little more than one frame', () => {
  const triangle = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
  const still = count => makeGif(folder(Object.fromEntries(Array.from({length: count}, (_, i) => [`f${i}.obj`, triangle]))));
  const short = still(2), long = still(30);
  assert.ok(long.frames.length > 20);
  assert.ok(long.size < short.size + 100 * long.frames.length);
});
