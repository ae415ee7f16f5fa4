// The functions of src/read/gltf/draco_decoder.h, served by Draco's npm package.
// @ts-expect-error It has no types. Its main module would bring the encoder too.
import createDecoderModule from 'draco3dgltf/draco_decoder_gltf_nodejs.js';

/** @type {Record<number, [string, number]>} For each of glTF's component types, Draco's and its bytes. */
const COMPONENTS = {
  5120: ['DT_INT8', 1], 5121: ['DT_UINT8', 1], 5122: ['DT_INT16', 2], 5123: ['DT_UINT16', 2],
  5125: ['DT_UINT32', 4], 5126: ['DT_FLOAT32', 4],
};

/**
 * Each takes the arguments that its C declaration lists; pointers are offsets into `memory()`.
 * The command decodes one mesh at a time, so the pointer to that is only ever 1.
 * @param {() => ArrayBuffer} memory
 * @param {Uint8Array} wasmBinary
 * @returns {Promise<Record<string, (...values: number[]) => number | boolean | void>>}
 */
export async function dracoImports(memory, wasmBinary) {
  const draco = await createDecoderModule({wasmBinary});
  /** @type {any} */
  let decoder;
  /** @type {any} */
  let mesh;

  /**
   * Has `fill` write into Draco's own memory, and copies the result to the command's.
   * @param {number} out
   * @param {number} size
   * @param {(pointer: number) => boolean} fill
   */
  function copyOut(out, size, fill) {
    const pointer = draco._malloc(size) >>> 0;
    const filled = fill(pointer);
    new Uint8Array(memory(), out >>> 0, size).set(draco.HEAPU8.subarray(pointer, pointer + size));
    draco._free(pointer);
    return filled;
  }

  function free() {
    draco.destroy(mesh);
    draco.destroy(decoder);
  }

  return {
    draco_decode(data, size, counts) {
      decoder = new draco.Decoder();
      mesh = new draco.Mesh();
      try {
        if (!decoder.DecodeArrayToMesh(new Int8Array(memory(), data >>> 0, size), size, mesh).ok()) {
          free();
          return 0;
        }
      } catch {
        return 0; // damaged data made it abort, which the command will say
      }
      new Uint32Array(memory(), counts >>> 0, 2).set([mesh.num_points(), mesh.num_faces()]);
      return 1;
    },

    draco_free: free,

    draco_copy_faces(_, out) {
      const size = 3 * Uint32Array.BYTES_PER_ELEMENT * mesh.num_faces();
      copyOut(out, size, pointer => decoder.GetTrianglesUInt32Array(mesh, size, pointer));
    },

    draco_copy_attribute(_, id, component, width, out) {
      const attribute = decoder.GetAttributeByUniqueId(mesh, id);
      if (!draco.getPointer(attribute) || attribute.num_components() !== width) return false;
      const [type, bytes] = COMPONENTS[component];
      const size = mesh.num_points() * width * bytes;
      return copyOut(out, size, pointer => decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, draco[type], size, pointer));
    },
  };
}
