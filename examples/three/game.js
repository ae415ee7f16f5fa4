// A little platformer: collect the coins.
import * as THREE from 'three';
import {load} from 'lope';
import {createModel, ModelWalker} from 'lope/three';
import {createLevel, groundHeight} from './level.js';

const JUMP_HEIGHT = 1, LONGEST_FRAME = 0.1, CAMERA_OFFSET = new THREE.Vector3(0, 2.8, 4.5);

const {scene, coins} = createLevel();
const character = await load('hero.lope');
const hero = new ModelWalker(character, await createModel(character)); // or a glTF's scene
hero.ground = groundHeight;
hero.model.castShadow = true;
scene.add(hero.model);

const keys = new Set();
onkeydown = ({code, repeat}) => {
  keys.add(code);
  if (code === 'Space' && !repeat && !hero.airborne) hero.jump(JUMP_HEIGHT);
};
onkeyup = ({code}) => keys.delete(code);
onblur = () => keys.clear();

const controls = {velocity: new THREE.Vector3(), crouch: 0, look: /** @type {THREE.Vector3 | null} */ (null)};
function readKeys() {
  const held = (/** @type {string} */ code) => Number(keys.has(code));
  const {speed} = character.cycles[held('ShiftLeft') || held('ShiftRight') ? character.cycles.length - 1 : 0];
  controls.velocity.set(held('ArrowRight') - held('ArrowLeft'), 0, held('ArrowDown') - held('ArrowUp')).setLength(speed);
  controls.crouch = held('KeyC');
}

const score = /** @type {HTMLElement} */ (document.getElementById('score')), chest = new THREE.Vector3();
const showScore = () => (score.textContent = `${coins.filter(coin => !coin.visible).length} of ${coins.length} coins`);
function collectCoins(/** @type {number} */ seconds) {
  chest.copy(hero.position).y += 0.6 * character.height;
  controls.look = null;
  for (const coin of coins) {
    const distance = coin.visible ? coin.position.distanceTo(chest) : Infinity;
    coin.rotation.y += 3 * seconds;
    if (distance < 3) controls.look = coin.position;
    if (distance < 0.6) {
      coin.visible = false;
      showScore();
    }
  }
}

const renderer = new THREE.WebGLRenderer({antialias: true}), camera = new THREE.PerspectiveCamera(), focus = new THREE.Vector3();
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);
function fitWindow() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
onresize = fitWindow;
fitWindow();
showScore();

let last = performance.now();
renderer.setAnimationLoop(now => {
  const seconds = THREE.MathUtils.clamp((now - last) / 1000, 0, LONGEST_FRAME);
  last = now;
  readKeys();
  hero.update(controls, seconds);
  collectCoins(seconds);
  focus.lerp(chest, 1 - Math.exp(-6 * seconds));
  camera.position.addVectors(focus, CAMERA_OFFSET);
  camera.lookAt(focus);
  renderer.render(scene, camera);
});
