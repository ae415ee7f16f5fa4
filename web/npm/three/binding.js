// Drives a three.js model's bones from a pose.
//
// three.js asks each node for its local matrix with `updateMatrix`, and a bound bone answers from the pose.
// That alone is right, but to visit every bone and multiply its matrices costs as much as the whole walker.
// So the topmost bones also answer `updateMatrixWorld`, and set the world matrices below them in one pass.
import {Matrix4} from 'three';
import {Pose} from '../runtime/index.js';
import {matchSkeleton} from './matching.js';

/** @typedef {import('three').Object3D} Object3D */
/** @typedef {import('./matching.js').Link} Link */

// The BoundNode of retarget.c, in floats.
const OFFSET = 0, POSED = 16, JOINT = 32, PARENT = 33, NODE_SIZE = 36;

const spare = new Matrix4();
/** @type {WeakMap<Object3D, BoneBinding>} Each bound model's. */
const bindings = new WeakMap();

/** Gives a node three.js's own method back. */
const restore = (/** @type {Object3D} */ node, /** @type {'updateMatrix' | 'updateMatrixWorld'} */ method) => delete node[method];

/** Matrix4.fromArray, unrolled. The last row never changes. */
function copyAffine(/** @type {Float32Array} */ from, /** @type {number} */ at, /** @type {number[]} */ to) {
  to[0] = from[at]; to[1] = from[at + 1]; to[2] = from[at + 2];
  to[4] = from[at + 4]; to[5] = from[at + 5]; to[6] = from[at + 6];
  to[8] = from[at + 8]; to[9] = from[at + 9]; to[10] = from[at + 10];
  to[12] = from[at + 12]; to[13] = from[at + 13]; to[14] = from[at + 14];
}

export class BoneBinding {
  #nodes;
  #nodeCount;
  /** Room for a matrix for each joint, or for each node. */
  #matrices;
  /** @type {(() => void)[]} */
  #undoings = [];

  /**
   * It takes over the bones, from any earlier binding too, so their position, quaternion and scale no longer count.
   * Throws a LopeError if the model is not of this character.
   * @param {import('../runtime/index.js').Character} character
   * @param {Object3D} model Not yet animated.
   */
  constructor(character, model) {
    if (!model?.isObject3D) throw new TypeError('the model must be an Object3D, such as gltf.scene or await createModel(character)');
    bindings.get(model)?.dispose();
    bindings.set(model, this);
    const {links, scale} = matchSkeleton(character, model), {heap} = character;
    this.character = character;
    /** The model's units in one of the character's metres. */
    this.scale = 1 / scale;
    this.#nodeCount = links.length;
    this.#nodes = heap.allocate(4 * NODE_SIZE * links.length, this);
    this.#matrices = heap.allocate(4 * 16 * Math.max(character.joints.length, links.length), this);
    links.forEach(({joint, offset, parent}, i) => {
      heap.floats.set(offset.elements, this.#field(i, OFFSET));
      heap.ints[this.#field(i, JOINT)] = joint;
      heap.ints[this.#field(i, PARENT)] = parent;
    });
    heap.floats.set(spare.makeScale(scale, scale, scale).elements, this.#field(0, POSED));
    this.show(new Pose(character));

    for (let i = 0; i < links.length;) {
      if (links[i].joint < 0) {
        i++;
        continue;
      }
      this.#answerUpdateMatrixWorld(links, i);
      for (const {end} = links[i]; i < end; i++) this.#answerUpdateMatrix(links[i], i);
    }
  }

  #field(/** @type {number} */ node, /** @type {number} */ field) { return (this.#nodes >> 2) + node * NODE_SIZE + field; }
  #posed(/** @type {number} */ node, /** @type {Matrix4} */ out) { return out.fromArray(this.character.heap.floats, this.#field(node, POSED)); }

  #answerUpdateMatrix(/** @type {Link} */ {node, parent}, /** @type {number} */ index) {
    const {matrixAutoUpdate, parent: boundParent, updateMatrix} = node;
    this.#undoings.push(() => (restore(node, 'updateMatrix'), (node.matrixAutoUpdate = matrixAutoUpdate), node.updateMatrix()));
    node.matrixAutoUpdate = true;
    node.updateMatrix = () => {
      if (node.parent !== boundParent) return updateMatrix.call(node);
      this.#posed(parent, node.matrix).invert().multiply(this.#posed(index, spare));
      node.matrix.elements[15] = 1; // a parent that is scaled to nothing inverts to all zeros
      node.matrixWorldNeedsUpdate = true;
    };
  }

  /** @param {Link[]} links @param {number} top Has no joint above it. */
  #answerUpdateMatrixWorld(links, top) {
    const {heap} = this.character, {node, parent, end} = links[top], below = links.slice(top, end).map(link => link.node);
    const toParent = this.#posed(parent, new Matrix4()).invert();
    // To reach these through the nodes would miss the cache.
    const worlds = below.map(each => each.matrixWorld.elements), children = below.map(each => each.children);
    const isBound = new Set(below), boundCounts = children.map(each => each.filter(child => isBound.has(child)).length);
    // The pass knows only the skeleton as it is now.
    const giveUp = () => {
      restore(node, 'updateMatrixWorld');
      for (const each of below) each.removeEventListener('removed', giveUp);
    };
    for (const each of below) each.addEventListener('removed', giveUp);
    this.#undoings.push(giveUp);
    node.updateMatrixWorld = () => {
      spare.multiplyMatrices(links[parent].node.matrixWorld, toParent).toArray(heap.floats, heap.scratch >> 2);
      heap.c.place_nodes(heap.scratch, 4 * this.#field(top, 0), below.length, this.#matrices);
      for (let i = 0; i < worlds.length; i++) copyAffine(heap.floats, (this.#matrices >> 2) + 16 * i, worlds[i]);
      for (let i = 0; i < children.length; i++) {
        if (children[i].length === boundCounts[i]) continue;
        for (let c = 0; c < children[i].length; c++) if (!isBound.has(children[i][c])) children[i][c].updateMatrixWorld(true);
      }
    };
  }

  /** @param {Pose} pose */
  show(pose) {
    if (pose.character !== this.character) throw new TypeError('the pose is of another character');
    this.character.heap.c.retarget(pose.address, this.#matrices, this.#nodes, this.#nodeCount);
  }

  /** Gives the bones back, as they were before it was made: to an AnimationMixer, say, or a ragdoll. */
  dispose() {
    for (const undo of this.#undoings.splice(0)) undo();
  }
}
