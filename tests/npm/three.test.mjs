// `lope/three` drives a user's own model, and makes one from a .lope, in Node and in Chromium.
import assert from 'node:assert/strict';
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {buildSync} from 'esbuild';
import {launchBrowser} from '../support/browser.mjs';
import {corpus, make, MANNEQUIN, needsCorpus, root} from '../support/lope.mjs';
import {bandedMannequin, bandOf} from '../support/textured.mjs';
import {importThere, loadGltf, project} from './installed.mjs';

const THREE = await importThere('three'), {load, Pose} = await importThere('lope');
const {BoneBinding, createModel, ModelWalker} = await importThere('lope/three');

const mannequin = make('.glb', MANNEQUIN, '--no-gait');
const loadMade = (...words) => load(fs.readFileSync(make('.lope', ...words)), 'hero.lope');
const skeleton = await loadMade(mannequin, '--figure', 'none');

/** Every vertex of a model, in the world. */
function verticesOf(model) {
  const vertices = [];
  model.updateMatrixWorld(true);
  model.traverse(mesh => {
    for (let v = 0; mesh.isMesh && v < mesh.geometry.attributes.position.count; v++) {
      vertices.push(mesh.getVertexPosition(v, new THREE.Vector3()).applyMatrix4(mesh.matrixWorld));
    }
  });
  return vertices;
}

const largestGap = (first, second) => first.reduce((gap, point, v) => Math.max(gap, point.distanceTo(second[v])), 0);

function run(walker, seconds) {
  for (let frame = 0; frame < 60 * seconds; frame++) walker.update({velocity: {x: 2 * walker.scale, z: walker.scale}}, 1 / 60);
  return walker;
}

/** The largest gap between three.js's playing of a clip and lope's, as a share of the height. */
async function gapFromMixer(source, clip) {
  const [theirs, ours, character] = await Promise.all([loadGltf(source), loadGltf(source), loadMade(source, '--figure=none', `--clip=${clip}`, '--error=0.02%')]);
  const mixer = new THREE.AnimationMixer(theirs.scene), pose = new Pose(character), seconds = 8 / character.clips[0].fps;
  const binding = new BoneBinding(character, ours.scene);
  mixer.clipAction(theirs.animations.find(({name}) => name.endsWith(clip))).play();
  mixer.update(seconds);
  pose.sample(0, seconds);
  binding.show(pose);
  return largestGap(verticesOf(ours.scene), verticesOf(theirs.scene)) / (character.height * binding.scale);
}

test('a bound model takes the pose that its own clip gives it', async () => {
  assert.ok(await gapFromMixer(mannequin, 'run') < 0.005);
});

test('so do real characters', needsCorpus, async () => {
  for (const [name, clip] of [['khronos/fox_quantized.glb', 'Walk'], ['kaykit/knight.glb', 'Running_A'], ['quaternius-creatures/spider.glb', 'Walk']]) {
    const gap = await gapFromMixer(corpus(name), clip);
    assert.ok(gap < 0.005, `${name}: ${gap}`);
  }
});

test('a model in centimetres, turned round, with other names and shrunk by the game moves the same', async () => {
  const [plain, odd] = (await Promise.all([loadGltf(mannequin), loadGltf(mannequin)])).map(gltf => gltf.scene);
  const armature = new THREE.Group().add(...odd.children);
  armature.scale.setScalar(100);
  armature.rotation.y = 2;
  odd.add(armature).traverse(node => (node.userData.name = `mixamorig${node.name.replace(/^mixamorig/, '')}`));
  const [first, second] = [plain, odd].map(model => new ModelWalker(skeleton, model));
  odd.scale.setScalar(0.02);
  second.update({}, 0);
  assert.ok(Math.abs(second.scale - 2) < 1e-3);
  const doubled = verticesOf(run(first, 1).model).map(point => point.multiplyScalar(2));
  assert.ok(first.position.x > 1 && largestGap(verticesOf(run(second, 1).model), doubled) < 0.01);
});

test('a skin in other units and in the space of its mesh moves the same, though the nodes rest in another pose', async () => {
  const [plain, odd] = (await Promise.all([loadGltf(mannequin), loadGltf(mannequin)])).map(gltf => gltf.scene);
  const change = new THREE.Matrix4().makeRotationX(Math.PI / 2).scale(new THREE.Vector3(100, 100, 100)), back = change.clone().invert();
  const meshes = odd.getObjectsByProperty('isSkinnedMesh', true), [{skeleton: skin}] = meshes;
  for (const positions of new Set(meshes.map(mesh => mesh.geometry.attributes.position))) positions.applyMatrix4(change);
  for (const mesh of meshes) mesh.rotation.x = -Math.PI / 2;
  for (const inverse of skin.boneInverses) inverse.multiply(back);
  skin.bones.find(({name}) => /LeftArm/.test(name)).rotation.z += 1;
  assert.ok(largestGap(...[plain, odd].map(model => verticesOf(run(new ModelWalker(skeleton, model), 1).model))) < 0.005);
});

test('a planted foot of a scaled model stays where it is', async () => {
  const {scene} = await loadGltf(mannequin);
  scene.scale.setScalar(3);
  const walker = run(new ModelWalker(skeleton, scene), 3), toe = scene.getObjectsByProperty('isBone', true).find(({name}) => /LeftToe/.test(name));
  const places = Array.from({length: 60}, () => (run(walker, 1 / 60), toe.getWorldPosition(new THREE.Vector3())));
  const speeds = places.slice(1).map((place, i) => 60 * place.distanceTo(places[i]));
  assert.ok(speeds.filter(speed => speed < 0.05 * walker.speed).length >= 8, `${speeds}`);
});

test('a render gives each node the world matrix that it reports itself, whatever holds the model and whatever it holds', async () => {
  const {scene: model} = await loadGltf(mannequin), lift = new THREE.Group().add(model), sword = new THREE.Group().add(new THREE.Object3D());
  const walker = new ModelWalker(skeleton, model), nodes = [];
  run(walker, 0.5).model.updateMatrixWorld();
  model.getObjectsByProperty('isBone', true).find(({name}) => /RightHand/.test(name)).add(sword.translateY(0.3));
  lift.traverse(node => nodes.push(node));
  for (const isStill of [false, true]) {
    model.matrixAutoUpdate = !isStill;
    run(walker, 0.3);
    lift.translateX(5).rotateY(1).updateMatrixWorld();
    const rendered = nodes.map(node => node.matrixWorld.clone());
    lift.updateWorldMatrix(false, true);
    nodes.forEach((node, i) => assert.ok(node.matrixWorld.elements.every((value, k) => Math.abs(value - rendered[i].elements[k]) < 1e-4), node.name));
  }
});

test('a bone that is moved to another parent stays where it is put, and what takes its place is carried', async () => {
  const {scene: model} = await loadGltf(mannequin), world = new THREE.Group().add(model), hook = new THREE.Object3D();
  const walker = run(new ModelWalker(skeleton, model), 0.5), placeOf = node => new THREE.Vector3().setFromMatrixPosition(node.matrixWorld);
  const hand = model.getObjectsByProperty('isBone', true).find(({name}) => /RightHand/.test(name)), arm = hand.parent;
  const dropped = hand.getWorldPosition(new THREE.Vector3());
  world.attach(hand);
  arm.add(hook);
  run(walker, 0.5);
  world.updateMatrixWorld();
  assert.ok(largestGap([placeOf(hand), placeOf(hook)], [dropped, placeOf(arm)]) < 1e-4 && placeOf(arm).distanceTo(dropped) > 0.5);
});

test('a model can be given back, and bound again any number of times, even with no skin or no size', async () => {
  const [{scene: model}, {scene: fresh}] = await Promise.all([loadGltf(mannequin), loadGltf(mannequin)]);
  const bonesOf = root => root.getObjectsByProperty('isBone', true).map(bone => bone.getWorldPosition(new THREE.Vector3()));
  for (const mesh of model.getObjectsByProperty('isSkinnedMesh', true)) mesh.removeFromParent();
  model.scale.setScalar(0);
  let walker;
  for (let life = 0; life < 3; life++) {
    walker = new ModelWalker(skeleton, model);
    model.scale.setScalar(1);
    assert.ok(Math.abs(run(walker, 0.4).scale - 1) < 1e-3);
  }
  walker.dispose();
  model.position.set(0, 0, 0);
  model.quaternion.identity();
  assert.ok(largestGap(bonesOf(model), bonesOf(fresh)) < 1e-6);
});

test('a clone of a bound model is at rest, and can be bound too', async () => {
  const {clone} = await importThere('three/addons/utils/SkeletonUtils.js');
  const first = run(new ModelWalker(skeleton, (await loadGltf(mannequin)).scene), 1), copy = clone(first.model);
  copy.position.set(0, 0, 0);
  copy.quaternion.identity();
  assert.ok(largestGap(verticesOf(run(new ModelWalker(skeleton, copy), 1).model), verticesOf(first.model)) < 0.001);
});

test('the mesh of a .lope is skinned as the runtime skins it', async () => {
  const character = await loadMade(MANNEQUIN, '--figure=mesh', '--clip=run'), model = await createModel(character), pose = new Pose(character);
  pose.sample('run', 0.2);
  new BoneBinding(character, model).show(pose);
  const expected = [...character.surface().sources].map(v => new THREE.Vector3().fromArray(pose.skin(), 3 * v));
  const gap = largestGap(verticesOf(model), expected);
  assert.ok(model.isSkinnedMesh && gap < 0.001, `${gap}`);
});

test('the wrong model, or no mesh, is refused by name', async () => {
  assert.throws(() => new ModelWalker(skeleton, new THREE.Group()), {file: 'hero.lope', cause: /only 0 of its \d+ joints/});
  assert.throws(() => new ModelWalker(skeleton, {scene: new THREE.Group()}), /gltf.scene/);
  await assert.rejects(createModel(skeleton), {file: 'hero.lope', cause: /--figure mesh/});
});

test('the example game draws a textured hero, who walks to a coin', async t => {
  fs.cpSync(path.join(root, 'examples/three'), project, {recursive: true});
  fs.copyFileSync(make('.lope', bandedMannequin(), '--figure=mesh', '--reorder'), path.join(project, 'hero.lope'));
  buildSync({absWorkingDir: project, entryPoints: ['game.js'], bundle: true, format: 'esm', outfile: 'bundle.js'});
  const server = spawn(process.execPath, [path.join(root, 'web/serve.mjs'), project, '0']);
  const [address] = /http\S+/.exec((await once(server.stdout, 'data'))[0]);
  const browser = await launchBrowser('--enable-unsafe-swiftshader');
  t.after(() => (server.kill(), browser.close()));
  const page = await browser.newPage({viewport: {width: 320, height: 320}}), errors = [];
  page.setDefaultTimeout(120_000);
  page.on('pageerror', error => errors.push(error.message));
  await page.goto(address);
  await page.getByText('0 of 5 coins').waitFor();
  await page.keyboard.down('ArrowUp');
  await page.getByText('1 of 5 coins').waitFor();
  const pixels = await page.evaluate(() => new Promise(resolve => requestAnimationFrame(() => {
    const context = new OffscreenCanvas(320, 320).getContext('2d');
    context.drawImage(document.querySelector('canvas'), 0, 0);
    resolve([...new Uint32Array(context.getImageData(120, 100, 80, 120).data.buffer)]);
  })));
  const count = band => pixels.filter(pixel => bandOf(pixel) === band).length; // red and blue count alike
  assert.ok(count(1) > 100 && count(-1) > 100, `${count(1)} and ${count(-1)} pixels`);
  assert.deepEqual(errors, []);
});
