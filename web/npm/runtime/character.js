// Loads a character, and says what it holds.
import {LopeError} from './error.js';
import {Heap} from './heap.js';
import {arrayOf, BODY, CLIP, CYCLE, FIGURE, GAIT, INT, LINE, QUAD, TRIANGLE} from './structs.js';
import {readSurface} from './surface.js';

/** @typedef {ReturnType<typeof CLIP.read>} Clip */
/** @typedef {string | number} Name A name, matched as `findClip` and `findJoint` do, or an index. */

const KINDS = ['', 'unsupported', 'unsupported', 'damaged', 'damaged', 'limit']; // by lope_status
const ERROR_VERSION = 2;

export class Character {
  /** @type {Map<string, number>} Found names, so that asking again makes no garbage. */
  #clipsByName = new Map();
  /** @type {Map<string, number>} */
  #jointsByName = new Map();

  /** Use `load`. */
  constructor(/** @type {Heap} */ heap, /** @type {number} */ address, /** @type {string | null} */ file) {
    const {c, scratch} = heap;
    /** @type {<T>(count: number, make: (i: number) => T) => T[]} */
    const list = (count, make) => Array.from({length: count}, (_, i) => make(i));
    this.heap = heap;
    this.address = address;
    this.file = file;
    /** Metres from sole to crown. */
    this.height = c.lope_height(address);
    /** Parents come before their children, and a root's is -1. */
    this.joints = list(c.lope_joint_count(address), j => ({name: heap.text(c.lope_joint_name(address, j)), parent: c.lope_joint_parent(address, j)}));
    /** @type {Clip[]} */
    this.clips = list(c.lope_clip_count(address), i => (c.lope_get_clip(scratch, address, i), CLIP.read(heap, scratch)));
    const gait = (c.lope_get_gait(scratch, address), GAIT.read(heap, scratch));
    /** The walk and runs of its gait, slowest first. A walker needs one. */
    this.cycles = list(gait.cycleCount, i => (c.lope_get_cycle(scratch, address, i), CYCLE.read(heap, scratch)));
    this.footCount = gait.footCount;
    /** Its joints by their roles, or -1. Arms and legs are the left, then the right. */
    this.body = (c.lope_find_body(scratch, address), BODY.read(heap, scratch));
    this.vertexCount = (c.lope_get_figure(scratch, address), FIGURE.read(heap, scratch)).vertexCount;
  }

  #find(/** @type {Map<string, number>} */ known, /** @type {string} */ name, /** @type {Heap['c'][string]} */ search) {
    if (!known.has(name)) known.set(name, searchFor(this, name, search));
    return /** @type {number} */ (known.get(name));
  }

  /** The clip of this name, in any case and without its prefix ("walk" finds "Armature|Walk"), or -1. */
  findClip(/** @type {string} */ name) {
    return this.#find(this.#clipsByName, name, this.heap.c.lope_find_clip);
  }

  /** The same for a joint: "head" finds "mixamorig:Head". */
  findJoint(/** @type {string} */ name) {
    return this.#find(this.#jointsByName, name, this.heap.c.lope_find_joint);
  }

  /** The index of a clip that must be there. */
  clipIndex(/** @type {Name} */ clip) {
    const index = typeof clip === 'string' ? this.findClip(clip) : clip;
    if (!(index in this.clips)) throw lacks(this, 'clip', clip, this.clips);
    return index;
  }

  /** The index of a joint that must be there. */
  jointIndex(/** @type {Name} */ joint) {
    const index = typeof joint === 'string' ? this.findJoint(joint) : joint;
    if (!(index in this.joints)) throw lacks(this, 'joint', joint, this.joints);
    return index;
  }

  /** The strokes, ellipses and flat triangles to draw between the vertices of `Pose.skin`. Colours are 0xRRGGBB. */
  figure() {
    const {heap} = this, figure = (heap.c.lope_get_figure(heap.scratch, this.address), FIGURE.read(heap, heap.scratch));
    return {
      lines: arrayOf(LINE, figure.lineCount).read(heap, figure.lines),
      quads: arrayOf(QUAD, figure.quadCount).read(heap, figure.quads),
      triangles: arrayOf(TRIANGLE, figure.triangleCount).read(heap, figure.triangles),
    };
  }

  /** Its mesh as a GPU wants it, with its materials and images. */
  surface() {
    return readSurface(this.heap, this.address);
  }
}

/** The commonest mistake is to leave out the `await`. */
export function heapOf(/** @type {Character} */ character) {
  if (!(character instanceof Character)) throw new TypeError('the character must be what `await load(...)` gives');
  return character.heap;
}

function searchFor(/** @type {Character} */ {heap, address}, /** @type {string} */ name, /** @type {Heap['c'][string]} */ search) {
  const bytes = new TextEncoder().encode(`${name}\0`);
  return heap.borrow(bytes.length, at => (heap.bytes.set(bytes, at), search(address, at)));
}

function lacks(/** @type {Character} */ {file}, /** @type {string} */ what, /** @type {Name} */ name, /** @type {{name: string}[]} */ all) {
  return new LopeError('mismatch', file, `has no ${what} ${JSON.stringify(name)}; it has ${all.map(each => each.name).join(', ') || 'none'}`);
}

async function download(/** @type {string | URL} */ address) {
  try {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await response.arrayBuffer();
  } catch (error) {
    throw new LopeError('file', String(address), `cannot be fetched (${/** @type {Error} */ (error).message})`);
  }
}

/**
 * Loads a .lope file or a tight string. Rejects with a LopeError.
 * @param {string | URL | ArrayBuffer | Uint8Array} source An address to fetch, or the file's bytes.
 * @param {string} [name] What errors call the file, if it is given as bytes.
 */
export async function load(source, name) {
  const isAddress = typeof source === 'string' || source instanceof URL, file = name ?? (isAddress ? String(source) : null);
  const [contents, heap] = await Promise.all([isAddress ? download(source) : source, Heap.create()]);
  const bytes = new Uint8Array(contents), {c, scratch} = heap;
  const check = (/** @type {number} */ status) => {
    if (status) throw new LopeError(KINDS[status], file, heap.text(c.lope_message(status)));
  };
  const withFile = (/** @type {(at: number) => number} */ call) => heap.borrow(bytes.length, at => (heap.bytes.set(bytes, at), call(at)));
  const measure = () => withFile(at => c.lope_memory_needed(at, bytes.length, scratch));
  if (measure() === ERROR_VERSION) await heap.addMeshDecoder();
  check(measure());
  const size = INT.read(heap, scratch), memory = heap.allocate(size);
  check(withFile(at => c.lope_load(at, bytes.length, memory, size, scratch)));
  return new Character(heap, INT.read(heap, scratch), file);
}
