// The manual leads somewhere: its links exist, and the README reaches every page.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {root} from '../support/lope.mjs';

const pages = fs.readdirSync(path.join(root, 'docs')).filter(name => name.endsWith('.md')).map(name => `docs/${name}`);
const read = page => fs.readFileSync(path.join(root, page), 'utf8');
const prose = page => read(page).replace(/```[^]*?```|`[^`\n]*`/g, '');
const anchorsOf = page => [...read(page).matchAll(/^#+ (.*)/gm)]
  .map(([, heading]) => heading.toLowerCase().replace(/[^\w -]/g, '').replaceAll(' ', '-'));

test('every link and picture exists', () => {
  for (const page of ['README.md', ...pages]) {
    for (const [link, target, anchor] of prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const file = target ? path.join(path.dirname(page), target) : page;
      assert.ok(fs.existsSync(path.join(root, file)), `${page}: ${link}`);
      assert.ok(!anchor || anchorsOf(file).includes(anchor), `${page}: ${link}`);
    }
  }
});

test('the README links to every page', () => {
  assert.deepEqual(pages.filter(page => !read('README.md').includes(`(${page}`)), []);
});
