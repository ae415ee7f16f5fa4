// The converter's main path, from a file: address to a game that runs in Scratch's VM.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {fileURLToPath} from 'node:url';
import {Stage} from '../scratch/stage.mjs';
import {launchBrowser, launchFirefox} from '../support/browser.mjs';
import {corpus, folder, info, make, MANNEQUIN, needsCorpus, STICK} from '../support/lope.mjs';
import {until} from '../support/screen.mjs';
import {needs} from '../support/tools.mjs';
import {address, bytesOf, download, drop, open} from './converter.mjs';

const browser = await launchBrowser();
test.after(() => browser.close());

async function assertWalksInScratch(page) {
  const walk = info(await download(page, '.lope')).gait.cycles[0].speed;
  const stage = (await Stage.open(await download(page, '.sb3'))).greenFlag();
  assert.ok(stage.firstDrawing().strokes.length >= 15);
  stage.key('ArrowUp');
  stage.run(60);
  const speed = Number(stage.variable('speed').value);
  assert.ok(Math.abs(speed / walk - 1) < 0.05, `${speed} m/s`);
}

async function assertWalksInPreview(page) {
  const shows = blend => page.frameLocator('#preview iframe:last-child').locator('#blend').getByText(blend, {exact: true}).waitFor();
  await shows('idle');
  await page.waitForFunction(() => document.activeElement.tagName === 'IFRAME');
  await page.keyboard.down('ArrowUp');
  await shows('walk');
  await page.keyboard.up('ArrowUp');
}

test('it is one file, small enough to pass round', () => {
  assert.ok(fs.statSync(fileURLToPath(address)).size <= 2_500_000);
});

test('by keyboard alone: the likeness is driven, copied, made smaller and saved', async t => {
  const page = await open(browser, t, {figure: null, permissions: ['clipboard-read', 'clipboard-write']});
  await page.getByRole('button', {name: 'Try the mannequin'}).press('Enter');
  await page.getByRole('status').getByText('Fitting a likeness').waitFor();
  const bytes = await bytesOf(page);
  await assertWalksInPreview(page);

  await page.getByRole('button', {name: 'Copy the string'}).press('Enter');
  await page.getByText('Copied the string.').waitFor();
  const string = path.join(folder(), 'hero.txt');
  make('.sb3', MANNEQUIN, '-o', string);
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), fs.readFileSync(string, 'utf8'));

  await page.getByLabel('Pen moves').fill('12');
  await page.getByLabel('Pen moves').press('Enter');
  assert.ok(await bytesOf(page) < bytes);
  await page.getByLabel('Likeness').press('ArrowRight');
  const stick = await bytesOf(page);
  await page.getByLabel('Error allowed').press('End');
  assert.ok(await bytesOf(page) < stick);
  await assertWalksInScratch(page);
});

test('a lone walk can be driven', async t => {
  const page = await open(browser, t);
  await drop(page, make('.glb', MANNEQUIN, '--clip', 'walk'));
  await page.getByLabel('Walk and run under control').click();
  await assertWalksInScratch(page);
});

test('three Mixamo downloads become a game', needsCorpus, async t => {
  const page = await open(browser, t);
  await drop(page, ...['idle_skin', 'walking', 'run'].map(name => corpus(`mixamo-timmy/${name}.fbx`)));
  assert.ok(await bytesOf(page) < 1500);
  await assertWalksInScratch(page);
});

test('Firefox takes a file, plays it and saves the same project', needs('firefox-esr'), async t => {
  const source = make('.glb', MANNEQUIN, '--no-gait'), downloads = folder(), firefox = await launchFirefox(downloads);
  t.after(() => firefox.close());
  const page = await firefox.newPage();
  page.setDefaultTimeout(90_000);
  await page.goto(address);
  await page.$eval('#stick', radio => radio.dispatchEvent(new Event('change', {bubbles: true})));
  await (await page.$('#pick-files')).uploadFile(source);
  const preview = await (await page.waitForSelector('#preview iframe')).contentFrame();
  await preview.waitForFunction(() => document.getElementById('blend')?.textContent === 'idle');
  await page.click('[value=".sb3"]');
  const saved = path.join(downloads, 'out.sb3'), expected = fs.readFileSync(make('.sb3', source, ...STICK));
  await until('the download', () => fs.statSync(saved, {throwIfNoEntry: false})?.size && fs.readdirSync(downloads).length === 1);
  assert.ok(fs.readFileSync(saved).equals(expected));
});
