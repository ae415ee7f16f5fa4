// One instance of the C runtime, with its memory. Each character has its own, so that the garbage
// collector frees it whole.
import runtime from './runtime.wasm';
import {roundUp} from './structs.js';

/** @typedef {{x: number, y?: number, z: number}} Vector Any object with these, such as a THREE.Vector3. */

const PAGE = 65536, ALIGNMENT = 16, SCRATCH_BYTES = 256;

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiledRuntime;
/** @type {Promise<WebAssembly.Module> | undefined} */
let compiledDecoder;

async function compile(/** @type {string} */ text) {
  const zipped = new Blob([Uint8Array.from(atob(text), letter => letter.charCodeAt(0))]);
  return WebAssembly.compile(await new Response(zipped.stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer());
}

export class Heap {
  /** @type {(place: number) => void} Answers the walker that is moving. */
  ground = () => {};
  /** @type {Map<number, number[]>} By size. */
  #freeBlocks = new Map();
  #registry = new FinalizationRegistry((/** @type {number[]} */ [size, block]) => this.#freeBlocks.get(size)?.push(block));
  #memory;
  #top;
  /** @type {Function | null} */
  #readMesh = null;

  static async create() {
    const {exports} = await WebAssembly.instantiate(await (compiledRuntime ??= compile(runtime)), {game: {
      ground: (/** @type {number} */ place) => heap.ground(place),
      read_mesh: (/** @type {number} */ reader) => heap.#readMesh !== null && (heap.#readMesh(reader), true),
    }});
    const heap = /** @type {Heap} */ (new Heap(exports));
    return heap;
  }

  /** It is a quarter of the runtime, and only a file that holds a mesh needs it. */
  async addMeshDecoder() {
    const {default: decoder} = await import('./mesh_decoder.wasm');
    const {exports} = await WebAssembly.instantiate(await (compiledDecoder ??= compile(decoder)), {env: {memory: this.#memory}});
    this.#readMesh = /** @type {Function} */ (exports.lopei_read_mesh);
  }

  /** @param {WebAssembly.Exports} exports */
  constructor(exports) {
    /** The functions of lope.h. A struct is passed by its address, and one is returned at an address that comes first. */
    this.c = /** @type {Record<string, (...values: (number | boolean)[]) => number>} */ (exports);
    this.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    /** Room for the arguments and results of one call. */
    this.scratch = roundUp(/** @type {WebAssembly.Global} */ (exports.__heap_base).value, ALIGNMENT);
    this.#top = this.scratch + SCRATCH_BYTES;
    this.bytes = new Uint8Array(0);
    this.ints = new Int32Array(0);
    this.floats = new Float32Array(0);
    this.doubles = new Float64Array(0);
    this.#grow(this.#top);
  }

  #grow(/** @type {number} */ size) {
    if (size <= this.bytes.length) return;
    this.#memory.grow(Math.max(0, Math.ceil((size - this.#memory.buffer.byteLength) / PAGE)));
    this.bytes = new Uint8Array(this.#memory.buffer);
    this.ints = new Int32Array(this.#memory.buffer);
    this.floats = new Float32Array(this.#memory.buffer);
    this.doubles = new Float64Array(this.#memory.buffer);
  }

  /**
   * @param {number} size
   * @param {object} [owner] The block is used again once this has been collected.
   */
  allocate(size, owner) {
    if (owner && !this.#freeBlocks.has(size)) this.#freeBlocks.set(size, []);
    let block = this.#freeBlocks.get(size)?.pop();
    if (block === undefined) {
      block = this.#top;
      this.#grow(block + size);
      this.#top += roundUp(size, ALIGNMENT);
    }
    if (owner) this.#registry.register(owner, [size, block]);
    return block;
  }

  /**
   * Lends room until `use` returns.
   * @template T
   * @param {number} size
   * @param {(block: number) => T} use Must not allocate.
   */
  borrow(size, use) {
    this.#grow(this.#top + size);
    return use(this.#top);
  }

  /** @param {number} at */
  text(at) {
    return new TextDecoder().decode(this.bytes.subarray(at, this.bytes.indexOf(0, at)));
  }

  /** Writes a lope_vec3, and gives its address. A y that is left out is 0. */
  putVector(/** @type {number} */ at, /** @type {Vector | null | undefined} */ vector) {
    if (!vector) return (this.floats.fill(0, at >> 2, (at >> 2) + 3), at);
    if (typeof vector.x !== 'number' || typeof vector.z !== 'number') throw new TypeError('a vector needs an x and a z; y is up');
    this.floats[at >> 2] = vector.x;
    this.floats[(at >> 2) + 1] = vector.y ?? 0;
    this.floats[(at >> 2) + 2] = vector.z;
    return at;
  }
}

/** Floats in a heap. Its view dies when the heap grows, and is then made again. */
export class FloatBlock {
  #heap;
  #length;
  #view = new Float32Array(0);

  constructor(/** @type {Heap} */ heap, /** @type {number} */ length) {
    this.#heap = heap;
    this.#length = length;
    this.address = heap.allocate(4 * length, this);
  }

  get view() {
    if (this.#view.length !== this.#length) this.#view = this.#heap.floats.subarray(this.address >> 2, (this.address >> 2) + this.#length);
    return this.#view;
  }
}
