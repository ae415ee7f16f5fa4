// From what the user dropped or picked to the command's inputs.
import {unzipSync} from 'fflate';

/** @typedef {import('../command/command.js').Files} Files */

// In all. The command has 4 GiB of addresses in a browser, and a Chromebook has less memory still.
const MOST_BYTES = 500e6;
const TOO_LARGE = 'These files come to more than 500 MB, which is too much for a browser. Use the lope command.';

/** Whether it is of a kind that a model may ask for by name. */
export const isAttachment = (/** @type {string} */ path) => /\.(png|jpe?g|tga|bmp|tiff?|webp|psd|bin|mtl)$/i.test(path);
// Files that a model brings along or that lie beside it, and are no input themselves.
const isCompanion = (/** @type {string} */ path) => isAttachment(path) || /\.(txt|md|pdf|url|html?|json|meta|ini|db|blend1?)$/i.test(path);

/** @param {string} path */
const isHidden = path => path.split('/').some(name => name.startsWith('.') || name === '__MACOSX' || !name);

/** @param {string} path */
const parentOf = path => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<[string, File][]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((...settle) => /** @type {FileSystemFileEntry} */ (entry).file(...settle));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((...settle) => reader.readEntries(...settle));
    if (!batch.length) return found;
    found.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

/**
 * @param {Iterable<File>} list
 * @returns {[string, File][]}
 */
export const pickedFiles = list => [...list].map(file => [file.webkitRelativePath || file.name, file]);

/**
 * @param {FileSystemHandle} handle
 * @returns {Promise<[string, File][]>}
 */
async function filesUnder(handle, path = handle.name) {
  if (handle instanceof FileSystemFileHandle) return [[path, await handle.getFile()]];
  const found = [];
  for await (const inside of /** @type {any} */ (handle).values()) found.push(...await filesUnder(inside, `${path}/${inside.name}`));
  return found;
}

/**
 * At a file: address Chromium cannot read a folder's entries, only its handle. Other browsers have no handles.
 * @param {DataTransferItem & {getAsFileSystemHandle?: () => Promise<FileSystemHandle>}} item
 */
function filesOf(item) {
  const entry = item.webkitGetAsEntry(), file = item.getAsFile();
  if (!entry?.isDirectory) return pickedFiles(file ? [file] : []);
  return item.getAsFileSystemHandle?.().then(filesUnder) ?? filesIn(entry);
}

export const droppedFiles = async (/** @type {DataTransfer} */ {items}) => (await Promise.all([...items].map(filesOf))).flat();

/**
 * @param {string} path
 * @param {Uint8Array} archive
 * @returns {[string, Uint8Array][]}
 */
function unzip(path, archive) {
  let size = 0;
  let members;
  try {
    members = unzipSync(archive, {filter: member => (size += member.originalSize) <= MOST_BYTES});
  } catch {
    throw new Error(`${path} is damaged or has a password. Unpack it yourself, and drop the files inside.`);
  }
  if (size > MOST_BYTES) throw new Error(TOO_LARGE);
  return Object.entries(members).map(([name, bytes]) => [`${path.slice(0, -4)}/${name.replaceAll('\\', '/')}`, bytes]);
}

/**
 * Reads the files, and unpacks any zip archive into a folder of its name.
 * @param {[string, File][]} chosen
 * @returns {Promise<{files: Files, refusals: string[]}>} With why each archive that gave nothing did not.
 */
export async function readFiles(chosen) {
  if (chosen.reduce((sum, [, file]) => sum + file.size, 0) > MOST_BYTES) throw new Error(TOO_LARGE);
  /** @type {[string, Uint8Array][]} */
  const read = [];
  const refusals = [];
  for (const [path, file] of chosen.filter(([path]) => !isHidden(path))) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    try {
      read.push(...(/\.zip$/i.test(path) ? unzip(path, bytes) : /** @type {typeof read} */ ([[path, bytes]])));
    } catch (error) {
      refusals.push(/** @type {Error} */ (error).message);
    }
  }
  // Frames picked one by one need a folder to be a clip.
  const loose = isFrames(read.map(([path]) => path).filter(path => !path.includes('/')));
  const files = new Map(read
    .filter(([path]) => !isHidden(path))
    .map(([path, bytes]) => [loose && !path.includes('/') ? `frames/${path}` : path, bytes]));
  return {files, refusals};
}

/** @param {string[]} paths The files in one folder. */
function isFrames(paths) {
  return paths.filter(path => /\.obj$/i.test(path)).length > 1 || paths.some(path => /_skel\.txt$/i.test(path));
}

/**
 * @param {string} path
 * @param {Uint8Array} bytes
 */
function isString(path, bytes) {
  return /\.txt$/i.test(path) && /^\W*(lope|delta)\S/.test(new TextDecoder().decode(bytes.subarray(0, 32)).replaceAll('\0', ''));
}

/**
 * The paths to name on the command line: models, strings, and folders of frames.
 * @param {Files} files
 */
export function inputsOf(files) {
  const paths = [...files.keys()];
  const folders = [...new Set(paths.map(parentOf))]
    .filter(folder => folder && isFrames(paths.filter(path => parentOf(path) === folder)));
  const models = [...files]
    .filter(([path, bytes]) => !folders.includes(parentOf(path)) && (!isCompanion(path) || isString(path, bytes)))
    .map(([path]) => path);
  return [...folders, ...models];
}

/**
 * The files without one of their inputs.
 * @param {Files} files
 * @param {string} input
 * @returns {Files}
 */
export const without = (files, input) =>
  new Map([...files].filter(([path]) => path !== input && parentOf(path) !== input));
