// The public structs of lope.h, laid out as wasm32 has them. Released fields never move.

/** @typedef {{bytes: Uint8Array, ints: Int32Array, floats: Float32Array, doubles: Float64Array, text(at: number): string}} Heap What it reads them from. */
/**
 * @template T
 * @typedef {{size: number, align: number, read: (heap: Heap, at: number) => T}} Type
 */

/** @type {<T>(size: number, read: Type<T>['read']) => Type<T>} */
const scalar = (size, read) => ({size, align: size, read});
export const roundUp = (/** @type {number} */ size, /** @type {number} */ align) => Math.ceil(size / align) * align;

export const INT = scalar(4, (heap, at) => heap.ints[at >> 2]);
const BOOL = scalar(1, (heap, at) => heap.bytes[at] !== 0);
const FLOAT = scalar(4, (heap, at) => heap.floats[at >> 2]);
const DOUBLE = scalar(8, (heap, at) => heap.doubles[at >> 3]);
const TEXT = scalar(4, (heap, at) => heap.text(heap.ints[at >> 2]));
const POINTER = INT;

/** @type {<const T extends string>(...names: T[]) => Type<T>} */
const enumOf = (...names) => scalar(4, (heap, at) => names[heap.ints[at >> 2]]);

/** @type {<T>(type: Type<T>, count: number) => Type<T[]>} */
export const arrayOf = ({size, align, read}, count) =>
  ({size: size * count, align, read: (heap, at) => Array.from({length: count}, (_, i) => read(heap, at + i * size))});

/**
 * @template {Record<string, Type<unknown>>} Fields
 * @param {Fields} fields
 * @returns {Type<{[Name in keyof Fields]: ReturnType<Fields[Name]['read']>}> & {at: Record<keyof Fields, number>}} `at` has the offsets.
 */
function struct(fields) {
  let size = 0;
  const align = Math.max(...Object.values(fields).map(type => type.align));
  const at = Object.fromEntries(Object.entries(fields).map(([name, type]) => {
    size = roundUp(size, type.align) + type.size;
    return [name, size - type.size];
  }));
  /** @type {Type<unknown>['read']} */
  const read = (heap, start) => Object.fromEntries(Object.entries(fields).map(([name, type]) => [name, type.read(heap, start + at[name])]));
  return /** @type {any} */ ({size: roundUp(size, align), align, at, read});
}

export const VEC3 = struct({x: FLOAT, y: FLOAT, z: FLOAT});
export const CLIP = struct({name: TEXT, frameCount: INT, fps: FLOAT, duration: FLOAT, travel: VEC3, loops: BOOL, isVertexClip: BOOL});
export const GAIT = struct({cycleCount: INT, keyCount: INT, footCount: INT, plain: BOOL, locksFeet: BOOL});
export const CYCLE = struct({name: TEXT, speed: FLOAT, stride: FLOAT});

export const LINE = struct({ends: arrayOf(INT, 2), width: FLOAT, colour: INT});
export const QUAD = struct({corners: arrayOf(INT, 4), colour: INT});
export const TRIANGLE = struct({corners: arrayOf(INT, 3), colour: INT});
export const FIGURE = struct({lines: POINTER, quads: POINTER, triangles: POINTER, lineCount: INT, quadCount: INT, triangleCount: INT, vertexCount: INT});

export const LIMB = struct({upper: INT, lower: INT, end: INT});
export const BODY = struct({hips: INT, spine: INT, chest: INT, neck: INT, head: INT, arms: arrayOf(LIMB, 2), legs: arrayOf(LIMB, 2)});
export const REACH_OPTIONS = struct({bend: VEC3, rotation: POINTER});
export const AIM_OPTIONS = struct({axis: VEC3, ancestors: INT, maxAngle: FLOAT});

export const IMAGE = struct({bytes: POINTER, size: INT, type: enumOf('image/png', 'image/jpeg'), width: INT, height: INT});
export const MATERIAL = struct({
  name: TEXT, colour: arrayOf(FLOAT, 3), emission: arrayOf(FLOAT, 3), alpha: FLOAT, alphaCutoff: FLOAT, roughness: FLOAT, metallic: FLOAT,
  image: INT, emissionImage: INT, alphaMode: enumOf('opaque', 'mask', 'blend'), wrap: arrayOf(enumOf('repeat', 'clamp', 'mirror'), 2),
  nearest: BOOL, doubleSided: BOOL, hasFinish: BOOL, flatColours: BOOL,
});
export const VERTEX = struct({
  position: VEC3, normal: VEC3, uv: arrayOf(FLOAT, 2), colour: INT, joints: arrayOf(INT, 2), weights: arrayOf(FLOAT, 4), source: INT, smooth: INT,
});
export const BATCH = struct({material: INT, firstIndex: INT, indexCount: INT});
export const SURFACE = struct({vertices: POINTER, indices: POINTER, batches: POINTER, corners: POINTER, vertexCount: INT, indexCount: INT, batchCount: INT});

export const FOOT = struct({position: VEC3, planted: BOOL});
/** Up to the fields that are read through functions. */
export const WALKER = struct({
  response: FLOAT, turnResponse: FLOAT, lean: FLOAT, ground: POINTER, user: POINTER, maxStep: FLOAT, gravity: FLOAT, airControl: FLOAT,
  idleMotion: FLOAT, position: VEC3, heading: FLOAT, velocity: VEC3, speed: FLOAT, blend: FLOAT, stride: FLOAT, phase: FLOAT, crouch: FLOAT,
  airborne: BOOL, impact: FLOAT, footfalls: INT, feet: arrayOf(FOOT, 4),
});
export const CONTROLS = struct({velocity: VEC3, facing: VEC3, crouch: FLOAT, look: POINTER, reachLeft: POINTER, reachRight: POINTER, physics: INT});
export const PLAY_OPTIONS = struct({
  layer: INT, branch: INT, repeat: INT, weight: FLOAT, rate: FLOAT, fade: FLOAT, start: FLOAT, additive: BOOL, inPlace: BOOL, locksFeet: BOOL,
});
export const LAYER = struct({clip: INT, weight: FLOAT, time: DOUBLE, rootVelocity: VEC3});
