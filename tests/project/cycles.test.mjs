// No file depends on itself, by what it includes or by what it calls.
import assert from 'node:assert/strict';
import test from 'node:test';
import {allSources, includesOf, objectsIn} from './sources.mjs';

/** One cycle for each back edge of a depth-first search. `graph` maps a file to those that it needs. */
function cyclesIn(graph) {
  const cycles = [], finished = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) {
      cycles.push([...trail.slice(trail.indexOf(file)), file].join(' > '));
    } else if (!finished.has(file)) {
      for (const next of new Set(graph.get(file))) visit(next, [...trail, file]);
      finished.add(file);
    }
  };
  for (const file of graph.keys()) visit(file, []);
  return cycles;
}

test('the search finds a cycle, and takes a diamond for none', () => {
  const diamond = {a: ['b', 'c'], b: ['d'], c: ['d'], d: []};
  assert.deepEqual(cyclesIn(new Map(Object.entries(diamond))), []);
  assert.deepEqual(cyclesIn(new Map(Object.entries({...diamond, d: ['b']}))), ['b > d > b']);
});

test('no headers include each other', () => {
  assert.deepEqual(cyclesIn(new Map(allSources.map(file => [file, includesOf(file)]))), []);
});

test('no files call each other', () => {
  const objects = objectsIn('runtime', 'src');
  const homes = new Map(objects.flatMap(({file, defines}) => defines.map(name => [name, file])));
  assert.deepEqual(cyclesIn(new Map(objects.map(({file, uses}) => [file, uses.flatMap(name => homes.get(name) ?? [])]))), []);
});
