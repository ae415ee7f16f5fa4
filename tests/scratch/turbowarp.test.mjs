// TurboWarp compiles blocks to JavaScript, and draws through WebGL with a real fence.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {after, test} from 'node:test';
import {launchBrowser} from '../support/browser.mjs';
import {MANNEQUIN, root} from '../support/lope.mjs';
import {FRONT_CAMERA, hostProject} from './host.mjs';
import {Stage} from './stage.mjs';
import {assertSameStrokes, makeAll} from './strokes.mjs';

const FRAMES = 20;

/** Runs in the page: holds the up arrow, and gives the last frame's strokes. */
async function play([files, frames]) {
  const scaffolding = new globalThis.Scaffolding.Scaffolding();
  scaffolding.setup();
  scaffolding.appendTo(globalThis.document.body);
  const {vm, renderer} = scaffolding;
  const errors = [];
  vm.runtime.on('COMPILE_ERROR', (target, error) => errors.push(`${error}`));
  const [project, ...sprites] = files.map(base64 => Uint8Array.from(atob(base64), letter => letter.charCodeAt(0)));
  await vm.loadProject(project);
  for (const sprite of sprites) await vm.addSprite(sprite);
  // A costume has no centre, and so the wrong fence, until the browser has decoded it.
  const [figure] = vm.runtime.targets.at(-1).getCostumes();
  while (renderer._allSkins[figure.skinId].rotationCenter[0] === 0) await new Promise(done => setTimeout(done, 10));

  let strokes = [];
  let now = 0;
  const hex = part => Math.round(part * 255).toString(16).padStart(2, '0');
  renderer.penPoint = () => {};
  renderer.penLine = (skin, pen, x0, y0, x1, y1) =>
    strokes.push({x0, y0, x1, y1, size: pen.diameter, colour: `#${pen.color4f.slice(0, 3).map(hex).join('')}`});
  vm.runtime.updateCurrentMSecs = () => { vm.runtime.currentMSecs = now; };
  vm.greenFlag();
  for (let frame = 0; frame < 100 && strokes.length === 0; frame++) vm.runtime._step();
  vm.postIOData('keyboard', {key: 'ArrowUp', isDown: true});
  for (let frame = 0; frame < frames; frame++) {
    strokes = [];
    now += 1000 / 30;
    vm.runtime._step();
  }
  return {strokes, errors, compiled: vm.runtime.compilerOptions.enabled};
}

/** Plays a project, with any sprites added to it, in both engines. */
async function assertSameInTurboWarp(...files) {
  const stage = await Stage.playing(...files);
  stage.key('ArrowUp');
  const wanted = stage.run(FRAMES).at(-1).strokes;

  const page = await browser.newPage();
  await page.addScriptTag({path: path.join(root, 'node_modules/@turbowarp/packager/dist/scaffolding/scaffolding-min.js')});
  const {strokes, errors, compiled} = await page.evaluate(play, [files.map(each => fs.readFileSync(each, 'base64')), FRAMES]);
  assert.deepEqual({errors, compiled}, {errors: [], compiled: true});
  assertSameStrokes(strokes, wanted);
}

const {project, sprite} = makeAll(MANNEQUIN);
const browser = await launchBrowser('--use-angle=swiftshader', '--enable-unsafe-swiftshader');
after(() => browser.close());

test('the game draws the same strokes when TurboWarp compiles it', () => assertSameInTurboWarp(project));

test('so does the sprite, added to a project that has none of its messages but "lope"', async () =>
  assertSameInTurboWarp(await hostProject([...FRONT_CAMERA, 'move', 1, 1, 0, 'draw all']), sprite));
