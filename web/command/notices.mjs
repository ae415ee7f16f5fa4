// What a build of the command for WebAssembly takes from other projects.
import fs from 'node:fs';

const fromRoot = (/** @type {string} */ name) => new URL(`../../${name}`, import.meta.url);

export const DRACO_WASM = fromRoot('node_modules/draco3dgltf/draco_decoder_gltf.wasm');

// Draco's package has no copy of the Apache licence, and TypeScript's has.
export const licences = () => ['LICENSE', 'web/command/credits.txt',
  ...['@bjorn3/browser_wasi_shim/LICENSE-MIT', 'fflate/LICENSE', 'meshoptimizer/LICENSE.md', 'typescript/LICENSE.txt']
    .map(name => `node_modules/${name}`)].map(name => fs.readFileSync(fromRoot(name), 'utf8')).join('\n');
