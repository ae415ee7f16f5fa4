// What release 1 made, and what it answered. Users keep such files, so nothing in frozen/ is ever
// edited or made again: a later release adds files of its own.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {root} from '../support/lope.mjs';

export const frozen = name => path.join(root, 'tests/release/frozen', name);
export const frozenText = name => fs.readFileSync(frozen(name), 'utf8');
export const program = name => path.join(root, 'tests/release/programs', name);

/** What `lope make builtin:mannequin` makes hero.txt from, with a .sprite3 in the same call. */
export const HERO_OPTIONS = ['--gait', '--clip', 'run', '--figure', 'stick'];

export const CHARACTERS = [
  frozen('hero.lope'), // the mannequin in 120 faces, with a gait and two clips
  frozen('hero.txt'), // its stick figure, with a gait and a clip, as a sprite holds it
  frozen('quadruped.lope'), // its stick figure with the forelegs of gait/cast.c
  path.join(root, 'tests/pack/frozen/worm.lope'), // every kind of clip, from pack/worm.c
  path.join(root, 'tests/pack/frozen/worm.txt'),
];

/** Both lists hold the same words, and numbers that differ by no more than `within`. */
export function assertAlike(got, wanted, within) {
  const alike = (word, i) => word === got[i] || Math.abs(parseFloat(word) - parseFloat(got[i])) <= within;
  assert.ok(got.length === wanted.length && wanted.every(alike),
    `"${got.join(' ')}" is not within ${within} of release 1's "${wanted.join(' ')}"`);
}

// Decoding and playing clips, as release 1 did. This never changes.
export const PLAYBACK_HASH = '132e8c11440b552b';
// The same, and then steering and posing. When a change is meant to alter how the walker moves, and
// all three CPUs agree on the new hash, put it here and say why in the commit.
export const GOLDEN_HASH = '674901c1c87d10b6';
