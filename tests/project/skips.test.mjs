// A test that did not run is never counted as one that passed.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {build, file, root} from '../support/lope.mjs';
import {NO_CORPUS} from '../support/skips.mjs';

test('a file is skipped if it lacks a tool, and in CI it fails', () => {
  const passes = 'test(() => {});', fails = 'test(() => { throw new Error(); });';
  const lacks = reason => `test({skip: '${reason}'}, () => {});`;
  for (const [tests, statuses] of [
    [passes + lacks(NO_CORPUS), [0, 0]],
    [lacks(NO_CORPUS), [77, 77]],
    [passes + lacks('needs qemu'), [77, 1]],
    [fails + lacks('needs qemu'), [1, 1]],
  ]) {
    const words = [`--test-reporter=${path.join(root, 'tests/support/skips.mjs')}`, file('a.mjs', `import test from 'node:test'; ${tests}`)];
    assert.deepEqual(['', 'true'].map(CI => spawnSync(process.execPath, words, {env: {CI}}).status), statuses, tests);
  }
});

// Without an optional library, the tests of its feature check only that the command asks for it.
const options = [...fs.readFileSync(path.join(build, 'CMakeCache.txt'), 'utf8').matchAll(/^(LOPE_WITH_\w+):BOOL=(ON|TRUE|1)$/gm)];
for (const name of ['ASSIMP', 'GIF', 'HTML', 'MESHOPT', 'SDL'].map(part => `LOPE_WITH_${part}`)) {
  if (!options.some(([, option]) => option === name)) test(`what needs ${name}`, {skip: 'the build is without it'});
}
