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
  // The shim counts letters where it should count bytes, and would overrun with a name such as "héros".
  function measureArguments(/** @type {number} */ count, /** @type {number} */ size) {
    const view = new DataView(memory());
    view.setUint32(count, wasi.args.length, true);
    view.setUint32(size, new TextEncoder().encode(`${wasi.args.join('\0')}\0`).length, true);
    return 0;
  }
  /** @type {Parameters<typeof wasi.start>[0]} */
  const instance = /** @type {any} */ (await WebAssembly.instantiate(module, {
    wasi_snapshot_preview1: {...wasi.wasiImport, args_sizes_get: measureArguments},
    meshoptimizer: await meshoptImports(memory),
    draco: await dracoImports(memory, draco),
  }));
  return wasi.start(instance);
}
