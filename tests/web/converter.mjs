// Opens the converter from its file, and works it as a user would.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {pathToFileURL} from 'node:url';
import {build, file, folder} from '../support/lope.mjs';
import {bandedMannequin} from '../support/textured.mjs';

export const address = pathToFileURL(path.join(build, 'web/index.html')).href;

/** The test fails on any script error, and on any request for something outside the page. */
export async function open(browser, t, {figure = 'stick', prepare = () => {}, ...options} = {}) {
  const page = await browser.newPage({viewport: {width: 900, height: 600}, ...options});
  page.setDefaultTimeout(90_000);
  const trouble = [];
  page.on('pageerror', error => trouble.push(error.message));
  page.on('request', request => request.url().startsWith(address) || /^(blob|data|about):/.test(request.url()) || trouble.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(trouble, []);
  });
  await page.addInitScript(prepare);
  // The preview would take a whole core from the converter.
  await page.addInitScript(() => window === top || (window.requestAnimationFrame = draw => setTimeout(() => draw(performance.now()), 200)));
  await page.goto(address);
  // A likeness takes seconds to fit, so most tests start from another figure.
  if (figure) await page.locator(`#${figure}`).dispatchEvent('change');
  return page;
}

/** Drags real files and folders onto a place in the page, as the desktop would. */
export async function drag(page, steps, place, files) {
  const session = await page.context().newCDPSession(page);
  for (const type of steps) {
    await session.send('Input.dispatchDragEvent', {type, ...place, data: {items: [], files, dragOperationsMask: 1}});
  }
}

/** On the page's header. */
export async function drop(page, ...files) {
  await page.evaluate(() => new Promise(resolve => (scrollTo(0, 0), requestAnimationFrame(() => requestAnimationFrame(resolve)))));
  await drag(page, ['dragEnter', 'dragOver', 'drop'], {x: 100, y: 30}, files);
}

export const sizeOf = (page, extension) => page.locator(`#downloads [value="${extension}"] output`);

/** Waits for the size on a download's button. */
export async function bytesOf(page, extension = '.txt') {
  const shown = sizeOf(page, extension).filter({hasText: 'bytes'});
  await shown.or(page.locator('#error:visible')).first().waitFor();
  assert.equal(await page.locator('#error-text').textContent(), '');
  return parseInt((await shown.textContent()).replaceAll(',', ''));
}

export async function download(page, extension, meanwhile = async () => {}) {
  await page.locator('#downloads').waitFor();
  const [saved] = await Promise.all([page.waitForEvent('download'),
    page.locator(`#downloads [value="${extension}"]`).press('Enter').then(meanwhile)]);
  const to = path.join(folder(), saved.suggestedFilename());
  await saved.saveAs(to);
  return to;
}

export const alertThat = (page, text) => page.getByRole('alert').filter({hasText: text}).waitFor();

export const EXTRA_CLIPS = ['Bow', 'Cheer', 'Chop', 'Stab', 'Wave', 'Wave twice'];

/** The mannequin with a texture, more clips than fit a short list, and parts. Two are in one hand. */
export function knight() {
  const json = JSON.parse(fs.readFileSync(bandedMannequin(), 'utf8'));
  const idle = json.animations.find(({name}) => name === 'idle');
  json.animations.push(...EXTRA_CLIPS.map((name, i) => ({...idle, name, channels: idle.channels.slice(i + 1)})));
  const positions = Float32Array.of(0, 0, 0, 0.1, 0, 0, 0, 0.1, 0, 0, 0, 0.5), corners = Uint16Array.of(0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3);
  const [POSITION, indices] = [[positions, 5126, 'VEC3', 4], [corners, 5123, 'SCALAR', 12]].map(([array, componentType, type, count]) => {
    const buffer = json.buffers.push({byteLength: array.byteLength, uri: `data:application/octet-stream;base64,${Buffer.from(array.buffer).toString('base64')}`}) - 1;
    return json.accessors.push({bufferView: json.bufferViews.push({buffer, byteLength: array.byteLength}) - 1, componentType, type, count}) - 1;
  });
  for (const [name, joint] of [['Sword', /RightHand$/], ['Sword long', /RightHand$/], ['Hat', /Head$/]]) {
    const mesh = json.meshes.push({name, primitives: [{attributes: {POSITION}, indices}]}) - 1;
    (json.nodes.find(node => joint.test(node.name)).children ??= []).push(json.nodes.push({name, mesh}) - 1);
  }
  return file('knight.gltf', JSON.stringify(json));
}
