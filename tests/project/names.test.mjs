// A name means one thing, and the runtime's names say which of them a game may use.
import assert from 'node:assert/strict';
import test from 'node:test';
import {allSources, codeOf, objectsIn, sourcesIn} from './sources.mjs';

// What stands around a typedef's name: array bounds, attributes, and macros such as LIST(int).
const DECORATIONS = /\[.*?\]|__attribute__\(\(.*\)\)|\b[A-Z_]{2,}\(.*?\)/g;

/** The tags and typedef names that some C defines. `typedef struct A A;` only declares one. */
function typesIn(code) {
  const tags = [...code.matchAll(/\b(?:struct|union|enum)\s+(\w+)\s*\{/g)].map(([, tag]) => tag);
  const typedefs = code.split(/\btypedef\b/).slice(1).flatMap(rest => {
    while (/^[^;{]*\{/.test(rest) && /\{[^{}]*\}/.test(rest)) rest = rest.replace(/\{[^{}]*\}/, ' ');
    const declaration = rest.slice(0, rest.indexOf(';')).replace(DECORATIONS, ' ');
    const [, name] = /^[^(]*\(\s*\*\s*(\w+)/.exec(declaration) ?? /(\w+)\s*(\(|$)/.exec(declaration);
    return new RegExp(`(struct|union)\\s+${name}\\s`).test(declaration) ? [] : [name];
  });
  return [...new Set([...tags, ...typedefs])];
}

test('every way to define a type is seen', () => {
  assert.deepEqual(typesIn(`struct A { int a; }; typedef struct B { union { int i; } u; } B; typedef enum { X } C;
    typedef float D[3]; typedef bool (*E)(int (*)(void)); typedef void F(int f); typedef LIST(int) G;
    typedef int H __attribute__((vector_size(16))); typedef struct I I;`), [...'ABCDEFGH']);
});

test('no two types share a name', () => {
  const homes = new Map();
  for (const file of allSources) {
    for (const name of typesIn(codeOf(file))) homes.set(name, [...homes.get(name) ?? [], file]);
  }
  assert.deepEqual([...homes].filter(([, files]) => files.length > 1).map(([name, files]) => `${name}: ${files.join(' ')}`), []);
});

test('no x.c stands beside a folder x/', () => {
  const hasFolder = file => allSources.some(other => other.startsWith(file.replace(/\.c$/, '/')) && other !== file);
  assert.deepEqual(allSources.filter(file => file.endsWith('.c') && hasFolder(file)), []);
});

test('the runtime exports what its public headers declare, and all else as lopei_', () => {
  const declared = sourcesIn('runtime/include').flatMap(file => codeOf(file).match(/\blope_\w+(?=\()/g) ?? []);
  const exported = objectsIn('runtime').flatMap(object => object.defines).filter(name => !name.startsWith('lopei_'));
  assert.deepEqual(exported.sort(), [...new Set(declared)].sort());
});
