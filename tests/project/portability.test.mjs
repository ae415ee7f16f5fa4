// The code gives the same bytes on any machine, and asks the system for things in one file.
import assert from 'node:assert/strict';
import test from 'node:test';
import {file as temporaryFile} from '../support/lope.mjs';
import {run} from '../support/tools.mjs';
import {objectsIn, read, sourcesIn} from './sources.mjs';

const SYSTEM_FILE = 'src/base/system_posix.c';
const STANDARD_HEADERS = `assert ctype errno float inttypes limits locale math setjmp signal stdalign stdarg
  stdbool stddef stdint stdio stdlib stdnoreturn string time`.split(/\s+/).map(name => `${name}.h`);
const LIBRARY_HEADERS = /^(cglm\/|stb\/|assimp\/|SDL|jsmn\.h|meshoptimizer\.h|gif_lib\.h|lope)/;
// Libraries' functions, the C library's own, and two that compilers put in place of standard ones.
const NOT_SYSTEM_CALLS = /^(meshopt_|draco_|[DE]?Gif|_|stpcpy$|bcmp$)/;

const objects = objectsIn('runtime', 'src');
const callsThat = isWrong => objects.flatMap(({file, uses}) =>
  uses.filter(name => isWrong(name, file)).map(name => `${file} calls ${name}`));

test('nothing calls a maths function whose last bit depends on the machine', () => {
  assert.notDeepEqual(callsThat(name => name === 'portable_sin'), []);
  const inexact = /^(a?(sin|cos|tan)h?|sincos|atan2|exp2?|expm1|log(2|10|1p)?|pow|cbrt|hypot|rand)f?$/;
  assert.deepEqual(callsThat(name => inexact.test(name)), []);
});

test('one file for each system includes the system\'s headers', () => {
  const systemHeadersIn = file => [...read(file).matchAll(/^\s*#\s*include <(.+?)>/gm)].map(([, name]) => name)
    .filter(name => !STANDARD_HEADERS.includes(name) && !LIBRARY_HEADERS.test(name));
  assert.deepEqual(sourcesIn('src').filter(file => systemHeadersIn(file).length), [SYSTEM_FILE, 'src/base/system_windows.c']);
});

test('one file calls what standard C lacks', () => {
  // In strict C11, the standard headers declare nothing else.
  const includes = temporaryFile('standard.c', STANDARD_HEADERS.map(name => `#include <${name}>\n`).join(''));
  const known = new Set([...run('cc', '-std=c11', '-E', '-P', includes).match(/\w+/g), ...objects.flatMap(object => object.defines)]);
  const isSystemCall = name => !known.has(name) && !NOT_SYSTEM_CALLS.test(name);
  // What the build embeds is defined in generated files.
  const embedded = new Set(sourcesIn('src').flatMap(file => read(file).match(/extern const Bytes[^;]+/g)?.join().match(/\w+/g) ?? []));
  assert.notDeepEqual(callsThat((name, file) => file === SYSTEM_FILE && isSystemCall(name)), []);
  assert.deepEqual(callsThat((name, file) => file !== SYSTEM_FILE && isSystemCall(name) && !embedded.has(name)), []);
});
