// Runs the compilers, emulators and other programs that tests use.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** Runs a program in a folder. It must succeed, and this gives its standard output. */
export function runIn(cwd, program, ...words) {
  const {status, stdout, stderr, error} = spawnSync(program, words, {cwd, encoding: 'utf8', maxBuffer: 1 << 26});
  assert.equal(status, 0, `${program} ${words.join(' ')}\n${error ?? stdout + stderr}`);
  return stdout;
}

export const run = (program, ...words) => runIn(undefined, program, ...words);

/** The first of these that is on the PATH, or that is a full path and exists. */
export const findProgram = (...names) =>
  process.env.PATH.split(path.delimiter).flatMap(folder => names.map(name => path.resolve(folder, name))).find(fs.existsSync);

/** Options for a test that needs these programs, or files by their full paths: without one, it is skipped. */
export function needs(...names) {
  const missing = names.filter(name => !findProgram(name));
  return {skip: missing.length > 0 && `needs ${missing.join(' and ')}`};
}
