// A library that is loaded at run time is refused if it does not match the headers.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {build, folder, MANNEQUIN, root} from '../support/lope.mjs';
import {runIn} from '../support/tools.mjs';
import {builtWith} from './built_with.mjs';

const command = path.join(build, 'lope');
const COLLADA = path.join(root, 'fuzz/seeds/collada/triangle.dae');
// A mock can stand in only for a library that is loaded by its soname alone.
const ASSIMP = /[^/](libassimp\.so\.\d+)/.exec(fs.readFileSync(command, 'latin1'))?.[1];
const needsAssimp = {skip: !ASSIMP && 'needs Assimp in one of the system\'s folders'};

/** What the command says, in one line, with a library of that name made from `code`. */
function refusal(soname, code, ...words) {
  const mock = folder({'mock.c': code});
  runIn(mock, 'cc', '-shared', '-fPIC', 'mock.c', '-o', soname);
  const env = {...process.env, LD_LIBRARY_PATH: mock, SDL_VIDEODRIVER: 'dummy'};
  const {status, stderr} = spawnSync(command, words, {encoding: 'utf8', env});
  assert.equal(status, 1);
  assert.match(stderr, /^.*\n$/);
  return stderr;
}

const assimp = numbers => refusal(ASSIMP, ['VersionMajor', 'VersionMinor', 'VersionPatch', 'CompileFlags']
  .map((name, i) => `unsigned aiGet${name}(void) { return ${numbers[i] ?? 0}; }\n`).join(''), 'info', COLLADA);

test('Assimp must be of the version and the precision of its headers', needsAssimp, () => {
  const said = assimp([4, 1, 0]);
  assert.match(said, /triangle\.dae.*is version 4\.1\.0 and does not match/);
  const [major, minor, patch] = /built with \((\d+)\.(\d+)\.(\d+)\)/.exec(said).slice(1).map(Number);
  const DOUBLES = 0x20;
  assert.match(assimp([major, minor + 2, 3]), /does not match/);
  assert.match(assimp([major, minor, patch, DOUBLES]), /does not match/);
  assert.match(assimp([major, minor, patch]), /lacks some of its functions/);
});

test('SDL must be a late enough 2', builtWith('SDL'), () => {
  const sdl = (...numbers) => refusal('libSDL2-2.0.so.0',
    `void SDL_GetVersion(unsigned char *v) { ${numbers.map((number, i) => `v[${i}] = ${number};`).join(' ')} }`, 'play', MANNEQUIN);
  assert.match(sdl(2, 0, 3), /needs SDL 2\.0\.4 or a later 2.* is 2\.0\.3/);
  assert.match(sdl(3, 2, 0), /is 3\.2\.0/);
  assert.match(sdl(2, 30, 0), /functions that .* lacks/);
});
