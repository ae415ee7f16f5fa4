// Runs the lope command, built for WebAssembly, on files held in memory.
import {ConsoleStdout, Directory, File, OpenFile, PreopenDirectory, WASI} from '@bjorn3/browser_wasi_shim';
import {meshoptImports} from './meshopt.js';

/**
 * @typedef {Map<string, Uint8Array>} Files Contents by path, with "/" between folders.
 * @typedef {object} Outcome
 * @property {number} status 0 if all went well.
 * @property {string} output What it printed.
 * @property {string[]} report Its notes, or its one line of error.
 * @property {Files} made The files that it wrote in the folder `out`, by name.
 * @typedef {(job: string, percent: number) => void} OnProgress
 */

// The command takes standard error for a terminal, and starts each line of progress with this.
const ERASE_LINE = '\r\x1b[K';

/** @param {Files} files */
function folderOf(files) {
  /** @type {Map<string, File | Directory>} */
  const contents = new Map();
  /** @type {Map<string, Files>} */
  const folders = new Map();
  for (const [path, bytes] of files) {
    const [name, ...rest] = path.split('/');
    if (rest.length) folders.set(name, (folders.get(name) ?? new Map()).set(rest.join('/'), bytes));
    else contents.set(name, new File(bytes, {readonly: true}));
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
 * The command sees `files` in the folder `in`, and an empty folder `out`.
 * @param {WebAssembly.Module} program
 * @param {string[]} words
 * @param {Files} files
 * @param {OnProgress} onProgress
 * @returns {Promise<Outcome>}
 */
export async function runCommand(program, words, files, onProgress) {
  let output = '';
  let report = '';
  const out = new Directory([]);
  const wasi = new WASI(['lope', ...words], [], [
    new OpenFile(new File([])),
    textStream(text => (output += text)),
    textStream(text => {
      report = (report + text).split(ERASE_LINE).at(-1) ?? '';
      const progress = /^(.*): (\d+)%$/.exec(report);
      if (progress) onProgress(progress[1], Number(progress[2]));
    }),
    new PreopenDirectory('.', new Map([['in', folderOf(files)], ['out', out]])),
  ], {debug: false});

  /** @type {Parameters<WASI['start']>[0]} */
  const instance = /** @type {any} */ (await WebAssembly.instantiate(program, {
    wasi_snapshot_preview1: wasi.wasiImport,
    meshoptimizer: await meshoptImports(() => instance.exports.memory.buffer),
  }));
  const status = wasi.start(instance);

  /** @type {Files} */
  const made = new Map();
  for (const [name, file] of out.contents) if (file instanceof File) made.set(name, file.data);
  return {status, output, report: report.split('\n').filter(Boolean), made};
}
