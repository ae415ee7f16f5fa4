// A C program written against release 1 builds with today's two files, and prints what it did then.
import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';
import {compile} from '../runtime/tools.mjs';
import {build, folder} from '../support/lope.mjs';
import {needs, run} from '../support/tools.mjs';
import {CHARACTERS, assertAlike, frozenText, program} from './frozen.mjs';

// By a line's first word. "near" allows for SIMD and for rounding; "roughly" is for the walker,
// whose look may improve: 3 cm, 3 cm a second, or under 2 degrees.
const TOLERANCES = {same: 0, near: 0.0003, roughly: 0.03};

const dist = path.join(build, 'dist'), client = path.join(folder(), 'client.o');
run('cc', '-std=c99', '-Wall', '-Wextra', '-Wpedantic', '-Werror', '-I', dist, '-c', program('client.c'), '-o', client);

const lines = text => text.trimEnd().split('\n');

test('the client calls every function of release 1', needs('nm'), () => {
  const called = run('nm', '-u', client).match(/lope_\w+/g);
  assert.deepEqual(lines(frozenText('functions.txt')).filter(name => !called.includes(name)), []);
});

test('the client prints what it printed with release 1', () => {
  const printed = lines(run(compile('cc', '-O0', client, path.join(dist, 'lope.c')), ...CHARACTERS));
  const wanted = lines(frozenText('client.txt')).map(line => line.split(' '));
  assert.equal(printed.length, wanted.length);
  wanted.forEach((words, i) => assertAlike(printed[i].split(' '), words, TOLERANCES[words[0]]));
});
