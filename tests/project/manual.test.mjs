// The manual matches the tree: its links lead somewhere, the README reaches every page, the paths
// that it and the code's comments name exist, and it has every option of the command.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {root} from '../support/lope.mjs';

const FOLDERS = ['.ci', 'bench', 'cmake', 'docs', 'examples', 'fuzz', 'runtime', 'scripts', 'src', 'tests', 'web', 'windows'];

const read = file => fs.readFileSync(path.join(root, file), 'utf8');
const exists = file => fs.existsSync(path.join(root, file));
const filesIn = folder => fs.readdirSync(path.join(root, folder), {withFileTypes: true})
  .filter(entry => entry.name !== 'node_modules')
  .flatMap(entry => entry.isDirectory() ? filesIn(`${folder}/${entry.name}`) : [`${folder}/${entry.name}`]);

const pages = ['README.md', ...filesIn('docs').filter(file => file.endsWith('.md'))];
const withoutExamples = page => read(page).replace(/```[^]*?```/g, '');

const anchorsOf = page => [...withoutExamples(page).matchAll(/^#+ (.*)/gm)]
  .map(([, heading]) => heading.toLowerCase().replace(/[^\w -]/g, '').replaceAll(' ', '-'));

const linksOf = page => [...withoutExamples(page).replace(/`[^`\n]*`/g, '').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
  .map(([, target, anchor]) => ({file: target ? path.posix.join(path.posix.dirname(page), target) : page, anchor}));

function commentsOf(file) {
  const slashes = /\.(c|h|m?js|blocks)$/.test(file);
  const hashes = /(\.cmake|\.sh|CMakeLists\.txt)$|^(scripts|\.ci)\/[^.]*$/.test(file);
  if (!slashes && !hashes) return '';
  return (read(file).match(slashes ? /(?<=^|\s)(\/\/.*|\/\*[^]*?\*\/)/g : /(?<=^|\s)#.*/g) ?? []).join('\n');
}

// A path starts at one of the tree's top folders. A pattern, such as tests/<area>/, counts as far as
// its last whole folder.
function pathsIn(text) {
  const pattern = new RegExp(`(?<![\\w./-])(${FOLDERS.map(name => name.replace('.', '\\.')).join('|')})/[\\w./-]*[*<{]?`, 'g');
  return (text.match(pattern) ?? []).map(named => named.replace(/[^/]*[*<{]$|\.+$/, ''));
}

test('every link, anchor and picture exists', () => {
  const broken = pages.flatMap(page => linksOf(page)
    .filter(({file, anchor}) => !exists(file) || (anchor && !anchorsOf(file).includes(anchor)))
    .map(({file, anchor}) => `${page}: ${file}#${anchor}`));
  assert.deepEqual(broken, []);
});

test('the README leads to every page and picture', () => {
  const reached = new Set(['README.md']);
  for (const page of reached) {
    if (pages.includes(page)) for (const {file} of linksOf(page)) reached.add(file);
  }
  assert.deepEqual(filesIn('docs').filter(file => !reached.has(file)), []);
});

test('every path that the manual names exists', () => {
  assert.deepEqual(pages.flatMap(page => pathsIn(read(page)).filter(named => !exists(named)).map(named => `${page}: ${named}`)), []);
});

test('every path that a comment names exists, from the root or beside its file', () => {
  const named = ['CMakeLists.txt', ...FOLDERS.flatMap(filesIn)].flatMap(file => pathsIn(commentsOf(file)).map(target => ({file, target})));
  assert.ok(named.length > 0);
  const missing = named.filter(({file, target}) => !exists(target) && !exists(path.join(path.dirname(file), target)));
  assert.deepEqual(missing.map(({file, target}) => `${file}: ${target}`), []);
});

test("the command's reference has every option of its help", () => {
  const optionsIn = file => read(file).match(/(?<![\w-])--?[a-z][a-z-]*/g);
  const documented = optionsIn('docs/reference/command.md');
  assert.deepEqual(optionsIn('src/cli/help.txt').filter(option => !documented.includes(option)), []);
});
