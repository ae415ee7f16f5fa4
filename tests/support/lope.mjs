// What every JavaScript test uses: the built command, a folder to write in, and the corpus.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {NO_CORPUS} from './skips.mjs';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const build = path.resolve(process.env.LOPE_BUILD ?? path.join(root, 'build'));
export const MANNEQUIN = 'builtin:mannequin';
/** For a test that needs no likeness, which takes seconds to fit. */
export const STICK = ['--figure', 'stick'];

const workspace = fs.mkdtempSync(path.join(os.tmpdir(), 'lope-test-'));
process.on('exit', () => fs.rmSync(workspace, {recursive: true, force: true}));

/** A new folder holding `files`, an object of names and contents. */
export function folder(files = {}) {
  const made = fs.mkdtempSync(path.join(workspace, 'f'));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(made, name)), {recursive: true});
    fs.writeFileSync(path.join(made, name), content);
  }
  return made;
}

/** The path of a new file. */
export const file = (name, content) => path.join(folder({[name]: content}), name);

/** Runs the command, and gives its `status`, `stdout` and `stderr` whatever happens. */
export function attempt(...words) {
  return spawnSync(path.join(build, 'lope'), words.map(String), {encoding: 'utf8', maxBuffer: 1 << 29});
}

/** Runs the command, which must succeed, and gives its standard output. */
export function lope(...words) {
  const {status, stdout, stderr} = attempt(...words);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** Makes one output with this extension, and gives its path. */
export function make(extension, ...words) {
  const out = path.join(folder(), `out${extension}`);
  lope('make', ...words, '-o', out);
  return out;
}

export const info = (...words) => JSON.parse(lope('info', ...words, '--json'));

/** What `dump` prints, as a list of frames, each a list of rows keyed by the header's names. */
export function dump(...words) {
  const cells = line => [...line.matchAll(/(?:^|,)(?:"((?:[^"]|"")*)"|([^,]*))/g)]
    .map(([, quoted, plain]) => quoted?.replaceAll('""', '"') ?? plain);
  const [header, ...rows] = lope('dump', ...words).trimEnd().split('\n').map(cells);
  const frames = [];
  for (const row of rows) {
    const value = (key, i) => [key, key === 'name' || key === 'colour' ? row[i] : Number(row[i])];
    (frames[Number(row[0])] ??= []).push(Object.fromEntries(header.map(value)));
  }
  return frames;
}

/** The path of a file in the corpus of real characters. */
export const corpus = name => path.join(root, '../shared/corpus', name);

/** Options for a test that reads the corpus: without it, the test says that it was skipped. */
export const needsCorpus = {skip: !fs.existsSync(corpus('')) && NO_CORPUS};

/** The most metres between matching rows of two dumps of the same shape. */
export function largestGap(first, second) {
  assert.deepEqual([first.length, first[0].length], [second.length, second[0].length]);
  const others = second.flat();
  return Math.max(...first.flat().map((p, i) => Math.hypot(p.x - others[i].x, p.y - others[i].y, p.z - others[i].z)));
}
