// GIFs, from their bytes to what Scratch's pen draws.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';

import {attempt, file, folder, make} from '../support/lope.mjs';
import {FPS, Stage, contents} from './stage.mjs';

const u16 = value => [value & 255, value >> 8];
const table = colours => Array.from({length: 256}, (_, i) => colours[i] ?? 0).flatMap(rgb => [rgb >> 16, rgb >> 8 & 255, rgb & 255]);
const grid = (width, height, pixel) => Array.from({length: height}, (_, y) => Array.from({length: width}, (_, x) => pixel(x, y)));

/** LZW that never grows past nine bits, because it clears its dictionary first. */
function imageData(indices) {
  const codes = [...indices.flatMap((index, i) => i % 200 ? [index] : [256, index]), 257];
  const bytes = new Uint8Array(Math.ceil(codes.length * 9 / 8));
  codes.forEach((code, i) => {
    bytes[i * 9 >> 3] |= code << i % 8;
    bytes[(i * 9 >> 3) + 1] |= code << i % 8 >> 8;
  });
  const blocks = Array.from({length: Math.ceil(bytes.length / 255)}, (_, i) => bytes.subarray(255 * i, 255 * i + 255));
  return [8, ...blocks.flatMap(block => [block.length, ...block]), 0];
}

function image({rows, left = 0, top = 0, delay = 10, disposal = 1, clear, palette, interlaced}) {
  const pass = y => [8, 4, 2, 1].findIndex(spacing => y % spacing === 0);
  const order = [...rows.keys()].sort((a, b) => interlaced ? pass(a) - pass(b) : 0);
  return [
    0x21, 0xF9, 4, disposal << 2 | clear !== undefined, ...u16(delay), clear ?? 0, 0,
    0x2C, ...[left, top, rows[0].length, rows.length].flatMap(u16), (palette ? 0x87 : 0) | (interlaced ? 0x40 : 0),
    ...palette ? table(palette) : [], ...imageData(order.flatMap(y => rows[y])),
  ];
}

const COLOURS = {'k': 0x000000, 'r': 0xFF0000, 'g': 0x00FF00, 'b': 0x0000FF, '.': null};
const indices = picture => picture.split(' ').map(row => [...row].map(letter => Object.keys(COLOURS).indexOf(letter)));
const colours = picture => picture.split(' ').map(row => [...row].map(letter => COLOURS[letter]));
const CLEAR = 4;

function gif(width, height, ...images) {
  const screen = [...Buffer.from('GIF89a'), ...u16(width), ...u16(height), 0xF7, 0, 0, ...table(Object.values(COLOURS))];
  return file('film.gif', Buffer.from([...screen, ...images.flatMap(image), 0x3B]));
}

const play = source => Stage.start(make('.sb3', source));

/** Checks the colour that the pen leaves on top at the middle of each pixel; null is the backdrop. */
function assertShows({strokes}, wanted) {
  const width = wanted[0].length, height = wanted.length, size = Math.floor(Math.min(480 / width, 360 / height));
  wanted.forEach((row, y) => {
    const middle = (height / 2 - y - 0.5) * size;
    const lines = strokes.filter(line => Math.abs(line.y0 - middle) <= line.size / 2);
    row.forEach((rgb, x) => {
      const at = (x + 0.5 - width / 2) * size, top = lines.findLast(line => line.x0 <= at + 0.5 && at - 0.5 <= line.x1);
      const drawn = top && parseInt(top.colour.slice(1), 16);
      const close = [16, 8, 0].every(shift => Math.abs((drawn >> shift & 255) - (rgb >> shift & 255)) <= 1);
      assert.ok(rgb === null ? !top : top && close, `pixel ${x}, ${y} is ${top?.colour}, not ${rgb?.toString(16)}`);
    });
  });
}

const drawings = (stage, frames) => stage.run(frames).map((frame, at) => ({...frame, at})).filter(frame => frame.erased);

test('transparency and each kind of disposal are honoured', async () => {
  const stage = await play(gif(4, 2,
    {rows: indices('rrk. r.rr'), clear: CLEAR},
    {rows: indices('g. .g'), left: 1, clear: CLEAR, disposal: 3},
    {rows: indices('bb'), left: 2, top: 1, disposal: 2},
    {rows: indices('g')}));
  const wanted = ['rrk. r.rr', 'rgk. r.gr', 'rrk. r.bb', 'grk. r...', 'rrk. r.rr'], drawn = drawings(stage, 15);
  wanted.forEach((picture, i) => assertShows(drawn[i], colours(picture)));
});

test('each frame shows for its delay, and no delay means a tenth of a second', async () => {
  const stage = await play(gif(1, 1, ...[50, 0, 20].map((delay, i) => ({rows: [[i]], delay}))));
  const times = drawings(stage, 1.5 * FPS).map(frame => frame.at / FPS);
  assert.equal(times.length, 6);
  [0, 0.5, 0.6, 0.8, 1.3, 1.4].forEach((time, i) => assert.ok(Math.abs(times[i] - time) < 1.1 / FPS, `${times}`));
});

test('a slow computer skips frames and stays in time', async () => {
  const stage = await play(gif(1, 1, ...[0, 1, 2, 3].map(index => ({rows: [[index]]}))));
  stage.step();
  assertShows(stage.step(4.25), colours('g'));
});

test('interlaced rows and local palettes, with more than 256 colours on show', async () => {
  const palettes = [0x010307, 0x0B0501].map(spread => Array.from({length: 256}, (_, i) => i * spread & 0xFFFFFF));
  const rows = grid(20, 15, (x, y) => (x + 20 * y) % 256);
  const stage = await play(gif(40, 15, {rows, palette: palettes[0], interlaced: true}, {rows, left: 20, palette: palettes[1]}));
  assertShows(drawings(stage, 5)[1], grid(40, 15, (x, y) => palettes[Math.floor(x / 20)][rows[y][x % 20]]));
});

test('a GIF twice the size of the stage fills it to the edges', async () => {
  const stripe = (x, y) => x >= 600 && y < 100 ? 1 : 3;
  const stage = await play(gif(960, 720, {rows: grid(960, 720, stripe)}));
  assertShows(stage.firstDrawing(), grid(480, 360, (x, y) => Object.values(COLOURS)[stripe(2 * x, 2 * y)]));
});

test('more detail than Scratch can draw is thinned, with a word', async () => {
  const out = path.join(folder(), 'noise.sb3');
  const {status, stderr} = attempt('make', gif(300, 200, {rows: grid(300, 200, (x, y) => (x * x + y) % 3)}), '-o', out);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /one pixel in 2 each way[^]*150 x 100.*project\.json \d+ bytes/);
  await contents(out);
});

test('a damaged GIF is refused in a line', () => {
  const whole = fs.readFileSync(gif(2, 1, {rows: indices('rg')}));
  for (const [bytes, cause] of [[whole.subarray(0, -4), /cut short/], [Buffer.from('GIF89a'), /cut short/], ['just some text', /not a GIF/]]) {
    const {status, stderr} = attempt('make', file('bad.gif', bytes), '-o', path.join(folder(), 'out.sb3'));
    assert.equal(status, 1);
    assert.match(stderr, cause);
    assert.match(stderr, /^.*bad\.gif.*\n$/);
  }
});
