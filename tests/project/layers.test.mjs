// Dependencies point one way: down the runtime's layers, down the compiler's, and from it to the runtime.
import assert from 'node:assert/strict';
import test from 'node:test';
import {includesOf, objectsIn, read, sourcesIn} from './sources.mjs';

const RUNTIME_LAYERS = ['include', 'core', 'rig', 'walker', 'mesh', 'format'].map(name => `runtime/${name}`);
const COMPILER_LAYERS = /set\(layers (.*)\)/.exec(read('src/CMakeLists.txt'))[1].split(' ').map(name => `src/${name}`);
const LAYERS = [...RUNTIME_LAYERS, ...COMPILER_LAYERS];

// The layers of the compiler that may include the runtime's private headers, and from which folders.
const PRIVATE_ACCESS = {
  'src/scene': ['runtime/walker'], // a scene's gait has the walker's layout
  'src/pack': ['runtime/core', 'runtime/walker', 'runtime/mesh', 'runtime/format'], // the packer mirrors the reader
  'src/raster': ['runtime/core'], // the viewer runs in a page with the runtime, and shares its algebra
  'src/scratch': ['runtime/walker', 'runtime/format'], // the scripts are given the same constants
};

const layerOf = file => file.split('/', 2).join('/');
const mayUse = (file, used) => LAYERS.slice(0, LAYERS.indexOf(layerOf(file)) + 1).includes(layerOf(used));

const sources = sourcesIn('runtime', 'src');
const includesThat = isWrong => sources.flatMap(file =>
  includesOf(file).filter(used => isWrong(file, used)).map(used => `${file} includes ${used}`));

test('every file is in a layer', () => {
  assert.deepEqual(sources.filter(file => !LAYERS.includes(layerOf(file))), []);
});

test('each layer includes only those before it', () => {
  assert.deepEqual(includesThat((file, used) => !mayUse(file, used)), []);
});

test('each layer calls only those before it', () => {
  const objects = objectsIn('runtime', 'src');
  const homes = new Map(objects.flatMap(({file, defines}) => defines.map(name => [name, file])));
  assert.deepEqual(objects.flatMap(({file, uses}) => uses
    .filter(name => homes.has(name) && !mayUse(file, homes.get(name))).map(name => `${file} calls ${name}`)), []);
});

test('the compiler includes the runtime\'s private headers only where it must', () => {
  const isPrivate = file => file.startsWith('runtime/') && layerOf(file) !== 'runtime/include';
  assert.deepEqual(includesThat((file, used) =>
    file.startsWith('src/') && isPrivate(used) && !PRIVATE_ACCESS[layerOf(file)]?.includes(layerOf(used))), []);
});
