// Lays out the npm package, and packs it: node build.mjs VERSION LOPE.wasm DESTINATION
// It runs in the folder that holds the runtime's modules.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {gzipSync} from 'node:zlib';
import {build} from 'esbuild';
import {DRACO_WASM, licences} from '../command/notices.mjs';

const [version, command, destination] = process.argv.slice(2), folder = path.resolve('package');
const here = (/** @type {string} */ name) => fileURLToPath(new URL(name, import.meta.url));
const MODULES = {'.': ['runtime/index', 'lope'], './three': ['three/index', 'three'], './make': ['node/make', 'make']};

const scriptOf = (/** @type {string} */ module) => `export default "${gzipSync(fs.readFileSync(module), {level: 9}).toString('base64')}";\n`;

/** @type {import('esbuild').Plugin} */
const layout = {name: 'layout', setup({onLoad, onResolve}) {
  // The other modules share the runtime's classes, and do not copy them.
  onResolve({filter: /^\.\.\/runtime\//}, () => ({path: './lope.js', external: true}));
  onResolve({filter: /mesh_decoder\.wasm$/}, () => ({path: './mesh_decoder.js', external: true}));
  onResolve({filter: /runtime\.wasm$/}, () => ({path: 'runtime.wasm', namespace: 'built'}));
  onLoad({filter: /./, namespace: 'built'}, module => ({contents: scriptOf(module.path)}));
}};

/** @param {import('esbuild').BuildOptions} options */
const bundle = options => build({
  absWorkingDir: here('.'), outdir: folder, bundle: true, format: 'esm', target: 'es2022', external: ['three'], plugins: [layout], ...options,
});

fs.rmSync(folder, {recursive: true, force: true});
await bundle({entryPoints: {lope: 'runtime/index.js', three: 'three/index.js'}, minify: true, keepNames: true});
fs.writeFileSync(path.join(folder, 'mesh_decoder.js'), scriptOf('mesh_decoder.wasm'));
await bundle({
  entryPoints: ['node/cli.js', 'node/make.js'], platform: 'node', mainFields: ['module', 'main'], splitting: true, chunkNames: 'command', minify: true,
  // Draco's decoder is CommonJS.
  banner: {js: 'import {createRequire} from "node:module"; const require = createRequire(import.meta.url), __dirname = ".";'},
});
execFileSync(process.execPath, [here('../../node_modules/typescript/bin/tsc'), '-p', here('types.json'), '--outDir', path.join(folder, 'types')], {stdio: 'inherit'});

fs.copyFileSync(command, path.join(folder, 'lope.wasm'));
fs.copyFileSync(DRACO_WASM, path.join(folder, 'draco.wasm'));
fs.copyFileSync(here('README.md'), path.join(folder, 'README.md'));
fs.writeFileSync(path.join(folder, 'LICENSE'), licences());
fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({
  name: 'lope', version, license: 'MIT', type: 'module', sideEffects: false, engines: {node: '>=18'},
  description: 'A rigged character that walks, runs and jumps under control, in a few kilobytes',
  bin: {lope: 'cli.js'},
  exports: Object.fromEntries(Object.entries(MODULES).map(([name, [source, file]]) => [name, {types: `./types/npm/${source}.d.ts`, default: `./${file}.js`}])),
  peerDependencies: {three: '>=0.160'}, peerDependenciesMeta: {three: {optional: true}},
}, null, 2));
fs.mkdirSync(destination, {recursive: true});
execFileSync('npm', ['pack', '--silent', '--pack-destination', destination], {cwd: folder});
