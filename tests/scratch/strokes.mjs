// Made-up clips, and comparing what Scratch draws with what lope does.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {MANNEQUIN, STICK, attempt, dump, file, folder, make} from '../support/lope.mjs';

const madeFrom = new Map();

/** Makes a project, a sprite and the string that both hold: once for the same words, so only read them.
 * The figure is a stick figure unless the words choose another. */
export function makeAll(...words) {
  const key = JSON.stringify(words);
  if (!madeFrom.has(key)) {
    const made = folder();
    const figure = words.some(word => /^--(figure|faces|moves)/.test(word)) ? [] : STICK;
    const [project, sprite, txt] = ['sb3', 'sprite3', 'txt'].map(kind => path.join(made, `out.${kind}`));
    const {status, stderr} = attempt('make', ...words, ...figure, '-o', project, '-o', sprite, '-o', txt);
    assert.equal(status, 0, stderr);
    madeFrom.set(key, {project, sprite, txt, report: stderr, string: fs.readFileSync(txt, 'utf8')});
  }
  return madeFrom.get(key);
}

/** A BVH file of a bendy stalk that wanders about, at 30 frames a second. */
export function wanderer(frames, name = 'wander', tempo = 1) {
  const joint = depth => depth === 5 ? 'End Site { OFFSET 0 0.3 0 }'
    : `JOINT j${depth} { OFFSET 0.05 0.3 0 CHANNELS 3 Zrotation Xrotation Yrotation ${joint(depth + 1)} }`;
  const row = (_, frame) => [frame / 40, 0, Math.sin(frame / 50), 0, 0, frame * 4,
    ...Array.from({length: 12}, (_, i) => 25 * Math.sin(tempo * frame / (5 + i) + i))].join(' ');
  return file(`${name}.bvh`, `HIERARCHY\nROOT base { OFFSET 0 0 0
    CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation ${joint(1)} }
    MOTION\nFrames: ${frames}\nFrame Time: ${1 / 30}\n${Array.from({length: frames}, row).join('\n')}\n`);
}

/** A BVH file of a chain of joints that each sway by these degrees: a rig as heavy as a test likes. */
export function chain({joints, frames, degrees}) {
  const channels = 'CHANNELS 3 Zrotation Xrotation Yrotation';
  const joint = depth => depth === joints ? 'End Site { OFFSET 0 0.05 0 }'
    : `JOINT j${depth} { OFFSET 0 0.05 0 ${channels} ${joint(depth + 1)} }`;
  const row = (_, frame) => Array.from({length: 3 * joints}, (_, i) => degrees * Math.sin(frame / (5 + i % 7) + i)).join(' ');
  return file('chain.bvh', `HIERARCHY\nROOT base { OFFSET 0 0 0 ${channels} ${joint(1)} }
    MOTION\nFrames: ${frames}\nFrame Time: ${1 / 30}\n${Array.from({length: frames}, row).join('\n')}\n`);
}

/** A folder of OBJ frames: a kite whose tail leaps, so that a delta string needs its brackets. */
export function kite(frames) {
  const frame = (_, f) => [`kite${f}.obj`, `v 0 2 0\nv -0.4 1.5 0\nv 0 1 0\nv 0.4 1.5 ${Math.sin(f / 4) / 9}
v ${Math.sin(f) / 2} 0.5 0\nv ${Math.cos(f / 9) / 2} 0 ${f / 99}\nf 1 2 3 4\nl 3 5\nl 5 6\n`];
  return folder(Object.fromEntries(Array.from({length: frames}, frame)));
}

/** The mannequin as a .glb, after `change` has had its JSON and a way to animate a node. */
export function mannequinWith(change, ...words) {
  const glb = fs.readFileSync(make('.glb', MANNEQUIN, '--no-gait', ...words));
  const jsonEnd = 20 + glb.readUInt32LE(12);
  const json = JSON.parse(glb.subarray(20, jsonEnd));
  const uri = bytes => `data:application/octet-stream;base64,${bytes.toString('base64')}`;
  json.buffers[0].uri = uri(glb.subarray(jsonEnd + 8));
  const accessor = (type, rows) => {
    const bytes = Buffer.from(new Float32Array(rows.flat()).buffer), byteLength = bytes.length;
    const buffer = json.buffers.push({uri: uri(bytes), byteLength}) - 1;
    const bufferView = json.bufferViews.push({buffer, byteLength}) - 1;
    return json.accessors.push({bufferView, componentType: 5126, type, count: rows.length}) - 1;
  };
  /** Spreads these values over each clip. */
  const animate = (node, path, values) => json.animations.forEach(({samplers, channels}) => {
    const seconds = Math.max(...samplers.map(sampler => json.accessors[sampler.input].max?.[0] ?? 0));
    const input = accessor('SCALAR', values.map((_, i) => seconds * i / (values.length - 1)));
    const output = accessor(path === 'weights' ? 'SCALAR' : 'VEC3', values);
    channels.push({sampler: samplers.push({input, output}) - 1, target: {node, path}});
  });
  change({json, accessor, animate, node: name => json.nodes.findIndex(each => each.name === name)});
  return file('changed.gltf', JSON.stringify(json));
}

/** The strokes of a string's clip at these times, as lope draws them. */
export const strokesAt = (txt, times, ...words) => dump(txt, '--strokes', '--at', times.join(), ...words);

/** Within a pixel and in any order: two strokes that are almost equally far may swap. */
export function assertAlike(drawn, wanted) {
  const near = (a, b) => ['x0', 'y0', 'x1', 'y1'].every(key => Math.abs(a[key] - b[key]) < 1);
  assert.equal(drawn.length, wanted.length);
  for (const stroke of drawn) assert.ok(wanted.some(other => near(stroke, other)), JSON.stringify(stroke));
}

const channels = colour => [1, 3, 5].map(at => parseInt(colour.slice(at, at + 2), 16));

/**
 * Both draw the same strokes, in the same order to within `slack` places. Scratch keeps colours as HSV, which
 * rounds them.
 */
export function assertSameStrokes(drawn, wanted, slack = 0) {
  const same = (a, b) => ['x0', 'y0', 'x1', 'y1', 'size'].every(key => Math.abs(a[key] - b[key]) <= 0.05) &&
    channels(a.colour).every((value, c) => Math.abs(value - channels(b.colour)[c]) <= 2);
  assert.equal(drawn.length, wanted.length);
  drawn.forEach((stroke, i) => assert.ok(wanted.slice(Math.max(i - slack, 0), i + slack + 1).some(other => same(stroke, other)),
    `stroke ${i} is ${JSON.stringify(stroke)}, not ${JSON.stringify(wanted[i])}`));
}
