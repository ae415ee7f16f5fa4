// The scenery: blocks to climb, and coins to find.
import * as THREE from 'three';

const BLOCKS = [
  ...[1, 2, 3, 4].map(step => ({x: 0, z: -3.6 - 0.4 * step, width: 2, depth: 0.4, height: 0.15 * step})),
  {x: 0, z: -6.4, width: 2, depth: 2, height: 0.6},
  {x: 3, z: -6.4, width: 2, depth: 2, height: 1.2},
  {x: 3, z: -3.4, width: 2, depth: 2, height: 1.9},
  {x: -3, z: -2, width: 1.5, depth: 1.5, height: 0.7},
];
const COINS = [[0, -2], [0, -6.4], [3, -6.4], [3, -3.4], [-3, -2]];

export function groundHeight(/** @type {number} */ x, /** @type {number} */ z) {
  let height = 0;
  for (const block of BLOCKS) {
    if (Math.abs(x - block.x) <= block.width / 2 && Math.abs(z - block.z) <= block.depth / 2) height = Math.max(height, block.height);
  }
  return height;
}

function createMesh(/** @type {THREE.BufferGeometry} */ geometry, /** @type {string} */ color, /** @type {number[]} */ position) {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({color}));
  mesh.position.fromArray(position);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

export function createLevel() {
  const scene = new THREE.Scene(), sun = new THREE.DirectionalLight('white', 2);
  scene.background = new THREE.Color('#cfe6f5');
  scene.fog = new THREE.Fog(scene.background, 12, 40);
  sun.position.set(6, 12, 5);
  sun.castShadow = true;
  sun.shadow.normalBias = 0.03;
  sun.shadow.mapSize.setScalar(1024);
  Object.assign(sun.shadow.camera, {left: -10, right: 10, top: 10, bottom: -10});
  const coins = COINS.map(([x, z]) => createMesh(new THREE.TorusGeometry(0.16, 0.06), 'gold', [x, groundHeight(x, z) + 1, z]));
  scene.add(sun, new THREE.HemisphereLight('white', '#8a8070', 1.6), ...coins,
    createMesh(new THREE.BoxGeometry(200, 1, 200), '#8fb573', [0, -0.5, 0]),
    ...BLOCKS.map(({x, z, width, depth, height}) => createMesh(new THREE.BoxGeometry(width, height, depth), '#d8c7a8', [x, height / 2, z])));
  return {scene, coins};
}
