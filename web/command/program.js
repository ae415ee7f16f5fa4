// Starts the lope command, built for WebAssembly, with the libraries that it imports.
import {dracoImports} from './draco.js';
import {meshoptImports} from './meshopt.js';

/** @typedef {{module: WebAssembly.Module, draco: Uint8Array}} Program The command, and the bytes of Draco's decoder. */

/**
 * @param {Program} program
 * @param {import('@bjorn3/browser_wasi_shim').WASI} wasi Its arguments and files.
 * @returns {Promise<number>} Its exit status.
 */
export async function start({module, draco}, wasi) {
  const memory = () => instance.exports.memory.buffer;
  /** @type {Parameters<typeof wasi.start>[0]} */
  const instance = /** @type {any} */ (await WebAssembly.instantiate(module, {
    wasi_snapshot_preview1: wasi.wasiImport,
    meshoptimizer: await meshoptImports(memory),
    draco: await dracoImports(memory, draco),
  }));
  return wasi.start(instance);
}
