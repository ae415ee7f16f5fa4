// The public headers: what each gives a game that includes it alone, and the version in them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {file, root} from '../support/lope.mjs';
import {compile, run} from './tools.mjs';

const include = path.join(root, 'runtime/include');

test('lope.h and lope_walker.h each declare the whole API, with only the public folder on the path', () => {
  for (const header of ['lope.h', 'lope_walker.h']) {
    const source = file('alone.c', `#include "${header}"
      void draw(const lope_walker *walker, lope_pose *pose, lope_mat4 *model) {
        lope_walker_pose(walker, pose, NULL);
        lope_model_matrices(pose, model);
      }\n`);
    assert.equal(run('cc', '-std=c99', '-Wall', '-Werror', '-fsyntax-only', '-I', include, source), '');
  }
});

test('the version macros and lope_version() give the version of the project', () => {
  const [, version] = fs.readFileSync(path.join(root, 'CMakeLists.txt'), 'utf8').match(/project\(lope VERSION (\S+)/);
  const [major, minor, patch] = version.split('.').map(Number);
  const source = file('version.c', `#include "lope_core.h"
    #include <stdio.h>
    #if LOPE_VERSION != ${major * 10000 + minor * 100 + patch}
    #error LOPE_VERSION differs from CMake
    #endif
    int main(void) {
      printf("%d.%d.%d " LOPE_VERSION_STRING " %s", LOPE_VERSION_MAJOR, LOPE_VERSION_MINOR, LOPE_VERSION_PATCH, lope_version());
      return 0;
    }\n`);
  const program = compile('cc', '-I', include, source, path.join(root, 'runtime/core/status.c'));
  assert.equal(run(program), `${version} ${version} ${version}`);
});
