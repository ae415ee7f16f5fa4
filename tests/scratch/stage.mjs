// Runs projects on Scratch's own VM, at exactly 30 frames a second, and records what the pen draws.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {createRequire} from 'node:module';
import path from 'node:path';
import {promisify} from 'node:util';
import {root} from '../support/lope.mjs';

const require = createRequire(import.meta.url);
// The package's bundle for Node wants a stylesheet that it does not ship, so load its sources.
const fromVm = file => require(path.join(root, 'node_modules/@scratch/scratch-vm/src', file));
const VirtualMachine = fromVm('index.js');
const {ScratchStorage} = require('@scratch/scratch-storage');
const parse = promisify(require('scratch-parser'));

export const FPS = 30;

const complaints = [];
const log = fromVm('util/log.js');
log.warn = log.error = (...words) => complaints.push(words.join(' '));
require('format-message').setup({missingTranslation: 'ignore'});

// The VM passes each costume through a whole DOM, and a project's hundreds of letters share one picture.
const {sanitizeSvg} = require('@scratch/scratch-svg-renderer');
const sanitise = sanitizeSvg.sanitizeByteStream, sanitised = new Map();
sanitizeSvg.sanitizeByteStream = bytes => {
  const svg = Buffer.from(bytes).toString();
  if (!sanitised.has(svg)) sanitised.set(svg, sanitise(bytes));
  return sanitised.get(svg);
};

/** The JSON of an .sb3 or a .sprite3, which must pass Scratch's own validator. */
export async function contents(file) {
  const [json] = await parse(fs.readFileSync(file), file.endsWith('.sprite3'));
  return json;
}

/** Stands in for WebGL: it knows how large sprites are, fences them, and hands over pen strokes. */
function penRenderer(skins, onStroke, onErase) {
  const drawables = [];
  const hex = colour => '#' + colour.slice(0, 3)
    .map(part => Math.round(part * 255).toString(16).padStart(2, '0')).join('');
  const stroke = (pen, x0, y0, x1, y1) =>
    ({x0, y0, x1, y1, size: pen.diameter, colour: hex(pen.color4f), opacity: pen.color4f[3]});
  const working = {
    createDrawable: () => drawables.push({size: [0, 0], scale: 1}) - 1,
    updateDrawableSkinId: (id, skin) => { drawables[id].size = skins[skin] ?? [0, 0]; },
    updateDrawableDirectionScale: (id, direction, [percent]) => { drawables[id].scale = percent / 100; },
    getCurrentSkinSize: id => drawables[id].size,
    getFencedPositionOfDrawable: (id, position) => position.map((value, axis) => {
      const limit = [240, 180][axis] + drawables[id].size[axis] * drawables[id].scale / 2;
      return Math.max(-limit, Math.min(value, limit));
    }),
    getNativeSize: () => [480, 360],
    getBoundsForBubble: () => ({left: 0, right: 0, top: 0, bottom: 0}),
    getDrawableOrder: id => id,
    pick: () => -1,
    penPoint: (skin, pen, x, y) => onStroke({...stroke(pen, x, y, x, y), isDot: true}),
    penLine: (skin, pen, ...ends) => onStroke(stroke(pen, ...ends)),
    penClear: onErase,
  };
  return new Proxy(working, {get: (target, name) => target[name] ?? (() => 0)});
}

export class Stage {
  /** Loads a project, and adds any sprites to it. */
  static async open(project, ...sprites) {
    const stage = new Stage();
    await stage.vm.loadProject(fs.readFileSync(project));
    for (const sprite of sprites) await stage.vm.addSprite(fs.readFileSync(sprite));
    stage.#attachRenderer();
    stage.#takeOverTime();
    complaints.length = 0; // loading mentions the missing renderer, and any stage data that it adds
    return stage;
  }

  /** Opens a project, and clicks the green flag. */
  static async start(project, ...sprites) {
    return (await Stage.open(project, ...sprites)).greenFlag();
  }

  /** Starts a project, and runs it until it has drawn its first frame. */
  static async playing(project, ...sprites) {
    const stage = await Stage.start(project, ...sprites);
    stage.firstDrawing();
    return stage;
  }

  vm = new VirtualMachine();
  /** What the sprites are saying. */
  said = '';
  /** The blocks that fit in the half second after which a block without screen refresh yields. */
  patience = Infinity;
  #milliseconds = 0;
  #frame = {strokes: [], dots: [], erased: 0, blocks: 0};

  constructor() {
    this.vm.attachStorage(new ScratchStorage());
    this.vm.runtime.on('SAY', (target, type, text) => { this.said = text; });
  }

  #attachRenderer() {
    const skins = [];
    const renderer = penRenderer(skins,
      stroke => this.#frame[stroke.isDot ? 'dots' : 'strokes'].push(stroke), () => this.#frame.erased++);
    this.vm.attachRenderer(renderer);
    for (const target of this.vm.runtime.targets) {
      for (const costume of target.getCostumes()) {
        const [, width, height] = /width="(\d+)" height="(\d+)"/.exec(costume.asset.decodeText());
        costume.skinId = skins.push([Number(width), Number(height)]) - 1;
      }
      target.renderer = renderer;
      target.initDrawable('sprite');
      target.updateAllDrawableProperties();
    }
  }

  #takeOverTime() {
    const {runtime} = this.vm;
    runtime.updateCurrentMSecs = () => { runtime.currentMSecs = this.#milliseconds; };
    runtime.updateCurrentMSecs();
    runtime.currentStepTime = 1000 / FPS;
    for (const [opcode, run] of Object.entries(runtime._primitives)) {
      runtime._primitives[opcode] = (inputs, utility) => {
        this.#frame.blocks++;
        return run(inputs, utility);
      };
    }
    for (const target of runtime.targets) target.blocks.resetCache();
  }

  greenFlag() {
    this.vm.greenFlag();
    return this;
  }

  /** Runs one frame, and gives its `strokes`, `dots`, times `erased` and `blocks` run. */
  step(seconds = 1 / FPS) {
    this.#frame = {strokes: [], dots: [], erased: 0, blocks: 0};
    this.#milliseconds += 1000 * seconds;
    // With no limit in real time, a frame ends at the same block on any machine.
    Object.defineProperty(this.vm.runtime.sequencer.constructor, 'WARP_TIME',
      {get: () => this.#frame.blocks > this.patience ? -1 : Infinity, configurable: true});
    this.vm.runtime._step();
    assert.deepEqual(complaints, []);
    return this.#frame;
  }

  run(frames) {
    return Array.from({length: frames}, () => this.step());
  }

  /** Runs up to the first frame that draws, and gives that one, with all the blocks run so far. */
  firstDrawing() {
    for (let frames = 0, blocks = 0; frames < 100; frames++) {
      const frame = this.step();
      blocks += frame.blocks;
      if (frame.strokes.length > 0) return {...frame, blocks};
    }
    return assert.fail(`nothing was drawn; it says "${this.said}"`);
  }

  key(key, isDown = true) {
    this.vm.postIOData('keyboard', {key, isDown});
  }

  mouse(x, y, isDown) {
    this.vm.postIOData('mouse', {x: x + 240, y: 180 - y, canvasWidth: 480, canvasHeight: 360, isDown});
  }

  /** Every variable and list, each with a `name` and a `value` that can be set. */
  get data() {
    return this.vm.runtime.targets.flatMap(target => Object.values(target.variables));
  }

  variable(name) {
    return this.data.find(each => each.name === name && each.type !== 'broadcast_msg') ??
      assert.fail(`there is no "${name}"`);
  }
}
