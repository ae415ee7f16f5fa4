// Times 100 characters under lope/three beside three.js's AnimationMixer, blending the same walk and
// run, and weighs the garbage of a frame. It needs the target `npm`.
// node --expose-gc bench/three.mjs [MODEL.glb, with clips named idle, walk and run]
import fs from 'node:fs';
import {getHeapStatistics} from 'node:v8';
import {importThere, loadGltf} from '../tests/npm/installed.mjs';
import {make, MANNEQUIN} from '../tests/support/lope.mjs';

const THREE = await importThere('three'), {clone} = await importThere('three/addons/utils/SkeletonUtils.js');
const {load, Walker} = await importThere('lope'), {ModelWalker} = await importThere('lope/three');

const COUNT = 100, FRAMES = 60, ROUNDS = 15, SECONDS = 1 / 60;
const source = process.argv[2] ?? make('.glb', MANNEQUIN, '--no-gait');
const gltf = await loadGltf(source), character = await load(fs.readFileSync(make('.lope', source, '--figure', 'none')));
if (character.cycles.length < 2) throw new Error(`${source} needs both a walk and a run`);
const crowd = create => Array.from({length: COUNT}, (_, i) => create(clone(gltf.scene), i / COUNT));

const mixers = crowd((model, phase) => {
  const mixer = new THREE.AnimationMixer(model);
  for (const {name} of character.cycles.slice(0, 2)) {
    mixer.clipAction(gltf.animations.find(clip => clip.name === name)).setDuration(1).setEffectiveWeight(0.5).play();
  }
  return mixer.update(phase);
});
const jog = (character.cycles[0].speed + character.cycles[1].speed) / 2, controls = {velocity: {x: 0, y: 0, z: 0}};
const walkers = crowd((model, phase) => {
  const walker = new ModelWalker(character, model);
  controls.velocity.z = jog * walker.scale;
  walker.place({x: 0, z: 0}, 0, controls.velocity.z, phase);
  return walker;
});
const bare = walkers.map(({scale}) => Object.assign(new Walker(character), {scale, ground: () => 0, onFootfall() {}}));

/** @type {Record<string, (i: number) => void>} Each ends with what a renderer needs: the bones' world matrices. */
const WAYS = {
  'AnimationMixer': i => mixers[i].update(SECONDS).getRoot().updateMatrixWorld(),
  'lope/three': i => (walkers[i].update(controls, SECONDS), walkers[i].model.updateMatrixWorld()),
  'lope, with ground': i => (bare[i].move(controls, SECONDS), void bare[i].updatePose().skinningMatrices()),
};

function play(step, frames) {
  for (let frame = 0; frame < frames; frame++) for (let i = 0; i < COUNT; i++) step(i);
}

const rounds = Object.fromEntries(Object.keys(WAYS).map(name => [name, {milliseconds: [], bytes: []}]));
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, step] of Object.entries(WAYS)) {
    const start = process.cpuUsage();
    play(step, FRAMES);
    const {user, system} = process.cpuUsage(start);
    globalThis.gc({type: 'minor'}); // a full one would throw away optimised code
    const before = getHeapStatistics().used_heap_size;
    play(step, 10);
    rounds[name].bytes.push((getHeapStatistics().used_heap_size - before) / (10 * COUNT));
    rounds[name].milliseconds.push((user + system) / 1000 / FRAMES);
  }
}
console.log(`${COUNT} characters of ${character.joints.length} joints, best of ${ROUNDS} rounds`);
for (const [name, {milliseconds, bytes}] of Object.entries(rounds)) {
  const garbage = bytes.sort((a, b) => a - b)[ROUNDS >> 1]; // the median, as the compiler allocates in some rounds
  console.log(`${name.padEnd(18)} ${Math.min(...milliseconds).toFixed(2)} ms a frame, ${garbage.toFixed(1)} bytes of garbage a character`);
}
