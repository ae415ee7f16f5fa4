// Rigs and clips far from a human's two-second walk pack with no options, within the default error.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import {MANNEQUIN, attempt, dump, file, folder, info, largestGap, make} from '../support/lope.mjs';

const range = count => [...Array(count).keys()];

/** Limbs of so many bones with a wave running down each, whose root goes `metres` along Z. */
function rig({limbs = 1, bones, frames = 6, metres = 0}) {
  const limb = l => range(bones).map(b => `JOINT bone${l}_${b} {
    OFFSET ${Math.sin(l) / bones} ${1.8 / bones} ${(1 - Math.cos(l)) / bones / 2} CHANNELS 2 Zrotation Xrotation
  `).join('') + 'End Site { OFFSET 0 0.02 0 }' + ' }'.repeat(bones);
  const pose = f => [metres * f / (frames - 1), ...range(limbs * bones).flatMap(j =>
    [100 / bones * Math.sin(f / 2 - 6 * j / bones), 40 / bones * Math.sin(f / 3 + 4 * j / bones)])];
  return file('rig.bvh', `HIERARCHY\nROOT root { OFFSET 0 0 0 CHANNELS 1 Zposition
    ${range(limbs).map(limb).join('\n')} }
    MOTION\nFrames: ${frames}\nFrame Time: 0.0333333\n${range(frames).map(f => pose(f).join(' ')).join('\n')}\n`);
}

for (const [name, shape] of Object.entries({
  'a tail of 60 bones': {bones: 60},
  'a rope of 1,000 bones': {bones: 1000},
  'eight tentacles of 40 bones': {limbs: 8, bones: 40},
  'a rig of 140 limbs': {limbs: 140, bones: 6},
  'a run of 430 m': {limbs: 2, bones: 4, frames: 300, metres: 430},
})) {
  test(`${name} keeps the default error`, () => {
    const source = rig(shape);
    const gap = largestGap(dump(source, '--joints'), dump(make('.lope', source), '--joints'));
    assert.ok(gap <= info(source).height / 1000, `${gap} m`);
  });
}

test('travel beyond the reach of floats is refused with two cures, and both work', () => {
  const source = rig({bones: 4, frames: 60, metres: 50000});
  for (const [extension, ...words] of [['.lope'], ['.txt', '--codec', 'delta']]) {
    const {status, stderr} = attempt('make', source, ...words, '-o', path.join(folder(), `far${extension}`));
    assert.notEqual(status, 0);
    const [, error] = /travels \d+ m .*use --in-place, or --error (\S+mm)/.exec(stderr);
    make(extension, source, ...words, '--error', error);
    make(extension, source, ...words, '--in-place');
  }
});

test('--size and --error leave a .glb as it is, and say so', () => {
  const plain = fs.readFileSync(make('.glb', MANNEQUIN));
  for (const [option, value] of [['--size', 3000], ['--error', '5%']]) {
    const out = path.join(folder(), 'out.glb');
    assert.match(attempt('make', MANNEQUIN, option, value, '-o', out).stderr, RegExp(`${option} does not apply to a .glb`));
    assert.ok(fs.readFileSync(out).equals(plain));
  }
});
