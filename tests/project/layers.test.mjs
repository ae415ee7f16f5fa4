// Two rules of docs/architecture.md that no compiler checks.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {build, root} from '../support/lope.mjs';

const layers = /set\(layers (.*)\)/.exec(fs.readFileSync(path.join(root, 'src/CMakeLists.txt'), 'utf8'))[1].split(' ')
  .filter(layer => fs.existsSync(path.join(root, 'src', layer)));

const sourcesIn = folder => fs.readdirSync(folder, {withFileTypes: true}).flatMap(entry =>
  (entry.isDirectory() ? sourcesIn(path.join(folder, entry.name)) : /\.[ch]$/.test(entry.name) ? [path.join(folder, entry.name)] : []));

const layersUsedBy = file => [...fs.readFileSync(file, 'utf8').matchAll(/#include "(\w+)\//g)].map(([, layer]) => layer)
  .filter(folder => !['core', 'walker', 'format'].includes(folder));

test('each layer includes only those before it, and the runtime none', () => {
  for (const [index, layer] of layers.entries()) {
    const files = sourcesIn(path.join(root, 'src', layer));
    for (const file of files) {
      for (const used of layersUsedBy(file)) assert.ok(layers.slice(0, index + 1).includes(used), `${file} uses ${used}`);
    }
  }
  for (const file of sourcesIn(path.join(root, 'runtime'))) assert.deepEqual(layersUsedBy(file), [], file);
});

test('nothing calls a maths function whose last bit depends on the machine', () => {
  const libraries = ['runtime/liblope.a', ...layers.map(layer => `src/${layer}/liblope_${layer}.a`)];
  const needed = execFileSync('nm', ['-uA', ...libraries], {cwd: build, encoding: 'utf8', maxBuffer: 1 << 26}).split('\n');
  assert.ok(needed.some(line => line.endsWith('portable_sin')));
  const inexact = / _?(a?(sin|cos|tan)h?|sincos|atan2|exp2?|expm1|log(2|10|1p)?|pow|cbrt|hypot|rand)f?$/;
  assert.deepEqual(needed.filter(line => inexact.test(line)), []);
});
