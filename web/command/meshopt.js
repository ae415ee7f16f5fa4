// The decoder that the command imports, served by meshoptimizer's npm package.
import {MeshoptDecoder} from 'meshoptimizer/decoder';

const MODES = ['ATTRIBUTES', 'TRIANGLES', 'INDICES'];

/**
 * It takes the arguments that its C declaration lists; pointers are offsets into `memory()`.
 * @param {() => ArrayBuffer} memory
 * @returns {Promise<Record<string, (...values: number[]) => number>>}
 */
export async function meshoptImports(memory) {
  await MeshoptDecoder.ready;
  return {
    decode(out, count, stride, source, size, mode) {
      try {
        MeshoptDecoder.decodeGltfBuffer(new Uint8Array(memory(), out >>> 0, count * stride), count, stride,
          new Uint8Array(memory(), source >>> 0, size), MODES[mode]);
        return 0;
      } catch {
        return -1; // the data is damaged, which the command will say
      }
    },
  };
}
