// The tight coder's sizes on real characters must not creep up.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';

import {corpus, make, needsCorpus} from '../support/lope.mjs';

const bytes = (...words) => fs.statSync(make(...words)).size;

for (const [file, clip, beside, most] of [
  ['mixamo-xbot/xbot.glb', 'walk', 'run', 1180],
  ['khronos/fox.glb', 'Walk', 'Run', 560],
]) {
  test(`${clip} adds at most ${most} bytes to ${file}`, needsCorpus, () => {
    const other = ['.lope', corpus(file), '--clip', beside];
    const added = bytes(...other, '--clip', clip) - bytes(...other);
    assert.ok(added <= most, `${added} bytes`);
  });
}

for (const [file, most] of [['mixamo-ybot/walking_skin.fbx', 1560], ['objseq/stickman_walk', 1960]]) {
  test(`the stick figure of ${file} is at most ${most} characters`, needsCorpus, () => {
    const size = bytes('.txt', corpus(file), '--error', '0.867mm');
    assert.ok(size <= most, `${size} characters`);
  });
}
