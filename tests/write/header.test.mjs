// The .h output, as a C compiler sees it.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';

import {MANNEQUIN, folder, lope} from '../support/lope.mjs';

const ARRAYS = {
  'hero': 'hero_lope',
  'int': 'int_lope',
  '2 héros (new)': 'character_2_h_ros_new_lope',
  '* "😀" \\': 'character_lope',
};

test('headers of any name compile together, and hold the bytes of the .lope', () => {
  const made = folder(), names = Object.keys(ARRAYS);
  const outputs = ['hero.lope', ...names.map(name => `${name}.h`)].flatMap(name => ['-o', path.join(made, name)]);
  lope('make', MANNEQUIN, '--figure', 'stick', '--clip', 'walk', ...outputs);
  const headers = names.map(name => fs.readFileSync(path.join(made, `${name}.h`), 'utf8')).join('');
  const writes = Object.values(ARRAYS).map(array => `fwrite(${array}, 1, sizeof ${array}, stdout);`).join('');
  const input = `${headers}${headers}#include <stdio.h>\nint main(void) { ${writes} return 0; }\n`;
  execFileSync('cc', ['-std=c89', '-pedantic', '-Wall', '-Werror', '-xc', '-', '-o', 'print'], {cwd: made, input});
  const packed = fs.readFileSync(path.join(made, 'hero.lope'));
  assert.deepEqual(execFileSync(path.join(made, 'print')), Buffer.concat(names.map(() => packed)));
});
