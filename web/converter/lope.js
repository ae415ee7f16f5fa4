// The page's way to call the command: each call gets a worker, shows its progress, and can be stopped.
import {element, part} from './dom.js';

/** @typedef {import('../command/command.js').Outcome} Outcome */

/** The command refused to go on. */
export class Refusal extends Error {
  /** @param {import('../command/command.js').Failure} failure */
  constructor({file, cause}) {
    super(file ? `${file}: ${cause}` : cause);
    this.file = file;
  }
}

/** The converter itself failed, through no fault of the files. Another try may work. */
export class Breakdown extends Error {}

/** One of the gzipped files that build.mjs puts in the page. */
async function unpack(/** @type {string} */ id) {
  const {body} = await fetch(`data:;base64,${part(id).textContent}`);
  return new Uint8Array(await new Response(body?.pipeThrough(new DecompressionStream('gzip'))).arrayBuffer());
}

async function prepare() {
  const [command, draco, worker] = await Promise.all(['lope.wasm', 'draco.wasm', 'worker.js'].map(unpack));
  const address = URL.createObjectURL(new Blob([worker], {type: 'text/javascript'}));
  return {program: {module: await WebAssembly.compile(command), draco}, address};
}

/** @type {ReturnType<typeof prepare> | null} */
let prepared = null;
let running = 0;

function showWork(/** @type {string} */ job, /** @type {number | null} */ percent = null) {
  const bar = element('progress', HTMLProgressElement), text = job && job[0].toUpperCase() + job.slice(1);
  part('work').hidden = !job;
  if (part('work-text').textContent !== text) part('work-text').textContent = text;
  if (percent === null) bar.removeAttribute('value');
  else bar.value = percent;
}

/**
 * Rejects with a Refusal, a Breakdown, or the signal's reason.
 * @param {string} doing What to tell the user meanwhile.
 * @param {string[]} words
 * @param {import('../command/command.js').Files} files
 * @param {AbortSignal} [signal]
 * @returns {Promise<Outcome>}
 */
export async function lope(doing, words, files, signal) {
  /** @type {Worker | undefined} */
  let worker;
  running++;
  showWork(doing);
  try {
    const {program, address} = await (prepared ??= prepare());
    signal?.throwIfAborted();
    const started = worker = new Worker(address);
    return await new Promise((resolve, reject) => {
      signal?.addEventListener('abort', () => reject(signal.reason));
      started.onerror = event => reject(new Error(event.message ?? 'its worker did not load'));
      started.onmessage = ({data}) => {
        if (data.job) showWork(data.job, data.percent);
        else if (data.crash) reject(new Breakdown(`The converter stopped (${data.crash}). It may have run out of memory.`));
        else if (data.outcome.failure) reject(new Refusal(data.outcome.failure));
        else resolve(data.outcome);
      };
      started.postMessage({program, words, files});
    });
  } catch (error) {
    if (error instanceof Refusal || error instanceof Breakdown || signal?.aborted) throw error;
    prepared = null;
    throw new Breakdown(`The converter could not start (${error instanceof Error ? error.message : error}). Your files and choices are kept.`);
  } finally {
    worker?.terminate();
    if (--running === 0) showWork('');
  }
}
