// The OpenGL example, drawn by Mesa on an X server of the test's own.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import path from 'node:path';
import {text} from 'node:stream/consumers';
import test from 'node:test';
import {MANNEQUIN, STICK, build, make} from '../support/lope.mjs';
import {onScreen, until} from '../support/screen.mjs';
import {bandOf, bandedMannequin, bandsDown, MANY_BANDS} from '../support/textured.mjs';
import {needs} from '../support/tools.mjs';

const WIDTH = 800, HEIGHT = 600, example = path.join(build, 'examples/opengl');

test('a textured character is lit, and walks, crouches and jumps by the keys', needs(example, 'Xvfb', 'xdotool'), async t => {
  const {child, exit, send, rows} = await onScreen(t, [WIDTH, HEIGHT], example, make('.lope', bandedMannequin()));
  const printed = text(child.stdout);
  await until('bands', () => bandsDown(rows(0, HEIGHT), WIDTH) >= MANY_BANDS || assert.equal(child.exitCode, null));
  const greens = rows(0, HEIGHT).filter(pixel => (pixel & 0xFF00FF) === 0).map(pixel => pixel >> 8 & 255).sort();
  assert.ok(greens.at(-greens.length / 10) > 1.2 * greens.at(greens.length / 10), 'it has a lit side and a shaded one');

  const headRow = () => Math.floor(rows(0, HEIGHT).findIndex(bandOf) / WIDTH), standing = headRow();
  send('mousemove', 100, 100, 'keydown', 'c');
  await until('a crouch', () => headRow() > standing + 30); // the walker's matrix stays as it is, so this is skinning
  send('keyup', 'c');
  await until('standing', () => headRow() < standing + 10);
  await until('a jump', () => send('key', 'space') && headRow() >= 0 && headRow() < standing - 30);

  send('keydown', 'd');
  const feetApart = () => {
    const columns = [...rows(420, 480)].flatMap((pixel, i) => (bandOf(pixel) ? [i % WIDTH] : []));
    return Math.max(...columns) - Math.min(...columns);
  };
  await until('a stride', () => feetApart() > 110);
  send('key', 'Escape');
  assert.deepEqual(await exit, [0, null]);
  const [x, z] = (await printed).match(/-?[\d.]+/g).map(Number);
  assert.ok(x > 0.1 && Math.abs(z) < x, await printed);
});

test('it says what a file lacks', needs(example), () => {
  const complaint = (...words) => spawnSync(example, [make('.lope', MANNEQUIN, ...STICK, ...words)], {encoding: 'utf8'}).stderr;
  assert.match(complaint(), /no mesh/);
  assert.match(complaint('--clip', 'walk'), /no gait/);
});
