// The walker of lope_walker.h, in a world whose units may not be the character's metres.
import {heapOf} from './character.js';
import {LopeError} from './error.js';
import {Pose} from './pose.js';
import {CONTROLS, FOOT, LAYER, PLAY_OPTIONS, VEC3, WALKER} from './structs.js';

/** @typedef {import('./character.js').Name} Name */
/** @typedef {import('./heap.js').Vector} Vector */
/**
 * What the player or the game wants now. With none of them it stands still.
 * @typedef {object} Controls
 * @property {Vector | null} [velocity]
 * @property {Vector | null} [facing] A direction to face wherever it goes.
 * @property {number} [crouch] 0 to 1.
 * @property {Vector | null} [look] A place to turn head and chest to.
 * @property {Vector | null} [reachLeft] A place for the hand.
 * @property {Vector | null} [reachRight]
 * @property {'steer' | 'follow' | 'on ground' | 'in air'} [physics] Who moves it, as in lope_physics.
 */
/**
 * @typedef {object} PlayOptions
 * @property {number} [layer] 0 to 3. A higher one plays over a lower.
 * @property {Name} [branch] It plays on this joint and its descendants, such as `character.body.spine`.
 * @property {'once' | 'loop' | 'hold'} [repeat]
 * @property {number} [weight]
 * @property {number} [rate] -1 plays backward from the end.
 * @property {number} [fade] Seconds to fade in and out; 0.2.
 * @property {number} [start] Seconds of the clip to skip.
 * @property {boolean} [additive]
 * @property {boolean} [inPlace] Its root motion does not move the walker.
 * @property {boolean} [locksFeet] And the feet stay the gait's.
 */

const AT = WALKER.at, LAYER_COUNT = 4;
const NEARLY_NONE = 1e-6; // a loop's very end is also its start
const PHYSICS = ['steer', 'follow', 'on ground', 'in air'], REPEATS = ['once', 'loop', 'hold'];

function indexIn(/** @type {string[]} */ names, /** @type {string | undefined} */ name) {
  const index = name === undefined ? 0 : names.indexOf(name);
  if (index < 0) throw new TypeError(`"${name}" is not one of: ${names.join(', ')}`);
  return index;
}

/** A vector inside a walker, in the world's units. It follows the walker, so copy it to keep it. */
export class VectorView {
  #walker;
  #heap;
  #index;

  constructor(/** @type {Walker} */ walker, /** @type {number} */ address) {
    this.#walker = walker;
    this.#heap = walker.character.heap;
    this.#index = address >> 2;
  }

  get x() { return this.#heap.floats[this.#index] * this.#walker.scale; }
  set x(value) { this.#heap.floats[this.#index] = value / this.#walker.scale; }
  get y() { return this.#heap.floats[this.#index + 1] * this.#walker.scale; }
  set y(value) { this.#heap.floats[this.#index + 1] = value / this.#walker.scale; }
  get z() { return this.#heap.floats[this.#index + 2] * this.#walker.scale; }
  set z(value) { this.#heap.floats[this.#index + 2] = value / this.#walker.scale; }
}

/** A whole third-person character. Lengths and speeds are in the world's units: see `scale`. */
export class Walker {
  /** @type {((x: number, z: number) => number) | null} The height of the ground. Without it, the floor is level. */
  ground = null;
  /** @type {((foot: number) => void) | null} 0 is the left foot and 1 the right; 2 and 3 are forefeet. */
  onFootfall = null;
  /** @type {((speed: number) => void) | null} */
  onLand = null;
  /** @type {((layer: number, clip: import('./character.js').Clip) => void) | null} For a loop, each time round. */
  onClipEnd = null;

  #heap;
  #address;
  #arguments; // its own, as a ground callback may use the heap's scratch
  #spare;
  #scale = 1;
  /** @type {({clip: import('./character.js').Clip | null, end: number})[]} */
  #layers = Array.from({length: LAYER_COUNT}, () => ({clip: null, end: 0}));
  /** @type {{error: unknown} | null} What the ground callback threw, which must not unwind the runtime. */
  #thrown = null;

  /** Stands it at the origin, facing +Z. Throws a LopeError if the character has no gait. */
  constructor(/** @type {import('./character.js').Character} */ character) {
    const heap = this.#heap = heapOf(character), address = this.#address = heap.allocate(heap.c.walker_size(), this);
    if (!heap.c.lope_walker_init(address, character.address)) {
      throw new LopeError('mismatch', character.file, 'has no gait; make it from an idle, a walk and a run, or with --gait');
    }
    this.#arguments = heap.allocate(CONTROLS.size + 3 * VEC3.size, this);
    this.#spare = new Pose(character);
    this.character = character;
    /** As of the last `updatePose`. */
    this.pose = new Pose(character);
    /** Under the hips. Change it a little and planted feet stay behind; to go far, use `place` or `carry`. */
    this.position = new VectorView(this, address + AT.position);
    /** @type {Readonly<VectorView>} */
    this.velocity = new VectorView(this, address + AT.velocity);
    this.feet = Array.from({length: character.footCount}, (_, foot) => ({
      /** @type {Readonly<VectorView>} */
      position: new VectorView(this, address + AT.feet + foot * FOOT.size),
      get planted() { return heap.bytes[address + AT.feet + foot * FOOT.size + FOOT.at.planted] !== 0; },
    }));
  }

  #get(/** @type {number} */ offset) { return this.#heap.floats[(this.#address + offset) >> 2]; }
  #set(/** @type {number} */ offset, /** @type {number} */ value) { this.#heap.floats[(this.#address + offset) >> 2] = value; }

  /** The world's units in one of the character's metres: 2 for a giant. It stays where it is when this changes. */
  get scale() { return this.#scale; }
  set scale(scale) {
    if (!(scale > 0 && scale < Infinity)) throw new RangeError(`a scale of ${scale} is not a positive number`);
    const {x, y, z} = this.position, growth = scale / this.#scale - 1;
    this.#scale = scale;
    this.carry({x: -x * growth, y: -y * growth, z: -z * growth});
  }

  /** About the seconds it takes to reach a new speed. */
  get response() { return this.#get(AT.response); }
  set response(seconds) { this.#set(AT.response, seconds); }
  get turnResponse() { return this.#get(AT.turnResponse); }
  set turnResponse(seconds) { this.#set(AT.turnResponse, seconds); }
  /** How much it leans into acceleration: 1, or 0 for not at all. */
  get lean() { return this.#get(AT.lean); }
  set lean(amount) { this.#set(AT.lean, amount); }
  /** More than this is a wall going up, and a fall going down. */
  get maxStep() { return this.#get(AT.maxStep) * this.#scale; }
  set maxStep(height) { this.#set(AT.maxStep, height / this.#scale); }
  get gravity() { return this.#get(AT.gravity) * this.#scale; }
  set gravity(acceleration) { this.#set(AT.gravity, acceleration / this.#scale); }
  /** 0 to 1: how well it steers in the air. */
  get airControl() { return this.#get(AT.airControl); }
  set airControl(amount) { this.#set(AT.airControl, amount); }
  /** How much it breathes and shifts its weight as it stands: 0, or 1. */
  get idleMotion() { return this.#get(AT.idleMotion); }
  set idleMotion(amount) { this.#set(AT.idleMotion, amount); }
  /** Radians about +Y: it faces (sin, 0, cos). */
  get heading() { return this.#get(AT.heading); }
  set heading(radians) { this.#set(AT.heading, radians); }

  get speed() { return this.#get(AT.speed) * this.#scale; }
  get stride() { return this.#get(AT.stride) * this.#scale; }
  /** 0 standing, 1 the slowest cycle, 2 the next. */
  get blend() { return this.#get(AT.blend); }
  get phase() { return this.#get(AT.phase); }
  get crouch() { return this.#get(AT.crouch); }
  get airborne() { return this.#heap.bytes[this.#address + AT.airborne] !== 0; }

  /** Writes its position and then its heading, as a quaternion, into seven numbers. Unlike a getter, it never boxes one. */
  readPlacement(/** @type {Float32Array | Float64Array} */ out) {
    const {floats} = this.#heap, half = floats[(this.#address + AT.heading) >> 2] / 2;
    for (let axis = 0; axis < 3; axis++) out[axis] = floats[((this.#address + AT.position) >> 2) + axis] * this.#scale;
    out[3] = out[5] = 0;
    out[4] = Math.sin(half);
    out[6] = Math.cos(half);
    return out;
  }

  #answerGround = (/** @type {number} */ place) => {
    const heap = this.#heap, i = place >> 2, scale = this.#scale;
    try {
      const height = /** @type {Function} */ (this.ground)(heap.floats[i] * scale, heap.floats[i + 2] * scale);
      heap.floats[i + 1] = height / scale;
    } catch (error) {
      this.#thrown ??= {error};
      heap.floats[i + 1] = NaN;
    }
  };

  /** Before each call that may ask for the ground. */
  #lendGround() {
    this.#heap.ground = this.#answerGround;
    this.#heap.ints[(this.#address + AT.ground) >> 2] = this.ground ? this.#heap.c.ground_callback() : 0;
  }

  #rethrow() {
    const thrown = this.#thrown;
    this.#thrown = null;
    if (thrown) throw thrown.error;
  }

  #putInMetres(/** @type {number} */ at, /** @type {Vector | null | undefined} */ vector) {
    this.#heap.putVector(at, vector);
    for (let axis = 0; axis < 3; axis++) this.#heap.floats[(at >> 2) + axis] /= this.#scale;
    return at;
  }

  #putPlace(/** @type {number} */ field, /** @type {number} */ slot, /** @type {Vector | null | undefined} */ place) {
    const at = this.#arguments + CONTROLS.size + slot * VEC3.size;
    this.#heap.ints[(this.#arguments + field) >> 2] = place ? this.#putInMetres(at, place) : 0;
  }

  /** Advances it by `seconds`, and then calls the handlers of what happened. */
  move(/** @type {Controls} */ controls, /** @type {number} */ seconds) {
    if (typeof seconds !== 'number') throw new TypeError('give the seconds since the last frame');
    const heap = this.#heap, at = this.#arguments;
    this.#putInMetres(at + CONTROLS.at.velocity, controls.velocity);
    heap.putVector(at + CONTROLS.at.facing, controls.facing);
    heap.floats[(at + CONTROLS.at.crouch) >> 2] = controls.crouch ?? 0;
    heap.ints[(at + CONTROLS.at.physics) >> 2] = indexIn(PHYSICS, controls.physics);
    this.#putPlace(CONTROLS.at.look, 0, controls.look);
    this.#putPlace(CONTROLS.at.reachLeft, 1, controls.reachLeft);
    this.#putPlace(CONTROLS.at.reachRight, 2, controls.reachRight);
    this.#lendGround();
    heap.floats[heap.scratch >> 2] = seconds;
    heap.c.walker_move(this.#address, at, heap.scratch);
    this.#rethrow();
    if (seconds > 0) this.#announce();
  }

  #announce() {
    const footfalls = this.#heap.ints[(this.#address + AT.footfalls) >> 2];
    for (let foot = 0; footfalls >> foot; foot++) if (footfalls >> foot & 1) this.onFootfall?.(foot);
    if (this.#get(AT.impact) > 0) this.onLand?.(this.#get(AT.impact) * this.#scale);
    for (let layer = 0; layer < LAYER_COUNT; layer++) {
      const playing = this.#layers[layer];
      if (playing.clip && this.onClipEnd && this.passed(layer, playing.end)) this.onClipEnd(layer, playing.clip);
    }
  }

  /** Leaves the ground at once, to rise by `height`. It works in the air too. */
  jump(/** @type {number} */ height) {
    if (typeof height !== 'number') throw new TypeError('give the height of the jump');
    this.#lendGround();
    this.#heap.c.lope_walker_jump(this.#address, height / this.#scale);
    this.#rethrow();
  }

  /** Teleports it, already moving forward at `speed` and at this phase of its cycle. */
  place(/** @type {Vector} */ position, heading = this.heading, speed = 0, phase = 0) {
    this.#lendGround();
    this.#heap.c.lope_walker_place(this.#address, this.#putInMetres(this.#arguments, position), heading, speed / this.#scale, phase);
    this.#rethrow();
  }

  /** Shifts and turns it without a step, as a platform does. */
  carry(/** @type {Vector} */ shift, turn = 0) {
    this.#heap.c.lope_walker_carry(this.#address, this.#putInMetres(this.#arguments, shift), turn);
  }

  /** Cross-fades a layer into a clip, over the gait. */
  play(/** @type {Name} */ clip, /** @type {PlayOptions} */ options = {}) {
    const {layer = 0, branch = -1, repeat, weight = 1, rate = 1, fade = 0.2, start = 0} = options;
    const index = this.character.clipIndex(clip), joint = branch === -1 ? -1 : this.character.jointIndex(branch);
    if (!(layer in this.#layers)) throw new RangeError(`layers go from 0 to ${LAYER_COUNT - 1}`);
    const {c, ints, floats, bytes} = this.#heap, at = this.#arguments, fields = PLAY_OPTIONS.at;
    ints[(at + fields.layer) >> 2] = layer;
    ints[(at + fields.branch) >> 2] = joint;
    ints[(at + fields.repeat) >> 2] = indexIn(REPEATS, repeat);
    floats[(at + fields.weight) >> 2] = weight;
    floats[(at + fields.rate) >> 2] = rate;
    floats[(at + fields.fade) >> 2] = fade || -1; // in C, 0 asks for the default
    floats[(at + fields.start) >> 2] = start;
    bytes[at + fields.additive] = options.additive ? 1 : 0;
    bytes[at + fields.inPlace] = options.inPlace ? 1 : 0;
    bytes[at + fields.locksFeet] = options.locksFeet ? 1 : 0;
    c.lope_walker_play(this.#address, index, at);
    this.#layers[layer].clip = this.character.clips[index];
    this.adjust(layer, weight, rate);
  }

  /** Fades a layer out. */
  stop(layer = 0) {
    this.#heap.c.lope_walker_stop(this.#address, layer);
  }

  /** Changes a layer's weight and rate at once. A rate of 0 pauses it. */
  adjust(/** @type {number} */ layer, /** @type {number} */ weight, /** @type {number} */ rate) {
    this.#heap.c.lope_walker_adjust(this.#address, layer, weight, rate);
    const playing = this.#layers[layer];
    if (playing?.clip) playing.end = playing.clip.duration * (rate < 0 ? NEARLY_NONE : 1 - NEARLY_NONE);
  }

  /** Whether the last move took a layer's clip past this time in it. */
  passed(/** @type {number} */ layer, /** @type {number} */ seconds) {
    return this.#heap.c.lope_walker_passed(this.#address, layer, seconds) !== 0;
  }

  #layerInfo = {clip: -1, weight: 0, time: 0, rootVelocity: {x: 0, y: 0, z: 0}};

  /** What a layer plays: `clip` is -1 once it has faded out. The object is used again by the next call. */
  layer(layer = 0) {
    const {c, ints, floats, doubles} = this.#heap, at = this.#arguments, info = this.#layerInfo, velocity = (at + LAYER.at.rootVelocity) >> 2;
    c.lope_walker_layer(at, this.#address, layer);
    info.clip = ints[(at + LAYER.at.clip) >> 2];
    info.weight = floats[(at + LAYER.at.weight) >> 2];
    info.time = doubles[(at + LAYER.at.time) >> 3];
    info.rootVelocity.x = floats[velocity] * this.#scale;
    info.rootVelocity.y = floats[velocity + 1] * this.#scale;
    info.rootVelocity.z = floats[velocity + 2] * this.#scale;
    return info;
  }

  /** Sets `pose` to what it is doing, standing at the origin and facing +Z, and gives it. */
  updatePose() {
    this.#lendGround();
    this.#heap.c.lope_walker_pose(this.#address, this.pose.address, this.#spare.address);
    this.#rethrow();
    return this.pose;
  }
}
