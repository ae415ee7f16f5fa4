// A likeness takes its colours from the textures, and not from each face's mean.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {dump} from '../support/lope.mjs';
import {bandOf, bandedMannequin} from '../support/textured.mjs';

test('bands that are narrower than the faces keep their own colours', () => {
  const [strokes] = dump(bandedMannequin(), '--clip', 'idle', '--figure', 'likeness', '--moves', 16, '--strokes', '--at', 0);
  const bands = strokes.map(({colour}) => bandOf(parseInt(colour.slice(1), 16)));
  assert.ok(bands.filter(band => band).length > 0.7 * bands.length, strokes.map(({colour}) => colour).join(' '));
});
