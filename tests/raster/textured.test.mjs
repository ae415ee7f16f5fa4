// A textured character in the window, the pictures and the page.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {pathToFileURL} from 'node:url';
import {launchBrowser} from '../support/browser.mjs';
import {build, make} from '../support/lope.mjs';
import {needsX, onScreen, until} from '../support/screen.mjs';
import {bandedMannequin, bandsDown, MANY_BANDS} from '../support/textured.mjs';

const browser = await launchBrowser();
test.after(() => browser.close());
const source = bandedMannequin(), hero = make('.lope', source), MESH = ['--figure', 'mesh'];

/** The bands in what a page shows: its canvas, or the top of the first frame of a picture. */
async function bandsOn(page, picture) {
  const {width, pixels} = await page.evaluate(async url => {
    const shown = url ? await createImageBitmap(await (await fetch(url)).blob()) : document.querySelector('canvas');
    const {width} = shown, context = new OffscreenCanvas(width, 360).getContext('2d');
    context.drawImage(shown, 0, 0);
    const rgba = context.getImageData(0, 0, width, 360).data;
    return {width, pixels: JSON.stringify(Array.from({length: width * 360}, (_, i) => rgba[4 * i] << 16 | rgba[4 * i + 1] << 8 | rgba[4 * i + 2]))};
  }, picture && `data:image/${path.extname(picture).slice(1)};base64,${fs.readFileSync(picture).toString('base64')}`);
  return bandsDown(JSON.parse(pixels), width);
}

test('pictures show its image, unless --texture is none or too small for it', async () => {
  const page = await browser.newPage(), hasBands = async (...words) => await bandsOn(page, make(...words, ...MESH)) >= MANY_BANDS;
  assert.ok(await hasBands('.png', source, '--clip', 'walk'));
  assert.ok(await hasBands('.gif', source, '--clip', 'walk'));
  assert.ok(await hasBands('.gif', hero));
  assert.ok(!await hasBands('.png', source, '--clip', 'walk', '--texture', 'none'));
  assert.ok(!await hasBands('.png', hero, '--texture', 4));
});

test('its page shows its image', async () => {
  const page = await browser.newPage({viewport: {width: 480, height: 360}, offline: true});
  await page.goto(pathToFileURL(make('.html', hero, ...MESH)).href);
  await page.locator('#blend').getByText('idle', {exact: true}).waitFor();
  assert.ok(await bandsOn(page) >= MANY_BANDS);
});

test('the window shows its image', needsX, async t => {
  const {child, rows} = await onScreen(t, [960, 720], path.join(build, 'lope'), 'play', source, '--quiet');
  await until('bands', () => bandsDown(rows(0, 720), 960) >= MANY_BANDS || assert.equal(child.exitCode, null));
});
