// Copies a character's surface out of its heap, with an array for each attribute.
import {arrayOf, BATCH, IMAGE, MATERIAL, SURFACE, VERTEX} from './structs.js';

/**
 * @param {import('./heap.js').Heap} heap
 * @param {number} character
 */
export function readSurface(heap, character) {
  const {c, scratch} = heap, size = c.lope_surface_size(character) >>> 0;
  return heap.borrow(size, memory => {
    const surface = SURFACE.read(heap, c.lope_surface_init(character, memory, size));
    const gather = (/** @type {number} */ offset, /** @type {number} */ width) => {
      const bytes = new Uint8Array(surface.vertexCount * width);
      for (let v = 0, at = surface.vertices + offset; v < surface.vertexCount; v++, at += VERTEX.size) {
        for (let i = 0; i < width; i++) bytes[v * width + i] = heap.bytes[at + i];
      }
      return bytes.buffer;
    };
    return {
      positions: new Float32Array(gather(VERTEX.at.position, 12)),
      normals: new Float32Array(gather(VERTEX.at.normal, 12)),
      uvs: new Float32Array(gather(VERTEX.at.uv, 8)),
      /** sRGB and 255. */
      colours: new Uint8Array(gather(VERTEX.at.colour, 4)),
      /** Four a vertex, like `weights`. */
      joints: new Uint16Array(gather(VERTEX.at.joints, 8)),
      weights: new Float32Array(gather(VERTEX.at.weights, 16)),
      /** For each vertex, the one of `Pose.skin` that it copies. */
      sources: new Uint32Array(gather(VERTEX.at.source, 4)),
      indices: new Uint32Array(heap.bytes.buffer, surface.indices, surface.indexCount).slice(),
      batches: arrayOf(BATCH, surface.batchCount).read(heap, surface.batches),
      materials: Array.from({length: c.lope_material_count(character)}, (_, i) => (c.lope_get_material(scratch, character, i), MATERIAL.read(heap, scratch))),
      /** Whole PNG or JPEG files. */
      images: Array.from({length: c.lope_image_count(character)}, (_, i) => {
        const {bytes, size, ...rest} = (c.lope_get_image(scratch, character, i), IMAGE.read(heap, scratch));
        return {...rest, bytes: heap.bytes.slice(bytes, bytes + size)};
      }),
    };
  });
}
