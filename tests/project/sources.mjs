// The project's C files and the objects built from them, for the tests of its structure.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {build, root} from '../support/lope.mjs';
import {run} from '../support/tools.mjs';

export const read = file => fs.readFileSync(path.join(root, file), 'utf8');

/** The .c and .h files below these folders. All paths here start from the project's root. */
export const sourcesIn = (...folders) => folders.flatMap(folder =>
  fs.readdirSync(path.join(root, folder), {withFileTypes: true}).flatMap(entry => {
    const name = `${folder}/${entry.name}`;
    return entry.isDirectory() ? sourcesIn(name) : /\.[ch]$/.test(name) ? [name] : [];
  }));

export const allSources = sourcesIn('runtime', 'src', 'tests', 'bench', 'fuzz', 'web');

/** A file's code, without its comments, strings and characters. */
export const codeOf = file => read(file).replace(/\/\/.*|\/\*[^]*?\*\/|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'/g, ' ');

/** The project's files that this one includes. */
export const includesOf = file => [...read(file).matchAll(/^\s*#\s*include "(.+?)"/gm)].map(([, name]) =>
  [path.dirname(file), 'src', 'runtime', 'runtime/include', 'tests'].map(folder => path.posix.join(folder, name))
    .find(candidate => allSources.includes(candidate)) ?? assert.fail(`${file} includes ${name}, which is nowhere`));

/** For each .c file below these folders, the `file` and the symbols that its object `defines` and `uses`. */
export function objectsIn(...folders) {
  const sources = sourcesIn(...folders), objects = new Map();
  for (const {directory, command, file} of JSON.parse(fs.readFileSync(path.join(build, 'compile_commands.json')))) {
    const source = path.relative(root, fs.existsSync(file) ? fs.realpathSync(file) : file);
    if (sources.includes(source))
      objects.set(path.resolve(directory, / -o (\S+)/.exec(command)[1]), {file: source, defines: [], uses: []});
  }
  // macOS puts an underscore before every name.
  const prefix = process.platform === 'darwin' ? 1 : 0;
  for (const [, object, name, kind] of run('nm', '-AgP', ...objects.keys()).matchAll(/^(.+): (\S+) (\w)/gm))
    objects.get(object)[kind === 'U' ? 'uses' : 'defines'].push(name.slice(prefix));
  assert.ok(objects.size > 0);
  return [...objects.values()];
}
