// A character's own page, in real Chromium.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {pathToFileURL} from 'node:url';
import {launchBrowser} from '../support/browser.mjs';
import {MANNEQUIN, file, folder, lope, make, STICK} from '../support/lope.mjs';

const browser = await launchBrowser();
test.after(() => browser.close());
const hero = make('.html', MANNEQUIN, ...STICK);

/** Opens a file offline, and fails the test on any error or request. */
async function open(t, html, options = {}) {
  const page = await browser.newPage({viewport: {width: 480, height: 360}, offline: true, ...options});
  const trouble = [];
  page.on('pageerror', error => trouble.push(error.message));
  page.on('request', request => /^(file|data|about):/.test(request.url()) || trouble.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(trouble, []);
  });
  await page.goto(pathToFileURL(html).href);
  return page;
}

const shows = (page, blend) => page.locator('#blend').getByText(blend, {exact: true}).waitFor();
const picture = page => page.evaluate(async () => {
  await new Promise(requestAnimationFrame);
  return document.querySelector('canvas').toDataURL();
});

test('with a stick figure it is at most 64,000 bytes', () => {
  assert.ok(fs.statSync(hero).size <= 64_000, `${fs.statSync(hero).size} bytes`);
});

test('keys make it walk, run and stop', async t => {
  const page = await open(t, hero);
  await shows(page, 'idle');
  const standing = await picture(page);
  await page.keyboard.down('ArrowUp');
  await shows(page, 'walk');
  assert.notEqual(await picture(page), standing);
  await page.keyboard.down('Shift');
  await shows(page, 'run');
  await page.keyboard.up('ArrowUp');
  await shows(page, 'idle');
});

test('a drag orbits, and the button shows the skeleton', async t => {
  const page = await open(t, hero);
  await shows(page, 'idle');
  const pictures = [await picture(page)];
  assert.equal(await picture(page), pictures[0]);
  await page.locator('canvas').dragTo(page.locator('canvas'), {targetPosition: {x: 340, y: 180}});
  pictures.push(await picture(page));
  await page.getByRole('button', {name: 'Skeleton'}).click();
  pictures.push(await picture(page));
  assert.equal(new Set(pictures).size, 3);
});

test('a finger on the stick drives it on a phone', async t => {
  const page = await open(t, hero, {viewport: {width: 320, height: 560}, hasTouch: true, isMobile: true});
  await shows(page, 'idle');
  const {x, y, width} = await page.locator('#stick').boundingBox();
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => screen.send('Input.dispatchTouchEvent', {type, touchPoints});
  await touch('touchStart', {x: x + width / 2, y: y + width / 2});
  await touch('touchMove', {x: x + 2 * width, y});
  await shows(page, 'run');
  await touch('touchEnd');
  await shows(page, 'idle');
});

test('a gamepad drives it', async t => {
  const page = await open(t, hero);
  await page.evaluate(() => { navigator.getGamepads = () => [null, {axes: [0, -1, 0, 0], buttons: []}]; });
  await shows(page, 'run');
});

test('it fills a sandboxed frame of any size, even after being hidden', async t => {
  const source = fs.readFileSync(hero, 'utf8').replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  const page = await open(t, file('outer.html', `<iframe sandbox="allow-scripts" style="display: none" srcdoc="${source}"></iframe>`));
  for (const [width, height] of [[150, 300], [420, 120]]) {
    await page.locator('iframe').evaluate((frame, size) => { frame.style = size; }, `width: ${width}px; height: ${height}px`);
    await page.frameLocator('iframe').locator(`canvas[width="${width}"][height="${height}"]`).waitFor();
  }
});

test('without a gait it switches clips, and names stay text', async t => {
  const name = '<b>"&amp;{{script}}é歩', triangle = y => `v 0 0 0\nv 1 0 0\nv 0 ${y} 0\nf 1 2 3\n`;
  const frames = folder(Object.fromEntries(['first', name].flatMap(clip => [1, 2].map(y => [`${clip}/f${y}.obj`, triangle(y)]))));
  const html = path.join(frames, `${name}.html`);
  lope('make', path.join(frames, 'first'), path.join(frames, name), '-o', html);
  const page = await open(t, html);
  await shows(page, 'first');
  await page.keyboard.press('ArrowRight');
  await shows(page, name);
  assert.equal(await page.title(), name);
  assert.deepEqual(await page.locator('option').allTextContents(), ['first', name]);
  assert.equal(await page.locator('b').count(), 0);
});

test('a damaged page says so', async t => {
  const page = await open(t, file('cut.html', fs.readFileSync(hero, 'utf8').replace(/(id="character">.{40}).{40}/, '$1')));
  await page.getByRole('alert').getByText('cannot be played').waitFor();
});
