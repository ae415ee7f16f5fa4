// The module `lope/make`: the command, for build scripts.
import {ConsoleStdout, File, OpenFile} from '@bjorn3/browser_wasi_shim';
import {LopeError} from '../runtime/index.js';
import {run} from './run.js';

/** @typedef {{file: string, bytes: number, maxError: number}} Output `maxError` is in metres. */
/** @typedef {{file: string | null, text: string}} Note */

/** @returns {Promise<{printed: string, events: any[]}>} With the lines of its JSON report. */
async function report(/** @type {string} */ command, /** @type {string[]} */ words) {
  /** @type {Buffer[][]} */
  const chunks = [[], []];
  const streams = chunks.map(list => new ConsoleStdout(bytes => list.push(Buffer.from(bytes))));
  await run([command, '--report=json', ...words], [new OpenFile(new File([])), ...streams]);
  const [printed, reported] = chunks.map(list => Buffer.concat(list).toString());
  // Its last words, on running out of memory, are plain text.
  const events = reported.split('\n').filter(Boolean).map(line => (line.startsWith('{') ? JSON.parse(line) : {type: 'error', kind: 'limit', cause: line}));
  const failure = events.find(event => event.type === 'error');
  if (failure) throw new LopeError(failure.kind, failure.file ?? null, failure.cause);
  return {printed, events};
}

/**
 * `lope make`. Rejects with a LopeError, and has then written nothing.
 * @param {string | string[]} inputs
 * @param {string | string[]} outputs
 * @param {string[]} options The command's, such as `['--figure', 'none']`.
 * @returns {Promise<{outputs: Output[], notes: Note[]}>}
 */
export async function make(inputs, outputs, options = []) {
  const {events} = await report('make', [...options, ...[outputs].flat().map(file => `-o=${file}`), '--', ...[inputs].flat()]);
  return {
    outputs: events.filter(event => event.type === 'output').map(({file, bytes, max_error: maxError}) => ({file, bytes, maxError})),
    notes: events.filter(event => event.type === 'note').map(({file, text}) => ({file, text})),
  };
}

/**
 * What `lope info --json` prints.
 * @param {string | string[]} inputs
 * @param {string[]} options
 * @returns {Promise<Record<string, any>>}
 */
export async function info(inputs, options = []) {
  return JSON.parse((await report('info', [...options, '--json', '--', ...[inputs].flat()])).printed);
}
