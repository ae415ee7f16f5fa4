// Runs the command in Node, on the computer's own files.
import fs from 'node:fs';
import {WASI} from '@bjorn3/browser_wasi_shim';
import {start} from '../../command/program.js';
import {HostFolder} from './host_files.js';

// wasi-libc joins each relative path to this name, which tells it from an absolute one.
const WORKING_FOLDER = '/:';

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

const readBeside = (/** @type {string} */ name) => fs.readFileSync(new URL(name, import.meta.url));

/**
 * @param {string[]} words
 * @param {import('@bjorn3/browser_wasi_shim').Fd[]} streams Standard input, output and error.
 * @returns {Promise<number>} Its exit status.
 */
export async function run(words, streams) {
  const slashed = process.platform === 'win32' ? words.map(word => word.replaceAll('\\', '/')) : words;
  const folders = [new HostFolder('/', '/'), new HostFolder(WORKING_FOLDER, '')];
  const wasi = new WASI(['lope', ...slashed], [`PWD=${WORKING_FOLDER}`], [...streams, ...folders], {debug: false});
  return start({module: await (compiled ??= WebAssembly.compile(readBeside('lope.wasm'))), draco: readBeside('draco.wasm')}, wasi);
}
