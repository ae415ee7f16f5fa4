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
const actor = make('.html', MANNEQUIN, ...STICK, '--gait', '--clip', 'idle');
const PHONE = {viewport: {width: 360, height: 640}, hasTouch: true, isMobile: true};

/** Opens a file offline, and fails the test on any error or request. */
async function open(t, html, options = {}) {
  const page = await browser.newPage({viewport: {width: 660, height: 420}, offline: true, ...options});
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
const frames = (page, count) => page.evaluate(async count => {
  while (count--) await new Promise(requestAnimationFrame);
}, count);
const centreOf = async locator => {
  const {x, y, width, height} = await locator.boundingBox();
  return {x: x + width / 2, y: y + height / 2};
};
async function touchScreen(page) {
  const screen = await page.context().newCDPSession(page);
  return (type, ...touchPoints) => screen.send('Input.dispatchTouchEvent', {type, touchPoints});
}
const framed = (html, style) =>
  `<iframe sandbox="allow-scripts" style="${style}" srcdoc="${fs.readFileSync(html, 'utf8').replaceAll('&', '&amp;').replaceAll('"', '&quot;')}"></iframe>`;
const picture = page => page.evaluate(async () => {
  await new Promise(requestAnimationFrame);
  return document.querySelector('canvas').toDataURL();
});

test('with a stick figure it is at most 96,000 bytes', () => {
  assert.ok(fs.statSync(hero).size <= 96_000, `${fs.statSync(hero).size} bytes`);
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

test('a drag orbits or pans, and the button shows the skeleton', async t => {
  const page = await open(t, hero);
  await shows(page, 'idle');
  await page.keyboard.press('Enter');
  const pictures = [await picture(page)];
  assert.equal(await picture(page), pictures[0]);
  await page.locator('canvas').dragTo(page.locator('canvas'), {targetPosition: {x: 400, y: 210}});
  pictures.push(await picture(page));
  await page.mouse.down({button: 'right'});
  await page.mouse.move(450, 210);
  await page.mouse.up({button: 'right'});
  assert.notEqual(await picture(page), pictures[1]);
  await page.mouse.dblclick(450, 210);
  assert.equal(await picture(page), pictures[1], 'a double click undoes a pan');
  await page.getByRole('button', {name: 'Skeleton'}).click();
  pictures.push(await picture(page));
  assert.equal(new Set(pictures).size, 3);
});

test('Space jumps, even after a click on a button, and C crouches', async t => {
  const page = await open(t, hero);
  await page.getByRole('button', {name: 'Outline'}).click();
  await page.keyboard.press('Space');
  await shows(page, 'in the air');
  await shows(page, 'idle');
  assert.equal(await page.getByRole('button', {name: 'Outline', pressed: true}).count(), 1);
  await page.keyboard.down('c');
  // The head has left the top third of the picture.
  await page.waitForFunction(() => {
    const {data} = document.querySelector('canvas').getContext('2d').getImageData(280, 0, 100, 120);
    return data.every(level => level > 0x70);
  });
});

test('on a phone, the stick has a dead zone and a second finger presses a button', async t => {
  const page = await open(t, hero, PHONE), touch = await touchScreen(page);
  await shows(page, 'idle');
  const {x, y} = await centreOf(page.locator('#stick'));
  await touch('touchStart', {x: x + 4, y, id: 0});
  await frames(page, 20);
  assert.equal(await page.locator('#speed').textContent(), '0.0 m/s');
  await touch('touchMove', {x: x + 100, y, id: 0});
  await shows(page, 'run');
  await touch('touchStart', {x: x + 100, y, id: 0}, {...await centreOf(page.locator('#jump')), id: 1});
  await shows(page, 'in the air');
  await touch('touchEnd');
  await shows(page, 'idle');
});

test('on a phone, every button is as large as a fingertip, and none is for the keys alone', async t => {
  const page = await open(t, actor, PHONE);
  await page.getByRole('button', {name: 'More controls'}).tap();
  await page.locator('#clips').selectOption('0');
  await page.locator('#pause').tap();
  const buttons = await page.locator('button:visible, select:visible').all();
  assert.ok(buttons.length >= 7);
  for (const button of buttons) {
    const {width, height} = await button.boundingBox();
    assert.ok(Math.min(width, height) >= 44, await button.textContent());
  }
  assert.equal(await page.getByRole('button', {name: 'Jog'}).count(), 0);
});

test('at 300 by 150 no control covers the middle third', async t => {
  for (const options of [{}, PHONE]) {
    const page = await open(t, actor, {...options, viewport: {width: 300, height: 150}});
    await shows(page, 'idle');
    for (const control of await page.locator(':is(button, select, #stick):visible').all()) {
      const {x, width} = await control.boundingBox();
      assert.ok(x + width <= 100 || x >= 200, await control.getAttribute('id'));
    }
  }
});

for (const [kind, html] of [['over a gait', actor], ['alone', make('.html', MANNEQUIN, ...STICK, '--no-gait')]]) {
  test(`a clip ${kind} is named, and can be paused, scrubbed and stepped`, async t => {
    const page = await open(t, html), frame = number => page.locator('#frame').getByText(new RegExp(`^${number} /`)).waitFor();
    await page.locator('#clips').selectOption({label: 'idle'});
    await page.getByRole('button', {name: 'Pause'}).click();
    await page.getByRole('slider').fill('10');
    await frame(10);
    assert.equal(await page.locator('#clips option:checked').textContent(), 'idle');
    const tenth = await picture(page);
    await page.getByRole('button', {name: 'Next frame'}).click();
    await frame(11);
    assert.notEqual(await picture(page), tenth);
    await page.keyboard.press(',');
    await frame(10);
    await page.getByRole('button', {name: 'Play'}).click();
    await page.waitForFunction(() => document.getElementById('time').valueAsNumber > 12);
  });
}

test('no key sticks while the menu is open, and none is dead after it', async t => {
  const page = await open(t, actor);
  await shows(page, 'idle');
  await page.keyboard.down('d');
  await shows(page, 'walk');
  await page.locator('#clips').click();
  await shows(page, 'idle'); // an open menu would hide the key's release
  await page.keyboard.up('d');
  await page.keyboard.press('Escape');
  // The key repeats, as the menu takes a moment to close.
  for (let i = 0; i < 100 && await page.locator('#blend').textContent() === 'idle'; i++) {
    await page.keyboard.down('ArrowUp');
    await frames(page, 2);
  }
  await shows(page, 'walk');
});

test('someone who tabs to a button presses it with Space', async t => {
  const page = await open(t, hero);
  await shows(page, 'idle');
  while (!await page.locator('#outline:focus').count()) await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  await page.getByRole('button', {name: 'Outline', pressed: true}).waitFor();
});

test('in a frame, the visitor can always scroll on', async t => {
  const page = await open(t, file('host.html', `<body style="height: 9000px">${framed(hero, 'width: 500px; height: 300px')}`));
  const frame = page.frameLocator('iframe');
  const scrolls = async act => {
    const from = await page.evaluate(() => scrollY);
    await act();
    await page.waitForFunction(from => scrollY > from, from);
  };
  await shows(frame, 'idle');
  await page.mouse.click(250, 150);
  await page.keyboard.down('ArrowDown');
  await shows(frame, 'walk');
  await page.keyboard.up('ArrowDown');
  assert.equal(await page.evaluate(() => scrollY), 0);
  await page.keyboard.press('Escape');
  await scrolls(() => page.keyboard.press('ArrowDown'));
  await page.mouse.click(250, 150);
  await scrolls(() => page.mouse.wheel(0, 600));
  await page.waitForFunction(() => scrollY > 600);
  await frames(page, 10);
  await scrolls(() => page.keyboard.press('ArrowDown'));
});

test('a gamepad drives it', async t => {
  const page = await open(t, hero);
  await page.evaluate(() => { navigator.getGamepads = () => [null, {axes: [0, -1, 0, 0], buttons: []}]; });
  await shows(page, 'run');
  await page.evaluate(() => { navigator.getGamepads = () => [{axes: [], buttons: [{pressed: true}]}]; });
  await shows(page, 'in the air');
});

test('it fills a sandboxed frame of any size, even after being hidden', async t => {
  const page = await open(t, file('outer.html', framed(hero, 'display: none')));
  for (const [width, height] of [[150, 300], [420, 120]]) {
    await page.locator('iframe').evaluate((frame, size) => { frame.style = size; }, `width: ${width}px; height: ${height}px`);
    await page.frameLocator('iframe').locator(`canvas[width="${width}"][height="${height}"]`).waitFor();
  }
});

test('without a gait it switches clips, and names stay text', async t => {
  const name = '<b>"&amp;{{script}}é歩', triangle = y => `v 0 0 0\nv 1 0 0\nv 0 ${y} 0\nf 1 2 3\n`;
  const clips = folder(Object.fromEntries(['first', name].flatMap(clip => [1, 2].map(y => [`${clip}/f${y}.obj`, triangle(y)]))));
  const html = path.join(clips, `${name}.html`);
  lope('make', path.join(clips, 'first'), path.join(clips, name), '-o', html);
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
