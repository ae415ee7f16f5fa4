// Makes a three.js model from a character's own mesh.
import * as THREE from 'three';
import {LopeError, Pose} from '../runtime/index.js';

/** @typedef {import('../runtime/index.js').Character} Character */
/** @typedef {ReturnType<Character['surface']>} Surface */

const WRAPS = {repeat: THREE.RepeatWrapping, clamp: THREE.ClampToEdgeWrapping, mirror: THREE.MirroredRepeatWrapping};

/** three.js takes vertex colours as linear light. */
function linearColours(/** @type {Uint8Array} */ colours) {
  const linear = new Float32Array(colours.length / 4 * 3), colour = new THREE.Color();
  for (let v = 0; 4 * v < colours.length; v++) {
    colour.setRGB(colours[4 * v] / 255, colours[4 * v + 1] / 255, colours[4 * v + 2] / 255, THREE.SRGBColorSpace).toArray(linear, 3 * v);
  }
  return linear;
}

/** @param {number} stillBone Takes the vertices that no joint moves, which a shader would send to the origin. */
function createGeometry(/** @type {Surface} */ {positions, normals, uvs, colours, joints, weights, indices, batches}, stillBone) {
  for (let i = 0; i < weights.length; i += 4) if (weights[i] === 0) [joints[i], weights[i]] = [stillBone, 1];
  const geometry = new THREE.BufferGeometry()
    .setAttribute('position', new THREE.BufferAttribute(positions, 3))
    .setAttribute('normal', new THREE.BufferAttribute(normals, 3))
    .setAttribute('uv', new THREE.BufferAttribute(uvs, 2))
    .setAttribute('color', new THREE.BufferAttribute(linearColours(colours), 3))
    .setAttribute('skinIndex', new THREE.BufferAttribute(joints, 4))
    .setAttribute('skinWeight', new THREE.BufferAttribute(weights, 4))
    .setIndex(new THREE.BufferAttribute(indices, 1));
  for (const {firstIndex, indexCount, material} of batches) geometry.addGroup(firstIndex, indexCount, material);
  return geometry;
}

function createMaterial(/** @type {Surface['materials'][number]} */ material, /** @type {ImageBitmap[]} */ images) {
  const {name, colour, emission, alpha, alphaMode, wrap} = material;
  const textureOf = (/** @type {number} */ image) => (image < 0 ? null : Object.assign(new THREE.Texture(images[image]), {
    wrapS: WRAPS[wrap[0]], wrapT: WRAPS[wrap[1]], magFilter: material.nearest ? THREE.NearestFilter : THREE.LinearFilter,
    colorSpace: THREE.SRGBColorSpace, flipY: false, needsUpdate: true,
  }));
  return new THREE.MeshStandardMaterial({
    name, color: new THREE.Color().fromArray(colour), map: textureOf(material.image), vertexColors: material.flatColours,
    emissive: new THREE.Color().fromArray(emission), emissiveMap: textureOf(material.emissionImage),
    roughness: material.roughness, metalness: material.metallic, side: material.doubleSided ? THREE.DoubleSide : THREE.FrontSide,
    opacity: alpha, transparent: alphaMode === 'blend', depthWrite: alphaMode !== 'blend', alphaTest: alphaMode === 'mask' ? material.alphaCutoff : 0,
  });
}

/** Its joints in the bind pose, under one more bone that stays still and comes last. */
function createSkeleton(/** @type {Character} */ character) {
  const pose = new Pose(character), root = new THREE.Bone(), bones = character.joints.map(() => new THREE.Bone());
  root.name = 'lope root';
  character.joints.forEach(({name, parent}, j) => {
    const local = pose.getJoint(j), bone = bones[j];
    bone.name = name;
    bone.quaternion.fromArray(local);
    bone.position.fromArray(local, 4);
    bone.scale.fromArray(local, 7);
    (bones[parent] ?? root).add(bone);
  });
  root.updateMatrixWorld();
  return new THREE.Skeleton([...bones, root]);
}

/**
 * A textured SkinnedMesh, in metres, with its bones as its children. Rejects with a LopeError.
 * @param {Character} character Made with --figure mesh.
 */
export async function createModel(character) {
  const surface = character.surface();
  if (!surface.indices.length) throw new LopeError('mismatch', character.file, 'has no mesh; make it with --figure mesh');
  const images = await Promise.all(surface.images.map(({bytes, type}, i) =>
    createImageBitmap(new Blob([bytes], {type}), {premultiplyAlpha: 'none', colorSpaceConversion: 'none'})
      .catch(() => Promise.reject(new LopeError('damaged', character.file, `its image ${i + 1} cannot be decoded`)))));
  const skeleton = createSkeleton(character), stillBone = character.joints.length;
  const mesh = new THREE.SkinnedMesh(createGeometry(surface, stillBone), surface.materials.map(material => createMaterial(material, images)));
  mesh.add(skeleton.bones[stillBone]).bind(skeleton, new THREE.Matrix4());
  // three.js would cull it by the bounds of its first pose, which a fall or a leap leaves.
  mesh.geometry.computeBoundingSphere();
  mesh.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 2 * (character.height + (mesh.geometry.boundingSphere?.radius ?? 0)));
  return mesh;
}
