// The meshoptimizer functions that the command imports, served by meshoptimizer's npm package.
import {MeshoptDecoder} from 'meshoptimizer/decoder';
import {MeshoptSimplifier} from 'meshoptimizer/simplifier';

const MODES = ['ATTRIBUTES', 'TRIANGLES', 'INDICES'];

/**
 * Each takes the arguments that its C declaration lists; pointers are offsets into `memory()`.
 * @param {() => ArrayBuffer} memory
 * @returns {Promise<Record<string, (...values: number[]) => number>>}
 */
export async function meshoptImports(memory) {
  await Promise.all([MeshoptDecoder.ready, MeshoptSimplifier.ready]);
  return {
    meshopt_simplify(out, indices, indexCount, positions, vertexCount, stride, wanted, error) {
      const [kept] = MeshoptSimplifier.simplify(
        new Uint32Array(memory(), indices >>> 0, indexCount),
        new Float32Array(memory(), positions >>> 0, vertexCount * stride / 4),
        stride / 4, Math.min(wanted, indexCount), error);
      new Uint32Array(memory(), out >>> 0, kept.length).set(kept);
      return kept.length;
    },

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
