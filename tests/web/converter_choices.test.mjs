// Each choice on the converter page reaches the downloads, which say truly what they are.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {Stage} from '../scratch/stage.mjs';
import {wanderer} from '../scratch/strokes.mjs';
import {launchBrowser} from '../support/browser.mjs';
import {attempt, file, folder, info, make, MANNEQUIN} from '../support/lope.mjs';
import {alertThat, bytesOf, download, drop, knight, open, sizeOf} from './converter.mjs';

const browser = await launchBrowser();
test.after(() => browser.close());

async function type(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.getByLabel(label).press('Tab');
}

test('clips are found and ticked, parts dropped and textures left out, with nothing typed', async t => {
  const page = await open(browser, t), source = knight();
  const ticked = id => page.locator(`#${id} :checked`).evaluateAll(boxes => boxes.map(box => box.value));
  await drop(page, source);
  await page.locator('#gait:checked').click();
  assert.deepEqual(await ticked('clips'), ['walk', 'run']);
  await page.getByRole('button', {name: 'None'}).click();
  await alertThat(page, 'Tick a clip');
  await page.getByLabel('Find a clip').fill('wav');
  await page.getByRole('button', {name: 'All', exact: true}).click();
  assert.equal((await ticked('parts')).filter(name => name.startsWith('Sword')).length, 1, 'a hand holds one');
  await page.locator('#parts').getByLabel('Sword long').check();
  await page.locator('#parts').getByLabel('Sword', {exact: true}).uncheck();
  await type(page, 'Name', 'Sir <Lope>');

  const saved = await download(page, '.lope'), {clips, triangles, textured} = info(saved);
  assert.equal(path.basename(saved), 'Sir _Lope_.lope');
  assert.deepEqual([clips.map(clip => clip.name), triangles, textured], [['Wave', 'Wave twice'], info(source).triangles - 4, true]);
  await page.getByLabel('Textures').selectOption('Flat colours');
  assert.equal(info(await download(page, '.lope')).textured, false);
});

test('each download shows its own size, and the error that the command reports for it', async t => {
  const page = await open(browser, t), source = wanderer(41);
  await drop(page, source);
  for (const extension of ['.sb3', '.sprite3', '.html', '.glb', '.lope']) {
    assert.equal(await bytesOf(page, extension), fs.statSync(await download(page, extension)).size, extension);
  }
  const report = attempt('make', source, '--error=0.1%', '--report=json', `-o=${folder()}/a.sprite3`).stderr;
  const {max_error: metres} = report.trim().split('\n').map(line => JSON.parse(line)).find(event => event.type === 'output');
  await type(page, 'More options', '--error=0.1%');
  await bytesOf(page, '.sprite3');
  assert.match(await sizeOf(page, '.sprite3').textContent(), new RegExp(`within ${Number((1000 * metres).toPrecision(2))} mm`));
  for (const row of ['likeness-row', 'mesh-row', 'real-row', 'texture-row', 'part-set']) assert.ok(await page.locator(`#${row}`).isHidden(), row);
});

test('the string that is copied is the one that a project holds, where Scratch needs it changed', async t => {
  const source = file('fast.bvh', fs.readFileSync(wanderer(401), 'utf8').replace(/Time: .*/, `Time: ${1 / 120}`));
  const string = path.join(folder(), 'hero.txt');
  make('.sb3', source, '-o', string);
  assert.notEqual(fs.statSync(string).size, fs.statSync(make('.txt', source)).size);
  const page = await open(browser, t);
  await drop(page, source);
  assert.equal(await bytesOf(page), fs.statSync(string).size);
});

test('a delta string is a control, and its advice leads to a project that plays it', async t => {
  const page = await open(browser, t, {permissions: ['clipboard-read', 'clipboard-write']});
  await drop(page, make('.glb', MANNEQUIN, '--clip', 'walk'));
  await page.getByLabel('Delta string').check();
  await page.getByRole('button', {name: 'Copy the string'}).click();
  await page.getByText('saved with “Delta string”').waitFor();
  const stage = await Stage.open(await download(page, '.sb3'));
  assert.deepEqual(stage.variable('character').value, [(await page.evaluate(() => navigator.clipboard.readText())).trim()]);
  assert.ok(stage.greenFlag().firstDrawing().strokes.length >= 15);
});

test('a bad limit is refused, a good one is met, and a typed option overrules its control', async t => {
  const page = await open(browser, t);
  await page.getByRole('button', {name: 'Try the mannequin'}).click();
  const usual = await bytesOf(page);
  await type(page, 'Or fit the figure in', '-5');
  await alertThat(page, 'A size is a whole number');
  await type(page, 'Or fit the figure in', `${usual - 150}`);
  assert.ok(await bytesOf(page) <= usual - 150);
  await type(page, 'More options', '--drop "top hat"');
  await alertThat(page, '"top hat"');
  await type(page, 'More options', '--faces 60 --size 2500');
  assert.ok(await page.getByLabel('Or fit the figure in').isDisabled());
  const {triangles} = info(await download(page, '.lope'));
  assert.ok(triangles > 0 && triangles <= 60);

  await page.getByRole('button', {name: 'Start again'}).click();
  await page.getByRole('button', {name: 'Choose files'}).waitFor();
  await page.locator('#stick').dispatchEvent('change');
  await page.getByRole('button', {name: 'Try the mannequin'}).click();
  await page.locator('#inputs li').waitFor();
  assert.equal(await bytesOf(page), usual);
});

test('a clip is cut from a take on a timeline', async t => {
  const page = await open(browser, t);
  await drop(page, wanderer(101));
  await page.getByRole('button', {name: 'Cut a clip'}).click();
  await page.getByLabel('Start', {exact: true}).fill('20');
  await page.getByLabel('End', {exact: true}).fill('50');
  await page.getByLabel('Call it').fill('stroll');
  await page.getByRole('button', {name: 'Add the clip'}).click();
  await page.getByText('stroll: 20 to 50').waitFor();
  assert.deepEqual(info(await download(page, '.lope')).clips.map(({name, frames}) => [name, frames]), [['stroll', 31]]);
});

test('each link leads to a part of the page, and the guides are there', async t => {
  const page = await open(browser, t);
  assert.deepEqual(await page.locator('a').evaluateAll(links => links.map(link => link.getAttribute('href'))
    .filter(href => href !== '#' && !document.getElementById(href.slice(1)))), []);
  await page.getByRole('navigation', {name: 'Guides'}).getByText('Scratch').click();
  await page.getByRole('heading', {name: 'Your character in Scratch'}).waitFor();
});

test('on a phone nothing spills over the side, and the note after saving is in view', async t => {
  const page = await open(browser, t, {viewport: {width: 340, height: 700}, hasTouch: true});
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(await width(), 340);
  await page.getByRole('button', {name: 'Try the mannequin'}).tap();
  await download(page, '.sprite3');
  const {y, height} = await page.getByText('Saved mannequin.sprite3').boundingBox();
  assert.ok(y >= 0 && y + height <= 700);
  assert.equal(await width(), 340);
});
