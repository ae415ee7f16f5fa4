// Runs the lope command, built for WebAssembly, on files held in memory.
import {ConsoleStdout, Directory, File, OpenFile, PreopenDirectory, WASI} from '@bjorn3/browser_wasi_shim';
import {start} from './program.js';

/**
 * @typedef {Map<string, Uint8Array>} Files Contents by path, with "/" between folders.
 * @typedef {{file: string | null, text: string}} Note
 * @typedef {{kind: string, file: string | null, cause: string}} Failure
 * @typedef {{bytes: Uint8Array, error: number}} Made An output, and the largest error of its packing in metres.
 * @typedef {object} Outcome
 * @property {Failure | null} failure Null if all went well.
 * @property {string} output What it printed.
 * @property {Note[]} notes
 * @property {Map<string, Made>} made The files that it wrote in the folder `out`, by name.
 * @property {Set<string>} opened The paths of the files that it read.
 * @typedef {(job: string, percent: number) => void} OnProgress
 */

class WatchedFile extends File {
  constructor(/** @type {Uint8Array} */ bytes, /** @type {() => void} */ onOpen) {
    super(bytes, {readonly: true});
    this.onOpen = onOpen;
  }

  /** @type {File['path_open']} */
  path_open(...how) {
    this.onOpen();
    return super.path_open(...how);
  }
}

/** @param {[string, File][]} files By path. */
function folderOf(files) {
  /** @type {Map<string, File | Directory>} */
  const contents = new Map();
  /** @type {Map<string, [string, File][]>} */
  const folders = new Map();
  for (const [path, file] of files) {
    const [name, ...rest] = path.split('/');
    if (!rest.length) contents.set(name, file);
    else if (folders.has(name)) folders.get(name)?.push([rest.join('/'), file]);
    else folders.set(name, [[rest.join('/'), file]]);
  }
  for (const [name, inside] of folders) contents.set(name, folderOf(inside));
  return new Directory(contents);
}

/** @param {(text: string) => void} listen */
function textStream(listen) {
  const decoder = new TextDecoder();
  return new ConsoleStdout(bytes => listen(decoder.decode(bytes, {stream: true})));
}

/**
 * Users know their files without the command's own folders.
 * @param {string | null} path
 */
const forUser = path => path?.replace(/^(in|out)\//, '') ?? null;

/**
 * Takes a line of the command's `--report json`.
 * @param {string} line
 * @param {Outcome} outcome
 * @param {Directory} out
 * @param {OnProgress} onProgress
 */
function takeReportLine(line, outcome, out, onProgress) {
  if (!line.startsWith('{')) throw new Error(line); // its last words, on running out of memory
  const event = JSON.parse(line);
  const file = forUser(event.file);
  if (event.type === 'progress') onProgress(event.job, event.percent);
  else if (event.type === 'note') outcome.notes.push({file, text: event.text});
  else if (event.type === 'error') outcome.failure = {kind: event.kind, file, cause: event.cause};
  else if (event.type === 'output' && file) {
    outcome.made.set(file, {bytes: /** @type {File} */ (out.contents.get(file)).data, error: event.max_error});
  }
}

/**
 * The command sees `files` in the folder `in`, and an empty folder `out`.
 * @param {import('./program.js').Program} program
 * @param {string[]} words
 * @param {Files} files
 * @param {OnProgress} onProgress
 * @returns {Promise<Outcome>}
 */
export async function runCommand(program, [command, ...rest], files, onProgress) {
  /** @type {Outcome} */
  const outcome = {failure: null, output: '', notes: [], made: new Map(), opened: new Set()};
  const inputs = folderOf([...files].map(([path, bytes]) => [path, new WatchedFile(bytes, () => outcome.opened.add(path))]));
  const out = new Directory([]);
  await start(program, new WASI(['lope', command, '--report=json', ...rest], [], [
    new OpenFile(new File([])),
    textStream(text => (outcome.output += text)),
    ConsoleStdout.lineBuffered(line => takeReportLine(line, outcome, out, onProgress)),
    new PreopenDirectory('.', new Map([['in', inputs], ['out', out]])),
  ], {debug: false}));
  return outcome;
}
