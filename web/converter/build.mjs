// Builds the converter as one file that needs no server: node build.mjs LOPE.wasm PICTURE.gif OUT.html
import fs from 'node:fs';
import {fileURLToPath} from 'node:url';
import {gzipSync} from 'node:zlib';
import {buildSync} from 'esbuild';
import {DRACO_WASM, licences} from '../command/notices.mjs';
import {renderManual} from './manual.mjs';

const [command, picture, out] = process.argv.slice(2);
const here = (/** @type {string} */ name) => fileURLToPath(new URL(name, import.meta.url));
const zipped = (/** @type {string | Buffer} */ contents) => gzipSync(contents, {level: 9}).toString('base64');

// Draco asks for fs and path only under Node.
const bundle = (/** @type {string} */ name) =>
  buildSync({entryPoints: [here(name)], bundle: true, minify: true, write: false, external: ['fs', 'path']}).outputFiles[0].text;

/** @type {Record<string, string>} */
const FIELDS = {
  style: bundle('style.css'),
  script: bundle('app.js'),
  worker: zipped(bundle('worker.js')),
  command: zipped(fs.readFileSync(command)),
  draco: zipped(fs.readFileSync(DRACO_WASM)),
  logo: `data:image/svg+xml;base64,${fs.readFileSync(here('logo.svg'), 'base64')}`,
  picture: `data:image/gif;base64,${fs.readFileSync(picture, 'base64')}`,
  manual: renderManual(here('../../docs')),
  licences: licences().replaceAll('&', '&amp;').replaceAll('<', '&lt;'),
};
fs.writeFileSync(out, fs.readFileSync(here('index.html'), 'utf8').replace(/\{\{(\w+)\}\}/g, (_, name) => FIELDS[name]));
