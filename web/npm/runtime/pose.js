// A pose: clips sampled and blended, bent by IK, and turned into matrices or vertices.
import {heapOf} from './character.js';
import {FloatBlock} from './heap.js';
import {AIM_OPTIONS, LIMB, REACH_OPTIONS, VEC3} from './structs.js';

/** @typedef {import('./character.js').Name} Name */
/** @typedef {import('./heap.js').Vector} Vector */

/** How to play a clip: HOLD or LOOP, and perhaps either of the others, by `|`. */
export const HOLD = 0, LOOP = 1, IN_PLACE = 2, FACE_AS_GAIT = 4;

const TRANSFORM_FLOATS = 10, MATRIX_FLOATS = 16;

/** The arrays that it returns are its own. Each is good until the same call, or until its character's memory grows for a new pose, walker or surface. */
export class Pose {
  #heap;
  #model;
  #skinning;
  #joint;
  /** @type {FloatBlock | undefined} */
  #vertices;

  /** It starts as the bind pose. */
  constructor(/** @type {import('./character.js').Character} */ character) {
    const heap = heapOf(character), {address} = character, size = heap.c.lope_pose_size(address);
    this.character = character;
    this.address = heap.c.lope_pose_init(address, heap.allocate(size, this), size);
    this.#heap = heap;
    this.#model = new FloatBlock(heap, MATRIX_FLOATS * character.joints.length);
    this.#skinning = new FloatBlock(heap, MATRIX_FLOATS * character.joints.length);
    this.#joint = new FloatBlock(heap, TRANSFORM_FLOATS);
  }

  /** Sets it to a clip, `seconds` from its start. */
  sample(/** @type {Name} */ clip, /** @type {number} */ seconds, /** @type {number} */ how = LOOP) {
    this.#heap.c.lope_sample(this.address, this.character.clipIndex(clip), seconds, how);
  }

  /** Blends it by `weight` (0 to 1) toward what `sample` would give. */
  fade(/** @type {Name} */ clip, /** @type {number} */ seconds, /** @type {number} */ weight, /** @type {number} */ how = LOOP) {
    this.#heap.c.lope_fade(this.address, this.character.clipIndex(clip), seconds, how, weight);
  }

  /**
   * Blends it toward another pose of the same character.
   * @param {Pose} toward
   * @param {number} weight
   * @param {Name} [branch] Only this joint and its descendants.
   */
  blend(toward, weight, branch) {
    if (toward.character !== this.character) throw new TypeError('the poses are of different characters');
    if (branch === undefined) this.#heap.c.lope_blend(this.address, toward.address, weight);
    else this.#heap.c.lope_blend_branch(this.address, toward.address, this.character.jointIndex(branch), weight);
  }

  /**
   * A clip's root motion between two times, for use with IN_PLACE.
   * @template {{x: number, y: number, z: number}} Out
   * @param {Name} clip
   * @param {number} from
   * @param {number} to
   * @param {number} how
   * @param {Out} out
   */
  rootMotion(clip, from, to, how, out) {
    const {c, scratch, floats} = this.#heap;
    c.lope_root_motion(scratch, this.character.address, this.character.clipIndex(clip), from, to, how);
    out.x = floats[scratch >> 2];
    out.y = floats[(scratch >> 2) + 1];
    out.z = floats[(scratch >> 2) + 2];
    return out;
  }

  /** A joint's local transform: a quaternion (x, y, z, w), a translation and a scale. */
  getJoint(/** @type {Name} */ joint) {
    this.#heap.c.lope_get_joint(this.#joint.address, this.address, this.character.jointIndex(joint));
    return this.#joint.view;
  }

  setJoint(/** @type {Name} */ joint, /** @type {ArrayLike<number>} */ transform) {
    this.#joint.view.set(transform);
    this.#heap.c.lope_set_joint(this.address, this.character.jointIndex(joint), this.#joint.address);
  }

  /**
   * Two-bone IK, toward a place in model space.
   * @param {ReturnType<typeof LIMB.read>} limb One of `character.body.arms` or `legs`.
   * @param {Vector} target
   * @param {number} weight
   * @param {{bend?: Vector}} [options] The way to point the elbow or knee.
   */
  reach(limb, target, weight = 1, options) {
    const heap = this.#heap, {scratch, ints} = heap, place = scratch + LIMB.size, how = place + VEC3.size;
    ints[(scratch + LIMB.at.upper) >> 2] = limb.upper;
    ints[(scratch + LIMB.at.lower) >> 2] = limb.lower;
    ints[(scratch + LIMB.at.end) >> 2] = limb.end;
    ints[(how + REACH_OPTIONS.at.rotation) >> 2] = 0;
    heap.putVector(how + REACH_OPTIONS.at.bend, options?.bend);
    heap.c.lope_reach(this.address, scratch, heap.putVector(place, target), weight, how);
  }

  /**
   * Turns a joint to point at a place in model space.
   * @param {Name} joint
   * @param {Vector} target
   * @param {number} weight
   * @param {{axis?: Vector, ancestors?: number, maxAngle?: number}} [options] As in lope_aim_options.
   */
  aim(joint, target, weight = 1, options) {
    const heap = this.#heap, how = heap.scratch + VEC3.size, index = this.character.jointIndex(joint);
    heap.putVector(how + AIM_OPTIONS.at.axis, options?.axis);
    heap.ints[(how + AIM_OPTIONS.at.ancestors) >> 2] = options?.ancestors ?? 0;
    heap.floats[(how + AIM_OPTIONS.at.maxAngle) >> 2] = options?.maxAngle ?? 0;
    heap.c.lope_aim(this.address, index, heap.putVector(heap.scratch, target), weight, how);
  }

  /** Sixteen numbers a joint, column-major: from its own space to model space. */
  modelMatrices() {
    this.#heap.c.lope_model_matrices(this.address, this.#model.address);
    return this.#model.view;
  }

  /** The same from the bind pose to this one, for a vertex shader. */
  skinningMatrices() {
    this.#heap.c.lope_model_matrices(this.address, this.#skinning.address);
    this.#heap.c.lope_skinning_matrices(this.character.address, this.#skinning.address, this.#skinning.address);
    return this.#skinning.view;
  }

  /** The x, y and z of each of the figure's vertices, in model space. */
  skin() {
    this.#vertices ??= new FloatBlock(this.#heap, 3 * this.character.vertexCount);
    this.skinningMatrices();
    this.#heap.c.lope_skin(this.address, this.#skinning.address, this.#vertices.address, 0);
    return this.#vertices.view;
  }
}
