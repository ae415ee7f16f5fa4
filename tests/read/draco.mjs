// A small skinned glTF, plain or compressed by Draco's own encoder.
import {createEncoderModule} from 'draco3dgltf';

const draco = await createEncoderModule();
const EXTENSION = 'KHR_draco_mesh_compression';
const ROWS = 9;
const rows = make => Array.from({length: ROWS}, (_, y) => make(y, y / (ROWS - 1))).flat();

// A strip two metres tall, of which the top follows the upper bone.
const INDICES = rows(y => (y ? [-2, -1, 0, -1, 1, 0].map(corner => 2 * y + corner) : []));
const ATTRIBUTES = {
  POSITION: {type: 'VEC3', componentType: 5126, values: new Float32Array(rows((_, up) => [0, 2 * up, up * up, 0.3, 2 * up, 0]))},
  JOINTS_0: {type: 'VEC4', componentType: 5123, values: new Uint16Array(rows(() => [0, 1, 0, 0, 0, 1, 0, 0]))},
  WEIGHTS_0: {type: 'VEC4', componentType: 5126, values: new Float32Array(rows((_, up) => [1 - up, up, 0, 0, 1 - up, up, 0, 0]))},
  COLOR_0: {type: 'VEC3', componentType: 5121, normalized: true, values: new Uint8Array(rows(() => [0, 55, 255, 0, 55, 255]))},
};

function encode({sequential = false, metadata = false}) {
  const builder = new draco.MeshBuilder(), mesh = new draco.Mesh(), encoder = new draco.Encoder();
  builder.AddFacesToMesh(mesh, INDICES.length / 3, new Uint32Array(INDICES));
  const ids = Object.entries(ATTRIBUTES).map(([name, {values}]) => {
    const add = {4: 'AddFloatAttribute', 2: 'AddUInt16Attribute', 1: 'AddUInt8Attribute'}[values.BYTES_PER_ELEMENT];
    return [name, builder[add](mesh, name === 'POSITION' ? draco.POSITION : draco.GENERIC, 2 * ROWS, values.length / (2 * ROWS), values)];
  });
  if (metadata) {
    const notes = new draco.Metadata();
    new draco.MetadataBuilder().AddStringEntry(notes, 'name', 'strip'.repeat(40));
    builder.AddMetadataToMesh(mesh, notes);
    builder.SetMetadataForAttribute(mesh, 0, notes);
  }
  encoder.SetAttributeQuantization(draco.POSITION, 14);
  encoder.SetAttributeQuantization(draco.GENERIC, 12);
  encoder.SetEncodingMethod(sequential ? draco.MESH_SEQUENTIAL_ENCODING : draco.MESH_EDGEBREAKER_ENCODING);
  const bytes = new draco.DracoInt8Array(), size = encoder.EncodeMeshToDracoBuffer(mesh, bytes);
  return {stream: Uint8Array.from({length: size}, (_, i) => bytes.GetValue(i)), attributes: Object.fromEntries(ids)};
}

/** `compression` has the options of encode(), and may `alter` the stream. Gives the JSON as an object. */
export function strip(compression) {
  const gltf = {asset: {version: '2.0'}, buffers: [], bufferViews: [], accessors: []};
  const view = ({buffer, byteLength}) => {
    gltf.buffers.push({byteLength, uri: `data:;base64,${Buffer.from(buffer, 0, byteLength).toString('base64')}`});
    return gltf.bufferViews.push({buffer: gltf.buffers.length - 1, byteLength}) - 1;
  };
  const accessor = ({values, ...rest}, count, stored = true) => gltf.accessors.push({...rest, count, bufferView: stored ? view(values) : undefined}) - 1;
  const floats = (type, count, numbers) => accessor({type, componentType: 5126, values: new Float32Array(numbers)}, count);
  const primitive = {
    indices: accessor({type: 'SCALAR', componentType: 5123, values: new Uint16Array(INDICES)}, INDICES.length, !compression),
    attributes: Object.fromEntries(Object.entries(ATTRIBUTES).map(([name, values]) => [name, accessor(values, 2 * ROWS, !compression)])),
  };
  if (compression) {
    const {stream, attributes} = encode(compression);
    primitive.extensions = {[EXTENSION]: {bufferView: view(compression.alter?.(stream) ?? stream), attributes}};
    gltf.extensionsUsed = gltf.extensionsRequired = [EXTENSION];
  }
  return Object.assign(gltf, {
    nodes: [{name: 'lower', children: [1]}, {name: 'upper'}, {mesh: 0, skin: 0}],
    meshes: [{primitives: [primitive]}],
    skins: [{joints: [0, 1]}],
    animations: [{
      channels: [{sampler: 0, target: {node: 1, path: 'translation'}}],
      samplers: [{input: floats('SCALAR', 2, [0, 1]), output: floats('VEC3', 2, [0, 0, 0, 1, 0, 0])}],
    }],
  });
}
