// Runs the compilers and emulators that the runtime's tests use.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';

/** Runs a program, which must succeed, and gives its standard output. */
export function run(program, ...words) {
  const {status, stdout, stderr, error} = spawnSync(program, words, {encoding: 'utf8'});
  assert.equal(status, 0, error?.message ?? stderr);
  return stdout;
}

/** Options for a test that needs these programs: without one, it says that it was skipped. */
export function needs(...programs) {
  const missing = programs.find(program => spawnSync(program, ['--version']).error);
  return {skip: missing !== undefined && `needs ${missing}`};
}
