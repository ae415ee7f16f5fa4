// The packed package, installed in a folder outside the checkout, beside three.js.
import fs from 'node:fs';
import path from 'node:path';
import {pathToFileURL} from 'node:url';
import {build, folder, root} from '../support/lope.mjs';
import {runIn} from '../support/tools.mjs';

const packages = path.join(build, 'package');

export const project = folder({'package.json': '{"type": "module"}'});
runIn(project, 'npm', 'install', '--offline', '--no-audit', '--no-fund', path.join(packages, fs.readdirSync(packages).findLast(name => name.endsWith('.tgz'))));
for (const name of ['three', '@types']) fs.symlinkSync(path.join(root, 'node_modules', name), path.join(project, 'node_modules', name));

/** Imports a module as the project's own code would. */
export function importThere(name) {
  const file = path.join(project, `${name.replace(/\W/g, '_')}.js`);
  fs.writeFileSync(file, `export * from '${name}';`);
  return import(pathToFileURL(file));
}

/** Loads a .glb in Node, which cannot decode its images. */
export async function loadGltf(file) {
  const {GLTFLoader} = await importThere('three/addons/loaders/GLTFLoader.js');
  const loader = new GLTFLoader().register(() => ({name: 'no images', loadTexture: async () => null}));
  return loader.parseAsync(new Uint8Array(fs.readFileSync(file)).buffer, '');
}
