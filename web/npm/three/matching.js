// Matches a three.js model to a character. The two skeletons share names and a shape, but may differ in
// units, in their bones' axes and in the nodes between. So they are matched in model space: each bone
// keeps the offset from its joint that it has in the bind pose.
import {Matrix4, PropertyBinding, SkinnedMesh, Vector3} from 'three';
import {LopeError, Pose} from '../runtime/index.js';

/** @typedef {import('three').Object3D} Object3D */
/** @typedef {import('../runtime/index.js').Character} Character */
/**
 * A node that has a joint, or leads to one.
 * @typedef {object} Link
 * @property {Object3D} node
 * @property {number} joint Or -1.
 * @property {Matrix4} offset From its joint; without one, from its parent.
 * @property {number} parent Among the links.
 * @property {number} end The link after its last descendant.
 */

/** Loaders strip some characters from names, and exporters add prefixes. The surest match comes first. */
const NAME_KEYS = [
  (/** @type {string} */ name) => name,
  (/** @type {string} */ name) => PropertyBinding.sanitizeNodeName(name).toLowerCase(),
  (/** @type {string} */ name) => PropertyBinding.sanitizeNodeName(name.replace(/^.*[:|]|^mixamorig\d*_?/i, '')).toLowerCase(),
];

/** @returns {Map<Object3D, number>} The joint of each node that has one. */
function matchJoints(/** @type {Character} */ {joints}, /** @type {Object3D} */ model) {
  /** @type {Object3D[]} */
  const nodes = [];
  model.traverse(node => node === model || node instanceof SkinnedMesh || nodes.push(node));
  nodes.sort((a, b) => Number('isBone' in b) - Number('isBone' in a));
  const matches = new Map(), matched = new Set();
  for (const keyOf of NAME_KEYS) {
    const keys = joints.map(({name}) => keyOf(name));
    for (const node of nodes.filter(node => !matches.has(node))) {
      const key = keyOf(node.userData.name ?? node.name), joint = keys.findIndex((each, j) => each === key && !matched.has(j));
      if (joint < 0) continue;
      matches.set(node, joint);
      matched.add(joint);
    }
  }
  return matches;
}

/** @param {Map<Object3D, Matrix4>} known Every other node of the model keeps its place under its parent. */
function poseOf(/** @type {Object3D} */ model, known = new Map()) {
  const pose = new Map([[model, new Matrix4()]]);
  model.traverse(node => {
    if (node.matrixAutoUpdate) node.updateMatrix();
    if (node !== model) pose.set(node, known.get(node) ?? new Matrix4().multiplyMatrices(pose.get(node.parent ?? model) ?? new Matrix4(), node.matrix));
  });
  return pose;
}

/**
 * The poses that may be the bind pose, each from node to model space: that of the nodes, and that of the skins,
 * which exporters state either in the model's space or in the mesh's.
 */
function restingPoses(/** @type {Object3D} */ model) {
  const ofNodes = poseOf(model), placeOf = (/** @type {Object3D} */ node) => ofNodes.get(node) ?? new Matrix4();
  const ofSkins = (/** @type {boolean} */ isInMeshSpace) => {
    const bound = new Map();
    model.traverse(mesh => {
      if (!(mesh instanceof SkinnedMesh)) return;
      const {bones, boneInverses} = mesh.skeleton;
      const binds = boneInverses.map(inverse => inverse.clone().invert().premultiply(isInMeshSpace ? placeOf(mesh) : new Matrix4()));
      // A quantized mesh's skin holds its units too.
      const units = placeOf(bones[0]).getMaxScaleOnAxis() / binds[0].getMaxScaleOnAxis();
      bones.forEach((bone, i) => bound.has(bone) || bound.set(bone, binds[i].premultiply(new Matrix4().makeScale(units, units, units))));
    });
    return poseOf(model, bound);
  };
  return [ofNodes, ofSkins(false), ofSkins(true)];
}

/** The scale, turn about Y and shift that best take some points onto others, by least squares. */
function fitSimilarity(/** @type {Vector3[]} */ from, /** @type {Vector3[]} */ to) {
  const [fromMean, toMean] = [from, to].map(points => points.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(points.length));
  let along = 0, across = 0, up = 0, fromSpread = 0, toSpread = 0;
  from.forEach((point, i) => {
    const a = point.clone().sub(fromMean), b = to[i].clone().sub(toMean);
    along += a.x * b.x + a.z * b.z;
    across += a.z * b.x - a.x * b.z;
    up += a.y * b.y;
    fromSpread += a.lengthSq();
    toSpread += b.lengthSq();
  });
  const agreement = Math.hypot(along, across) + up, scale = agreement / fromSpread;
  const matrix = new Matrix4().makeRotationY(Math.atan2(across, along)).scale(new Vector3().setScalar(scale));
  matrix.setPosition(toMean.sub(fromMean.applyMatrix4(matrix)));
  return {matrix, scale, correlation: agreement / Math.sqrt(fromSpread * toSpread) || 0};
}

/**
 * Throws a LopeError if the model is not of this character.
 * @returns {{links: Link[], scale: number}} Depth first, from the model itself; and the metres in one of its units.
 */
export function matchSkeleton(/** @type {Character} */ character, /** @type {Object3D} */ model) {
  const bindMatrices = new Pose(character).modelMatrices().slice(), joints = matchJoints(character, model);
  if (joints.size < Math.max(2, character.joints.length / 3)) {
    throw new LopeError('mismatch', character.file, `only ${joints.size} of its ${character.joints.length} joints have a bone of their name in the model`);
  }
  const bindOf = (/** @type {number} */ joint) => new Matrix4().fromArray(bindMatrices, 16 * joint);
  const originOf = (/** @type {Matrix4 | undefined} */ matrix) => new Vector3().setFromMatrixPosition(matrix ?? new Matrix4());
  const [{rest, matrix, scale}] = restingPoses(model)
    .map(rest => ({rest, ...fitSimilarity([...joints.keys()].map(node => originOf(rest.get(node))), [...joints.values()].map(j => originOf(bindOf(j))))}))
    .sort((a, b) => Math.round(1e6 * (b.correlation - a.correlation)));

  /** @type {Link[]} */
  const links = [];
  /** @type {(node: Object3D) => boolean} */
  const leadsToJoint = node => joints.has(node) || node.children.some(leadsToJoint);
  const link = (/** @type {Object3D} */ node, /** @type {number} */ parent) => {
    const joint = joints.get(node) ?? -1;
    const offset = joint < 0 ? node.matrix : bindOf(joint).invert().multiply(matrix).multiply(rest.get(node) ?? new Matrix4());
    const index = links.push({node, joint, offset, parent, end: 0}) - 1;
    for (const child of node.children.filter(leadsToJoint)) link(child, index);
    links[index].end = links.length;
  };
  link(model, -1);
  return {links, scale};
}
