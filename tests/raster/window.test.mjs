// lope play, on an X server of the test's own and with real key presses.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import path from 'node:path';
import test from 'node:test';
import {MANNEQUIN, build} from '../support/lope.mjs';
import {bare, needsX, onScreen, until} from '../support/screen.mjs';

const WIDTH = 960, HEIGHT = 720, ACCENT = 0xE4572E;
const command = path.join(build, 'lope');

/** Opens the window so that it covers a new screen, and gives ways to work it and to look at it. */
async function play(t, ...words) {
  const {child, exit, send, rows} = await onScreen(t, [WIDTH, HEIGHT], command, 'play', ...words, '--quiet');
  const accented = (top, bottom) => rows(top, bottom).filter(pixel => (pixel & 0xFFFFFF) === ACCENT).length;
  await until('a picture', () => accented(0, HEIGHT) > 0 || assert.equal(child.exitCode, null));
  send('mousemove', 400, 300);
  /** Does something, and waits for these rows to change. */
  const changes = async (top, bottom, ...what) => {
    const before = rows(top, bottom);
    send(...what);
    await until(`a change after ${what}`, () => rows(top, bottom).some((pixel, i) => pixel !== before[i]));
  };
  // The gauge's bar is 424 pixels long, and is filled from the idle up to the blend.
  const blend = () => Math.round(Math.abs(accented(680, 681) - 10) / 424 * 4) / 2;
  return {send, changes, accented, blend, exit};
}

test('keys walk, jog, run and stop, and Escape quits', needsX, async t => {
  const {send, blend, exit} = await play(t, MANNEQUIN, '--figure', 'stick');
  assert.equal(blend(), 0);
  for (const [action, key, wanted] of [['keydown', 'w', 1], ['key', '2', 1.5], ['keydown', 'shift', 2], ['keyup', 'w', 0], ['keydown', 'Left', 2]]) {
    send(action, key);
    await until(`blend ${wanted} after ${key}`, () => blend() === wanted);
  }
  send('key', 'Escape');
  assert.deepEqual(await exit, [0, null]);
});

test('the mouse pans and orbits, and keys switch figure, outline, skeleton and method', needsX, async t => {
  const {send, changes, accented} = await play(t, MANNEQUIN, '--figure', 'stick');
  await changes(20, 300, 'key', 'Return'); // or its breathing would change the picture too
  await changes(400, 600, 'mousedown', 3, 'mousemove', 420, 300, 'mouseup', 3);
  await changes(400, 600, 'mousedown', 1, 'mousemove', 500, 300, 'mouseup', 1);
  await changes(400, 600, 'key', 'f');
  await changes(400, 600, 'key', 'o');
  send('key', 'k');
  await until('joints', () => accented(300, 600) > 100);
  const lit = accented(160, 190);
  send('key', 'p');
  await until('"plain" lit', () => accented(160, 190) > lit);
});

test('E brings the ball to reach for', needsX, async t => {
  const {send, accented} = await play(t, MANNEQUIN, '--figure', 'stick');
  const before = accented(100, 500);
  send('keydown', 'e');
  await until('the ball', () => accented(100, 500) > before + 300);
});

test('without a gait, N shows the next clip', needsX, async t => {
  const {changes} = await play(t, MANNEQUIN, '--no-gait', '--figure', 'stick');
  await changes(20, 50, 'key', 'n');
});

test('with no display it says so in one line, and suggests a GIF', {skip: process.platform !== 'linux'}, () => {
  const {status, stderr} = spawnSync(command, ['play', MANNEQUIN], {env: bare, encoding: 'utf8'});
  assert.equal(status, 1);
  assert.match(stderr, /^[^\n]*no display[^\n]*\.gif\n$/);
});
