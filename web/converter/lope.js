// The page's way to call the command: each call gets a worker, and can be stopped.

/** @typedef {import('./command.js').Outcome} Outcome */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

// Not compileStreaming, which fails on a host that does not know the file's type.
async function compile() {
  const response = await fetch('lope.wasm');
  if (!response.ok) throw new Error(`lope.wasm: ${response.status} ${response.statusText}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** Starts fetching the command, and gives it when it is ready. */
export function program() {
  compiled ??= compile().catch(error => {
    compiled = undefined;
    throw new Error(location.protocol === 'file:'
      ? 'This page has to come from a web server. Run scripts/web, or put its folder on a web host.'
      : `The converter did not load (${error.message}). Check your connection, and try again.`);
  });
  return compiled;
}

/** The command refused to go on. */
export class Refusal extends Error {
  /** @param {import('./command.js').Failure} failure */
  constructor({kind, file, cause}) {
    super(file ? `${file}: ${cause}` : cause);
    this.kind = kind;
    this.file = file;
  }
}

/**
 * Resolves when the command has succeeded; otherwise rejects, with an error to show the user.
 * @param {string[]} words
 * @param {import('./command.js').Files} files
 * @param {import('./command.js').OnProgress} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<Outcome>}
 */
export async function lope(words, files, onProgress, signal) {
  const message = {program: await program(), words, files};
  signal.throwIfAborted();
  const worker = new Worker('worker.js');
  try {
    return await new Promise((resolve, reject) => {
      /** @param {string} cause */
      const crash = cause => reject(new Error(`The converter stopped (${cause}). Try fewer or smaller files.`));
      signal.addEventListener('abort', () => reject(signal.reason));
      worker.onerror = event => crash(event.message ?? 'it did not load');
      worker.onmessage = ({data}) => {
        if (data.job) onProgress(data.job, data.percent);
        else if (data.crash) crash(data.crash);
        else if (data.outcome.failure) reject(new Refusal(data.outcome.failure));
        else resolve(data.outcome);
      };
      worker.postMessage(message);
    });
  } finally {
    worker.terminate();
  }
}
